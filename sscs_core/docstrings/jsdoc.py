"""JSDoc: Markdown with "@param {type} name - text" tags."""

import re
from collections.abc import Sequence

from sscs_core.docstrings import javadoc
from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.layout import fill
from sscs_core.docstrings.structure import Entry, Role, Section, closing, description, names_in
from sscs_core.docstrings.style import Item, Style
from sscs_core.docstrings.tags import read_tags

_SUBJECT = re.compile(r"\[?\s*(?:\.\.\.)?([\w$]+(?:(?:\[\])?\.[\w$]+|\[\])*)")
_SUBJECTS = re.compile(r"\[?([\w$]+(?:, *[\w$]+)*)")
_LINKED = re.compile(r"\{@link +([\w$.]+)[^}]*\}|([A-Z][\w$.]*(?:Error|Exception)|Error)\b")
_SPACE = re.compile(r"\s*")
_LITERALS = {
    "number": r"-?\.?\d[\d_.e]*",
    "boolean": "true|false",
    "string": r"""(["'`])[^"'`]*\1""",
}
_ROLES = {
    **dict.fromkeys(("@param", "@arg", "@argument"), Role.PARAM),
    **dict.fromkeys(("@template", "@typeParam"), Role.TYPE_PARAM),
    **dict.fromkeys(("@return", "@returns"), Role.RETURN),
    **dict.fromkeys(("@yield", "@yields"), Role.YIELD),
    **dict.fromkeys(("@throws", "@exception"), Role.RAISE),
}


def read(lines: Sequence[Line]) -> list[Section]:
    """Find the tags, as one section."""
    return read_tags(lines, _entry)


def _entry(lines: Sequence[Line], rows: range, tag: str) -> Entry:
    entry = Entry(_ROLES.get(tag, Role.OTHER), rows, tag=tag)
    text = "\n".join(lines[row].text for row in rows)  # a type may span lines
    at = _skip(text, len(tag))
    if entry.role is not Role.OTHER:
        at = _read_type(entry, text, at)
    where = None
    if entry.role in (Role.PARAM, Role.TYPE_PARAM):
        pattern = _SUBJECT if entry.role is Role.PARAM else _SUBJECTS
        if subject := pattern.match(text, at):
            where = subject.span(1)
            at = max(closing(text, at) if text[at] == "[" else 0, subject.end())
            at = at if entry.type else _read_type(entry, text, _skip(text, at))
    elif entry.role is Role.RAISE:
        if re.fullmatch(r"[\w$.]+", entry.type):
            start = text.index(entry.type, len(tag))
            where = (start, start + len(entry.type))
        elif linked := _LINKED.match(text, at):
            where, at = linked.span(linked.lastindex or 0), linked.end()
    if where:
        row, left = _locate(text, where[0])
        entry.names = names_in(lines[rows[row]], left, left + where[1] - where[0])
    row, column = _locate(text, at)
    entry.text = description(lines, rows[row:], column)
    return entry


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _read_type(entry: Entry, text: str, at: int) -> int:
    if text.startswith("{", at) and not text.startswith("{@", at):
        end = closing(text, at)
        if end > 0:
            entry.type = text[at + 1 : end - 1].strip()
            return _skip(text, end)
    return at


def _locate(text: str, at: int) -> tuple[int, int]:
    return text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1


def escape(text: str) -> str:
    """Keep text from becoming HTML, a tag, a type or the comment's end."""
    return re.sub(r"^\{", "&#123;", javadoc.escape(text))


def write(item: Item, style: Style, width: int) -> list[str]:
    """Write a tag."""
    name, kind = item.name, ""
    if item.role is Role.RAISE:
        name, kind = "", item.name
    elif style.types and item.role is not Role.TYPE_PARAM:
        kind = _type(item).replace("*/", "*\\/")
        name = f"[{name}]" if item.is_optional else name
    dash = "-" if style.dash and name else ""
    head = " ".join(filter(None, (style.spellings[item.role], kind and f"{{{kind}}}", name, dash)))
    return fill(head + " ", item.text, width, style.indent)


def _type(item: Item) -> str:
    param = item.param
    if param and param.variadic:
        return "..." + (item.type[:-2] if item.type.endswith("[]") else "*")
    if item.type or not param:
        return item.type or "*"
    if param.name is None:
        return "Array" if param.pattern.startswith("[") else "object"
    found = (kind for kind, value in _LITERALS.items() if re.fullmatch(value, param.default or ""))
    return next(found, "*")
