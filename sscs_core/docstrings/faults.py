"""Where a doc comment contradicts its code. When in doubt, it does not."""

import builtins
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from sscs_core.docstrings.contents import param_items, raise_item, type_param_item
from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.signature import Signature, is_wrapped, mentions, signatures_of
from sscs_core.docstrings.structure import Doc, Entry, Role
from sscs_core.docstrings.style import Item
from sscs_core.languages.base import Definition
from sscs_core.records import Kind, Span


class Code(StrEnum):
    """The kinds of finding. Those from 200 up are reported only on request."""

    EXTRA_PARAM = "SSCS101"
    PARAM_ORDER = "SSCS102"
    MISSING_PARAM = "SSCS103"
    EXTRA_RETURN = "SSCS104"
    MISSING_RAISE = "SSCS105"
    MISSING_DOC = "SSCS201"
    MISSING_SECTION = "SSCS202"


class Fault(NamedTuple):
    """One contradiction, with what it takes to mend it."""

    code: Code
    role: Role
    name: str
    offset: int  # among the comment's characters
    order: tuple[str, ...] = ()  # the names as the signature has them
    item: Item | None = None  # the entry that is missing


# The comment describes something else than the code below it, or several things.
_ELSEWHERE = frozenset(
    {"@overload", "@callback", "@typedef", "@event", "@name", "@also", "@type", "@variation"}
    | {"@signature", "@method", "@function", "@func", "@interface", "@module", "@namespace"}
)
_NO_NAMES = frozenset({"None", "none"})
_RECEIVERS = frozenset({"self", "cls", "this"})
_NOTHING = re.compile(
    r"\b(?:none|void|nothing|undefined|never|noreturn|null|no (?:\w+ )?(?:return|value|result)|n/a"
    r"|not return|in.?place)\b",
    re.IGNORECASE,
)
# These report a bug or a gap in the code, and are no part of its contract.
_NOT_CONTRACT = re.compile(
    r"Assert|NotImplemented|Internal|Unreachable|^Error$|Never|Illegal.*Error"
)
_ROOTS = frozenset({"Exception", "BaseException", "Throwable", "RuntimeException", "Error"})


def faults_in(definition: Definition, doc: Doc) -> list[Fault]:
    """Compare a doc comment with its definition."""
    if not doc.sections or definition.is_overload_stub:
        return []
    if any(entry.tag in _ELSEWHERE for entry in doc.entries(Role.OTHER)):
        return []
    found = [f for each in signatures_of(definition, doc) for f in _of_list(definition, doc, each)]
    if definition.kind is not Kind.CLASS:
        found += [*_of_results(definition, doc), *_of_raises(definition, doc)]
    if any(fault.item for fault in found) and _inherits(definition, doc):
        return [fault for fault in found if not fault.item]
    return found


def listed(doc: Doc, role: Role) -> list[Entry]:
    """Return the entries of a role, with keywords among the parameters."""
    return doc.entries(role, Role.KEYWORD) if role is Role.PARAM else doc.entries(role)


def runs(doc: Doc, role: Role, order: tuple[str, ...]) -> Iterator[list[tuple[int, Entry]]]:
    """Give each section's entries for a signature's names, with the place each has there."""
    places = {name: place for place, name in enumerate(order)}
    for section in doc.sections:
        run, seen = [], set[str]()
        for entry in section.entries:
            names = {name.root for name in entry.names if name.root in places} - seen
            if names and entry.role is role and not entry.is_type:
                run.append((min(places[name] for name in names), entry))
                seen |= names
        yield run


def _inherits(definition: Definition, doc: Doc) -> bool:
    if "@inheritdoc" in doc.comment.raw.lower():
        return True
    return not doc.comment.is_string and definition.is_override


def _of_list(definition: Definition, doc: Doc, signature: Signature) -> Iterator[Fault]:
    role, params = signature.role, signature.params
    entries = listed(doc, role)
    if not entries:
        return
    order = tuple(param.name for param in params if param.name)
    documented = {name.root: (name, e) for e in reversed(entries) for name in e.names[::-1]}
    unknown = [
        name
        for name, entry in sorted(documented.values(), key=lambda pair: pair[0].start)
        if name.root not in order and not _is_excused(definition, doc, name.root, entry)
    ]
    if signature.is_closed:
        yield from (Fault(Code.EXTRA_PARAM, role, n.root, n.start, order) for n in unknown)
    for run in runs(doc, role, order) if role is not Role.ATTRIBUTE else ():
        due = sorted(run, key=lambda pair: pair[0])
        for (place, entry), (first, _) in zip(run, due, strict=True):
            if place != first:
                yield Fault(Code.PARAM_ORDER, role, order[first], entry.names[0].start, order)
                break
    main = [e for e in entries if e.role is role and not e.is_type]
    known = [e for e in main if any(n.root in order or n in unknown for n in e.names)]
    # Prose among the entries may stand for the rest: "See `open` for the others."
    if not known or not all(entry.names for entry in main):
        return
    absent = [p for p in params if p.name and p.name not in documented and p.name[0] != "_"]
    if any(param.name is None for param in params) and len(documented) > len(params):
        return  # a pattern's parts are listed, and we cannot tell which name is whose
    for param in absent:
        name = param.name or ""
        takes_any = param.variadic and not CONVENTIONS[doc.style].is_strict
        if takes_any and (unknown or mentions(doc.comment.raw, name)):
            continue  # what it takes is described, one way or another
        if _is_misplaced(doc, name) or (param is params[0] and is_wrapped(definition, doc)):
            continue
        item = (
            type_param_item(name) if role is Role.TYPE_PARAM else next(param_items([param], role))
        )
        yield Fault(Code.MISSING_PARAM, role, name, known[0].names[0].start, order, item)


def _is_excused(definition: Definition, doc: Doc, name: str, entry: Entry) -> bool:
    """Tell whether an entry that matches no parameter is still no sign of a stale doc."""
    if name in _NO_NAMES or name in definition.facts.type_params:
        return True
    if name in _RECEIVERS and (definition.kind is not Kind.FUNCTION or name == "this"):
        return True
    if not entry.tag and not entry.type and not any(entry.text):
        return True  # a lone word, which may be the end of a sentence
    if entry.role is Role.ATTRIBUTE and definition.doc:  # it may be a property
        return mentions(
            definition.file.source.text(Span(definition.doc.end, definition.span.end)), name
        )
    return False


def _is_misplaced(doc: Doc, name: str) -> bool:
    """Tell whether a name has an entry that we did not read as one, being oddly laid out."""
    entry = rf"(?:^|[:@](?:param|arg)\b.*?[ }}])[-*`\\\[ ]*{re.escape(name)}[`*\]]* *[:(,]"
    if doc.comment.is_string:
        return any(re.search(entry, line.text) for line in doc.comment.lines if name in line.text)
    return (
        re.search(rf"\w.*@param +(?:\{{.*\}} *)?{re.escape(name)}\b", doc.comment.raw) is not None
    )


def _of_results(definition: Definition, doc: Doc) -> Iterator[Fault]:
    entries, facts = doc.entries(Role.RETURN), definition.facts
    if not entries or facts.returns or facts.yields:
        return
    if not CONVENTIONS[doc.style].is_strict:
        said = " ".join(f"{entry.type} {' '.join(entry.text)}" for entry in entries)
        if not said.strip() or _NOTHING.search(said) or _may_return(definition, doc):
            return
    yield Fault(Code.EXTRA_RETURN, Role.RETURN, "", doc.comment.lines[entries[0].rows.start].start)


def _may_return(definition: Definition, doc: Doc) -> bool:
    """Tell whether callers can get a value although the body gives none."""
    source, node = definition.file.source, definition.node
    if is_wrapped(definition, doc) or re.match(r"(?:\w+ )*async\b", source.text(node)):
        return True
    if definition.kind is Kind.CONSTRUCTOR or definition.name[:1].isupper():
        return True  # calling it gives the new object
    if definition.facts.return_type:
        return "<" in definition.facts.return_type  # a promise of nothing
    start = max(node.start_byte, definition.doc.end if definition.doc else 0)
    # "return None" is a default, for those who override it to give more.
    return definition.is_stub or bool(
        re.search(r"\breturn +\w", source.text(Span(start, node.end_byte)))
    )


def _of_raises(definition: Definition, doc: Doc) -> Iterator[Fault]:
    entries = doc.entries(Role.RAISE)
    if not entries or not all(entry.names for entry in entries):
        return
    documented = [name.text.rpartition(".")[2] for entry in entries for name in entry.names]
    for raised in definition.facts.raises:
        name = raised.rpartition(".")[2]
        if not name[:1].isupper() or _NOT_CONTRACT.search(name) or mentions(doc.comment.raw, name):
            continue
        if not any(_may_cover(definition, base, name) for base in documented):
            yield Fault(
                Code.MISSING_RAISE,
                Role.RAISE,
                raised,
                entries[0].names[0].start,
                (),
                raise_item(raised),
            )


def _may_cover(definition: Definition, base: str, name: str) -> bool:
    """Tell whether a documented exception could be a base class of one that is raised."""
    if base in _ROOTS or name.endswith(base):
        return True
    wide, narrow = getattr(builtins, base, None), getattr(builtins, name, None)
    if isinstance(narrow, type):
        return isinstance(wide, type) and issubclass(narrow, wide)
    return any(
        each.name == name and base in (b.rpartition(".")[2] for b in each.bases)
        for each in definition.file.definitions()
    )
