"""Sphinx's style: ":param x:" fields. Epytext's "@param x:" is the same with another mark."""

import re
from collections.abc import Sequence

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.layout import fill
from sscs_core.docstrings.structure import (
    Entry,
    Role,
    Section,
    before_remarks,
    description,
    names_in,
    quoted_rows,
    trimmed,
)
from sscs_core.docstrings.style import Item, Style

_LONGEST_HEAD = 300  # characters; it bounds the patterns' backtracking
_FIELD = re.compile(r"([:@]\w+)(?: +((?::\w+:`[^`]*`|[^:])*?))? *:(?!`)")
_LOOSE = re.compile(r"([:@](?:param|arg|type)) +([\\*\w]++)(?!\{)")  # the second colon forgotten
_LAST_NAMES = re.compile(r"(?<!\S)(?:[\\*\w.]+, ?)*[^\s,]+$")
_TYPE_FIELDS = {Role.RETURN: "rtype", Role.YIELD: "ytype", Role.ATTRIBUTE: "vartype"}
_ROLES = {
    **dict.fromkeys(("param", "parameter", "arg", "argument", "type"), Role.PARAM),
    **dict.fromkeys(("key", "keyword", "kwarg", "kwparam", "kwtype"), Role.KEYWORD),
    **dict.fromkeys(("ivar", "var", "cvar", "vartype"), Role.ATTRIBUTE),
    **dict.fromkeys(("return", "returns", "rtype"), Role.RETURN),
    **dict.fromkeys(("yield", "yields", "ytype"), Role.YIELD),
    **dict.fromkeys(("raise", "raises", "except", "exception"), Role.RAISE),
}


def read(lines: Sequence[Line]) -> list[Section]:
    """Find the fields, as one section."""
    entries, row, quoted = [], 0, quoted_rows(lines)
    while row < len(lines):
        if row not in quoted and (field := _field(lines[row])):
            entries.append(_entry(lines, _extent(lines, row), field))
            row = entries[-1].rows.stop
        else:
            row += 1
    if not entries:
        return []
    # ":type x:" serves parameters, keywords and attributes alike.
    roles = {e.names[0].text: e.role for e in reversed(entries) if e.names and not e.is_type}
    alone = Role.PARAM if Role.PARAM in roles.values() else Role.OTHER
    for entry in entries:
        if entry.is_type and entry.role is Role.PARAM:
            entry.role = roles.get(entry.names[0].text, alone) if entry.names else Role.OTHER
    return [Section(Role.OTHER, "", range(entries[0].rows.start, entries[-1].rows.stop), entries)]


def _field(line: Line) -> re.Match[str] | None:
    if not line.text.startswith((":", "@")):
        return None
    field, loose = _FIELD.match(line.text, 0, _LONGEST_HEAD), _LOOSE.match(line.text)
    if loose and field and re.search(r"\w \w+ \w+ \w+ \w", field[2] or ""):
        return loose
    return field or loose


def _extent(lines: Sequence[Line], start: int) -> range:
    stop = start + 1
    while stop < len(lines):
        line = lines[stop]
        field = _field(line)
        if field and (field[1][1:] in _ROLES or line.indent <= lines[start].indent):
            break
        if line.text and line.indent <= lines[start].indent and not lines[stop - 1].text:
            break
        stop += 1
    return before_remarks(lines, trimmed(lines, start, stop))


def _entry(lines: Sequence[Line], rows: range, field: re.Match[str]) -> Entry:
    tag, argument = field[1], re.sub(r"(?<=\w)=[^\]]*$", "", field[2] or "")  # "size=1"
    role = _ROLES.get(tag[1:].lower(), Role.OTHER)
    text = description(lines, rows, field.end())
    entry = Entry(role, rows, text=text, tag=tag, is_type=tag.endswith("type"))
    if role in (Role.RETURN, Role.YIELD, Role.OTHER):
        entry.type = argument
    elif last := _LAST_NAMES.search(argument):
        start = field.start(2) + last.start()
        if role is Role.RAISE and (marked := re.match(r"[A-Z]\{|:\w+:", last[0])):
            start += marked.end()
        entry.names = names_in(lines[rows.start], start, field.start(2) + len(argument))
        entry.type = argument[: last.start()].strip()
    if entry.is_type:
        entry.type, entry.text = " ".join(text).strip(), ()
    return entry


def write(item: Item, style: Style, width: int) -> list[str]:
    """Write a field, and that of its type."""
    tag = style.spellings[item.role]
    mark = style.spellings[Role.PARAM][0]
    name = f" {item.starred(style)}" if item.name else ""
    kind = item.type if style.types else ""
    if style.inline_types and kind and item.name and ":" not in kind:
        name, kind = f" {kind}{name}", ""
    lines = fill(f"{mark}{tag[1:]}{name}: ", item.text, width, style.indent)
    if kind:
        lines.append(f"{mark}{_TYPE_FIELDS.get(item.role, 'type')}{name}: {kind}")
    return lines
