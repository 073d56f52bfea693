"""Finding the docs that contradict their code. No model is involved."""

import re
from dataclasses import dataclass

from sscs_core.docstrings.contents import missing_sections
from sscs_core.docstrings.faults import Code, Fault, faults_in
from sscs_core.docstrings.reading import doc_of
from sscs_core.docstrings.structure import Doc, Role
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.project.settings import Settings
from sscs_core.records import Span
from sscs_core.service.document import is_left_out

CODES: dict[str, str] = {
    Code.EXTRA_PARAM: "an entry for a parameter that is not there",
    Code.PARAM_ORDER: "entries that are not in the signature's order",
    Code.MISSING_PARAM: "a parameter that the list leaves out",
    Code.EXTRA_RETURN: "a return entry on a function that returns nothing",
    Code.MISSING_RAISE: "an exception that the list leaves out",
    Code.REPEATED_PARAM: "a second entry for the same parameter",
    Code.OTHER_NAME: "a summary that starts with another name than its definition's",
    Code.MISSING_DOC: "a public definition without a docstring",
    Code.MISSING_SECTION: "a docstring without its parameters, result or exceptions",
}
_MESSAGES = {
    Code.EXTRA_PARAM: "documents {role} '{name}', which it does not have",
    Code.PARAM_ORDER: "documents {role} '{name}' out of order",
    Code.MISSING_PARAM: "does not document {role} '{name}'",
    Code.EXTRA_RETURN: "documents a return value, but returns nothing",
    Code.MISSING_RAISE: "does not document exception '{name}'",
    Code.REPEATED_PARAM: "documents {role} '{name}' twice",
    Code.OTHER_NAME: "is called '{name}' in its summary",
    Code.MISSING_SECTION: "has no {role} section",
}

# Every style's sections hold one of these, and most docs none.
_SECTION = re.compile(rb"[:@]|---|===")
_SUPPRESSION = re.compile(rb"\bsscs: *ignore\b(?: ?\[([^\]]*)\])?")
_COMMENT = re.compile(rb"[ \t]*(?:#|//|/\*)")


@dataclass(frozen=True)
class Finding:
    """One fault of one definition's doc."""

    code: str
    message: str
    line: int
    span: Span
    definition: Definition

    @property
    def mendable(self) -> bool:
        """Whether `update` mends it."""
        return self.code != Code.MISSING_DOC


def check(file: SourceFile, settings: Settings, within: Span | None = None) -> list[Finding]:
    """Check a file's definitions, or those that overlap a span."""
    found = [f for each in file.definitions(within) for f in check_definition(each, settings)]
    return sorted(found, key=lambda finding: finding.span)


def check_definition(definition: Definition, settings: Settings) -> list[Finding]:
    """Check one definition."""
    if definition.doc:
        faults = reported(definition, settings)[1]
        # A missing section is one finding, however many entries it would have.
        once = {(f.code, f.role, f.code is not Code.MISSING_SECTION and f.name): f for f in faults}
        return [_finding(definition, definition.doc, fault) for fault in once.values()]
    if Code.MISSING_DOC not in settings.select or not _needs_doc(definition):
        return []
    if Code.MISSING_DOC in _silenced(definition, settings):
        return []
    return [missing_doc(definition)]


def missing_doc(definition: Definition) -> Finding:
    """Report that a definition has no docstring."""
    where = Span(*definition.name_node.byte_range)
    message = f"{definition.name} has no docstring"
    return Finding(Code.MISSING_DOC.value, message, definition.line, where, definition)


def reported(definition: Definition, settings: Settings) -> tuple[Doc | None, list[Fault]]:
    """Give a doc's faults that are neither switched off nor suppressed."""
    span, wants_sections = definition.doc, Code.MISSING_SECTION in settings.select
    if not span or not (wants_sections or _may_be_stale(definition, span)):
        return None, []
    doc = doc_of(definition)
    if doc is None or definition.is_broken:
        return None, []
    return doc, reported_in(definition, doc, settings)


def reported_in(definition: Definition, doc: Doc, settings: Settings) -> list[Fault]:
    """Give the faults that would be reported if a definition had this doc."""
    faults = faults_in(definition, doc)
    if Code.MISSING_SECTION in settings.select and not definition.is_override:
        faults += [
            Fault(Code.MISSING_SECTION, item.role, item.name, item=item)
            for item in missing_sections(definition, doc)
        ]
    silenced = _silenced(definition, settings) if faults else ()
    return [fault for fault in faults if fault.code not in silenced]


def _may_be_stale(definition: Definition, doc: Span) -> bool:
    """Tell cheaply whether a doc is worth reading."""
    data = definition.file.source.data
    if definition.file.language.summary_starts_with_name:
        return not data.startswith(f"// {definition.name} ".encode(), doc.start)
    return _SECTION.search(data, *doc) is not None


def _needs_doc(definition: Definition) -> bool:
    return not (definition.is_private or definition.is_broken or is_left_out(definition))


def _silenced(definition: Definition, settings: Settings) -> set[str]:
    """Collect the codes that the settings, or a comment at the definition's head, turn off."""
    source, doc = definition.file.source, definition.doc
    body = definition.node.child_by_field_name("body")
    start = source.line_start(min(definition.span.start, doc.start if doc else len(source.data)))
    above = source.line_start(max(start - 2, 0))
    if _COMMENT.match(source.data, above):
        start = above
    # Down to the line where the signature ends: with a brace, or just before the body.
    last = definition.node.end_byte
    if body and body.prev_sibling:
        last = (
            body.start_byte
            if source.data.startswith(b"{", body.start_byte)
            else body.prev_sibling.start_byte
        )
    end = source.line_end(max(last, doc.end if doc else 0))
    codes = set(settings.ignore)
    for found in _SUPPRESSION.finditer(source.data, start, end):
        codes.update(CODES if found[1] is None else re.findall(r"\w+", found[1].decode().upper()))
    return codes


def _finding(definition: Definition, doc: Span, fault: Fault) -> Finding:
    source = definition.file.source
    role = "exception" if fault.role is Role.RAISE else fault.role
    message = f"{definition.name} {_MESSAGES[fault.code].format(role=role, name=fault.name)}"
    if fault.item:  # nothing in the doc is wrong, so point at what it describes
        where = Span(*definition.name_node.byte_range)
        return Finding(fault.code.value, message, definition.line, where, definition)
    raw = source.text(doc)
    word = re.compile(r"\S[\w$]*").match(raw, fault.offset)
    start = doc.start + len(raw[: fault.offset].encode())
    where = Span(start, start + len(word[0].encode() if word else b""))
    low, high = sorted((start, definition.name_node.start_byte))
    apart = len((source.data[low:high] + b".").splitlines()) - 1
    line = definition.line + (apart if high == start else -apart)
    return Finding(fault.code.value, message, line, where, definition)
