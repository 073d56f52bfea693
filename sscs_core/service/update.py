"""The edit that mends what `check` reports, and nothing else."""

import re
from dataclasses import dataclass, replace

from sscs_core.docstrings.contents import text_of
from sscs_core.docstrings.faults import Code, Fault
from sscs_core.docstrings.habits import style_within
from sscs_core.docstrings.merging import Mender, renames
from sscs_core.docstrings.reading import parse
from sscs_core.docstrings.structure import Doc, Name
from sscs_core.docstrings.style import Style
from sscs_core.docstrings.wording import summary_for
from sscs_core.languages.base import Definition
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY, Ask, Edit, Prose, Span, SscsError
from sscs_core.service.check import reported, reported_in

_DROPS = (Code.EXTRA_PARAM, Code.EXTRA_RETURN)


@dataclass(frozen=True)
class Update:
    """The edits to a doc comment, and the text of the entries that they remove."""

    edits: tuple[Edit, ...] = ()
    dropped: tuple[str, ...] = ()


def asks_to_update(definition: Definition, settings: Settings) -> tuple[Ask, ...]:
    """List the sentences that the new entries need."""
    doc, faults = reported(definition, settings)
    items = (fault.item for fault in _without_renames(doc, faults)) if doc else ()
    asks = tuple(dict.fromkeys(item.ask for item in items if item and item.ask))
    return (SUMMARY, *asks) if doc and _may_empty(doc, faults) else asks


def update(definition: Definition, style: Style, prose: Prose, settings: Settings) -> Update:
    """Mend a definition's doc comment in its own style, wholly or else with an SscsError."""
    doc, faults = reported(definition, settings)
    span, source = definition.doc, definition.file.source
    if not doc or not span or not faults:
        return Update()
    style = style_within(definition, doc, style)
    ahead = source.text(Span(source.line_start(span.start), span.start))
    mender = Mender(doc, style, re.sub(r"\S.*", "", ahead), source.newline)
    _mend_stray_names(mender, definition, faults)
    for old, new in renames(doc, faults):
        mender.rename(old.role, old.name, new.name)
    if any(fault.code is Code.PARAM_ORDER for fault in faults) or renames(doc, faults):
        for role, order in {f.role: f.order for f in faults if f.order}.items():
            mender.reorder(role, order)
    rest = _without_renames(doc, faults)
    # Entries are added first, so that a list whose every name changed keeps its heading.
    for fault in rest:
        if item := fault.item:
            mender.add(replace(item, text=text_of(item, definition, style, prose)), fault.order)
    for fault in rest:
        if fault.code in _DROPS:
            mender.drop(fault.role, fault.name)
    if not any(line.text for line in mender.doc.comment.lines):
        mender.fill(summary_for(definition, style, prose.summary))
    raw = mender.doc.comment.raw
    mended = parse(raw, definition.file.language.styles)
    if mended is None or reported_in(definition, mended, settings):
        raise SscsError("the docstring is laid out too oddly to be updated")
    return Update((Edit(*span, raw),), tuple(mender.dropped))


def _mend_stray_names(mender: Mender, definition: Definition, faults: list[Fault]) -> None:
    """Mend an old name and repeated entries."""
    for fault in faults:
        if fault.code is Code.OTHER_NAME:
            mender.respell(Name(fault.name, fault.offset), definition.name)
    for role, order in {f.role: f.order for f in faults if f.code is Code.REPEATED_PARAM}.items():
        mender.join_repeats(role, order)


def _may_empty(doc: Doc, faults: list[Fault]) -> bool:
    has_summary = any(line.text for line in doc.body)
    return not has_summary and any(fault.code in _DROPS for fault in faults)


def _without_renames(doc: Doc, faults: list[Fault]) -> list[Fault]:
    paired = [fault for pair in renames(doc, faults) for fault in pair]
    return [fault for fault in faults if fault not in paired]
