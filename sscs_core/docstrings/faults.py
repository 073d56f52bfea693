"""Where a doc comment contradicts its code. When in doubt, it does not."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from sscs_core.docstrings.contents import param_items, raise_item, type_param_item
from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.misnaming import former_name, repeats
from sscs_core.docstrings.outcomes import promises_result, unlisted_exceptions
from sscs_core.docstrings.reading import doc_of
from sscs_core.docstrings.signature import Signature, is_wrapped, mentions, signatures_of
from sscs_core.docstrings.structure import Doc, Entry, Name, Role
from sscs_core.docstrings.style import Item
from sscs_core.languages.base import Definition
from sscs_core.records import Kind, Param, Span


class Code(StrEnum):
    """The kinds of finding. Those from 200 up are reported only on request."""

    EXTRA_PARAM = "SSCS101"
    PARAM_ORDER = "SSCS102"
    MISSING_PARAM = "SSCS103"
    EXTRA_RETURN = "SSCS104"
    MISSING_RAISE = "SSCS105"
    REPEATED_PARAM = "SSCS106"
    OTHER_NAME = "SSCS107"
    MISSING_DOC = "SSCS201"
    MISSING_SECTION = "SSCS202"


class Fault(NamedTuple):
    """One contradiction, with what it takes to mend it."""

    code: Code
    role: Role
    name: str
    offset: int = 0  # among the comment's characters; what is missing has no place
    order: tuple[str, ...] = ()  # the names as the signature has them
    item: Item | None = None  # the entry that is missing


# The comment describes something else than the code below it, or several things.
_ELSEWHERE = frozenset(
    {"@overload", "@callback", "@typedef", "@event", "@name", "@also", "@type", "@variation"}
    | {"@signature", "@method", "@function", "@func", "@interface", "@module", "@namespace"}
)
_NO_NAMES = frozenset({"None", "none"})
_INNER_TAG = re.compile(r"(?:^|\s)@(?:param|returns?|throws) ")
_HEAD = re.compile(r"(\w+)(?: \(.*\))? ?: ")
_RECEIVERS = frozenset({"self", "cls", "this"})
_Documented = dict[str, tuple[Name, Entry]]


def faults_in(definition: Definition, doc: Doc) -> list[Fault]:
    """Compare a doc comment with its definition."""
    if name := former_name(definition, doc):
        return [Fault(Code.OTHER_NAME, Role.OTHER, *name)]
    if not doc.sections or (definition.is_overload_stub and not definition.overloads):
        return []
    if any(_points_elsewhere(entry, definition) for entry in doc.entries(Role.OTHER)):
        return []
    found = [f for each in signatures_of(definition, doc) for f in _of_list(definition, doc, each)]
    if definition.kind is not Kind.CLASS:
        found += _of_outcomes(definition, doc)
    if found and not all(each.doc for each in definition.overloads):
        found = [fault for fault in found if _holds_for_all(fault, definition.overloads)]
    if any(fault.item for fault in found) and _inherits(definition, doc):
        return [fault for fault in found if not fault.item]
    return found


def listed(doc: Doc, role: Role) -> list[Entry]:
    """Return the entries of a role, with keywords among the parameters."""
    return doc.entries(role, Role.KEYWORD) if role is Role.PARAM else doc.entries(role)


def says_none(entries: list[Entry]) -> bool:
    """Tell whether a list is only the word "None"."""
    names = [name.text for entry in entries for name in entry.names]
    return len(entries) == len(names) == 1 and names[0] in _NO_NAMES and not any(entries[0].text)


def runs(doc: Doc, role: Role, order: tuple[str, ...]) -> Iterator[list[tuple[int, Entry]]]:
    """Give each section's entries for a signature's names, with the place each has there."""
    places = {name: place for place, name in enumerate(order)}
    for section in doc.sections:
        run, seen = [], set[str]()
        for entry in section.entries:
            names = {name.root for name in entry.names if name.root in places} - seen
            if names and entry.role is role and not entry.is_type:
                # "*args, **kwargs" goes last, wherever the first of them stands.
                pick = max if doc.is_starred(entry.names[0].start) else min
                run.append((pick(places[name] for name in names), entry))
                seen |= names
        yield run


def _points_elsewhere(entry: Entry, definition: Definition) -> bool:
    if entry.tag == "@class" and (named := re.fullmatch(r"(?:\w+\.)*(\w+)", entry.text[0])):
        return named[1] not in (definition.name, definition.owner)
    return entry.tag in _ELSEWHERE


def _holds_for_all(fault: Fault, overloads: list[Definition]) -> bool:
    """Tell whether a fault stands even if the doc speaks for the undocumented overloads too."""
    names = [{*each.facts.type_params, *(p.name for p in each.facts.params)} for each in overloads]
    if fault.code is Code.MISSING_PARAM:
        return all(fault.name in each for each in names)
    is_open = any(p.variadic or not p.name for each in overloads for p in each.facts.params)
    return fault.code is Code.EXTRA_PARAM and not (is_open or any(fault.name in n for n in names))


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
    extra = unknown if signature.is_closed else []
    if not extra and not is_wrapped(definition, doc):
        extra = [*_former_catch_alls(doc, params, unknown, documented)]
    yield from (Fault(Code.EXTRA_PARAM, role, n.root, n.start, order) for n in extra)
    for name in (entry.names[0] for _, entry in repeats(doc, role, order)):
        yield Fault(Code.REPEATED_PARAM, role, name.text, name.start, order)
    for run in runs(doc, role, order) if role is not Role.ATTRIBUTE else ():
        due = sorted(run, key=lambda pair: pair[0])
        for (place, entry), (first, _) in zip(run, due, strict=True):
            if place != first:
                yield Fault(Code.PARAM_ORDER, role, order[first], entry.names[0].start, order)
                break
    main = [e for e in entries if e.role is role and not e.is_type]
    counted = {*order, *(name.root for name in unknown)}
    is_list = says_none(main) or any(name.root in counted for entry in main for name in entry.names)
    # Prose among the entries may stand for the rest: "See `open` for the others."
    if not is_list or not all(entry.names for entry in main):
        return
    if any(param.name is None for param in params) and len(documented) > len(params):
        return  # a pattern's parts are listed, and we cannot tell which name is whose
    if unknown and definition.reads_arguments:
        return  # the list names what the body takes from there
    for param, item in zip(params, param_items(params, role), strict=True):
        if param.name is None or param.name in documented or param.name.startswith("_"):
            continue
        takes_any = param.variadic and not CONVENTIONS[doc.style].is_strict
        is_renamed = takes_any and any(
            _takes(doc, *documented[n.root]) == param.variadic for n in extra
        )
        if takes_any and not is_renamed and (unknown or mentions(doc.comment.raw, param.name)):
            continue  # what it takes is described, one way or another
        if param is params[0] and is_wrapped(definition, doc):
            continue  # the decorator may supply it
        if not _is_misplaced(doc, param.name) and not _is_in_class(definition, param.name):
            new = type_param_item(param.name) if role is Role.TYPE_PARAM else item
            yield Fault(Code.MISSING_PARAM, role, param.name, order=order, item=new)


def _former_catch_alls(
    doc: Doc, params: tuple[Param, ...], unknown: list[Name], documented: _Documented
) -> Iterator[Name]:
    """Find an entry that is written as a catch-all, where the catch-all has another name."""
    for param in params:
        if param.variadic and param.name and param.name not in documented:
            alike = [n for n in unknown if _takes(doc, *documented[n.root]) == param.variadic]
            yield from alike if len(alike) == len(unknown) == 1 else ()


def _takes(doc: Doc, name: Name, entry: Entry) -> str:
    """Tell which kind of catch-all an entry is written as, if any."""
    ahead = doc.comment.raw[max(name.start - 6, 0) : name.start].replace("\\", "")
    if ahead.endswith("**"):
        return "keyword"
    return "positional" if ahead.endswith(("*", "...")) or entry.type.startswith("...") else ""


def _is_excused(definition: Definition, doc: Doc, name: str, entry: Entry) -> bool:
    """Tell whether an entry that matches no parameter is still no sign of a stale doc."""
    if name in _NO_NAMES or name in definition.facts.type_params:
        return True
    if entry.role is Role.TYPE_PARAM and not CONVENTIONS[doc.style].is_strict:
        return bool(definition.parent and name in definition.parent.facts.type_params)
    if entry.tag and any(_INNER_TAG.search(line) for line in entry.text):
        return True  # several tags share its line, and dropping it would take them along
    if name in _RECEIVERS and (definition.kind is not Kind.FUNCTION or name == "this"):
        return True
    if not entry.tag and not entry.type and not any(entry.text):
        return True  # a lone word, which may be the end of a sentence
    others = {param.name for param in definition.facts.params if param.name}
    is_plain = not entry.tag and not (entry.type and any(entry.text))
    if is_plain and re.fullmatch("[A-Z][a-z]+", name) and name.lower() not in others:
        return True  # "Default: 3" or "Note:", indented as an entry is
    if any(head[1] in others for line in entry.text[1:] if (head := _HEAD.match(line))):
        return True  # we have misread its extent, and dropping it would take others along
    listing = definition.node.child_by_field_name("parameters")
    if listing and not CONVENTIONS[doc.style].is_strict:
        # What we took for a receiver, or an unused parameter that is kept as "/* name */".
        hidden = rf"(?:^\(\s*|/\*[^*]*\b){re.escape(name)}\b"
        return re.search(hidden, definition.file.source.text(listing)) is not None
    if entry.role is Role.ATTRIBUTE and definition.doc:  # it may be a property
        return mentions(
            definition.file.source.text(Span(definition.doc.end, definition.span.end)), name
        )
    return False


def _is_in_class(definition: Definition, name: str) -> bool:
    """Tell whether a constructor's parameter has its entry in the class's docstring."""
    owner = definition.parent if definition.kind is Kind.CONSTRUCTOR else None
    doc = doc_of(owner) if owner else None
    entries = doc.entries(Role.PARAM, Role.ATTRIBUTE) if doc and doc.comment.is_string else ()
    return any(each.root.lstrip("_") == name for entry in entries for each in entry.names)


def _is_misplaced(doc: Doc, name: str) -> bool:
    """Tell whether a name has an entry that we did not read as one, being oddly laid out."""
    entry = rf"(?:^|[:@](?:param|arg)\b.*?[ }}])[-*`\\\[ ]*{re.escape(name)}[`*\]]* *[:(,]"
    if doc.comment.is_string:
        return any(re.search(entry, line.text) for line in doc.comment.lines if name in line.text)
    return (
        re.search(rf"@param\S? +(?:\{{[^@\n]*\}} *)?\[?{re.escape(name)}\b", doc.comment.raw)
        is not None
    )


def _of_outcomes(definition: Definition, doc: Doc) -> Iterator[Fault]:
    for role in (Role.RETURN, Role.YIELD):
        if promises_result(definition, doc, role):
            start = doc.comment.lines[doc.entries(role)[0].rows.start].start
            yield Fault(Code.EXTRA_RETURN, role, "", start)
    for name in unlisted_exceptions(definition, doc):
        yield Fault(Code.MISSING_RAISE, Role.RAISE, name, item=raise_item(name))
