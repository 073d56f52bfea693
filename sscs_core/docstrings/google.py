"""Google's style: an "Args:" heading over indented entries."""

import re
from collections.abc import Sequence

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.headings import NAMES, ROLES
from sscs_core.docstrings.layout import fill
from sscs_core.docstrings.structure import (
    Entry,
    Role,
    Section,
    before_remarks,
    blocks,
    closing,
    description,
    names_in,
    quoted_rows,
    trimmed,
)
from sscs_core.docstrings.style import Item, Style

_HEAD = re.compile(rf"(?:[-*] +)?(?::\w+:)?({NAMES}) *")
_SEPARATOR = re.compile(r" *(?::(?![:/])|--? |$)")
_RESULT_TYPE = re.compile(
    r"((?::\w+:)?[\w.`~]+(?:\[.*?\]|\(.*?\))?(?: (?:\||or|of) \S+?)*):(?: |$)"
)


def read(lines: Sequence[Line]) -> list[Section]:
    """Find the sections."""
    sections, row, quoted = [], 0, quoted_rows(lines)
    while row < len(lines):
        role = _role(lines, row)
        if role is None or row in quoted:
            row += 1
            continue
        rows = _extent(lines, row)
        title = lines[row].text.partition(":")[0]
        sections.append(Section(role, title, rows, _entries(lines, rows, role)))
        row = rows.stop
    return sections


def _role(lines: Sequence[Line], row: int) -> Role | None:
    title, colon, rest = lines[row].text.partition(":")
    role = ROLES.get(title.lower()) if colon and title[:1].isupper() else None
    if rest and not (row and rest[0] == " " and role in (Role.RETURN, Role.YIELD)):
        return None
    return role


def _extent(lines: Sequence[Line], start: int) -> range:
    indent, stop = lines[start].indent, start + 1
    while stop < len(lines) and (not lines[stop].text or lines[stop].indent > indent):
        stop += 1
    if stop == start + 1 and lines[start].text.endswith(":"):  # entries flush with the heading
        while stop < len(lines) and lines[stop].text and not _role(lines, stop):
            stop += 1
    return trimmed(lines, start, stop)


def _entries(lines: Sequence[Line], rows: range, role: Role) -> list[Entry]:
    filled = [row for row in rows[1:] if lines[row].text]
    if role in (Role.RETURN, Role.YIELD):
        if not lines[rows.start].text.endswith(":"):
            return [_result(lines, rows, role, lines[rows.start].text.index(":") + 2)]
        return [_result(lines, range(filled[0], rows.stop), role, 0)] if filled else []
    if role is Role.OTHER or not filled:
        return []
    indent = lines[filled[0]].indent
    starts = [
        row
        for row in filled
        if row == filled[0] or (lines[row].indent <= indent and _head(lines, row, rows.stop))
    ]
    *most, last = blocks(lines, starts, rows.stop)
    if _head(lines, last.start, last.stop) and indent > lines[rows.start].indent:
        last = before_remarks(lines, last)
    return [_named(lines, block, role) for block in (*most, last)]


def _result(lines: Sequence[Line], rows: range, role: Role, column: int) -> Entry:
    typed = _RESULT_TYPE.match(lines[rows.start].text, column)
    text = description(lines, rows, typed.end() if typed else column)
    return Entry(role, rows, (), typed[1] if typed else "", text)


def _head(lines: Sequence[Line], row: int, stop: int) -> tuple[re.Match[str], str, str] | None:
    """Split an entry into its names, its type, which may span lines, and the text after."""
    head = _HEAD.match(lines[row].text)
    if not head:
        return None
    rest, kind = lines[row].text[head.end() :], ""
    if rest.startswith(("(", "[")):
        rest = "\n".join([rest, *(line.text for line in lines[row + 1 : min(stop, row + 5)])])
        if (end := closing(rest, 0)) < 0:
            return None
        kind, rest = rest[1 : end - 1], rest[end:].partition("\n")[0]
    elif not rest and (head[1].endswith(".") or (row and _runs_on(lines[row - 1]))):
        return None
    separator = _SEPARATOR.match(rest)
    return (head, kind, rest[separator.end() :].strip()) if separator else None


def _runs_on(line: Line) -> bool:
    return " " in line.text and not line.text.endswith((".", ":"))


def _named(lines: Sequence[Line], rows: range, role: Role) -> Entry:
    found = _head(lines, rows.start, rows.stop)
    if not found:
        return Entry(role, rows, text=description(lines, rows, 0))
    head, kind, first = found
    text = (first, *(lines[row].text for row in rows[1 + kind.count("\n") :]))
    return Entry(role, rows, names_in(lines[rows.start], *head.span(1)), kind, text)


def heading(title: str) -> list[str]:
    """Write the lines that open a section."""
    return [f"{title}:"]


def write(item: Item, style: Style, width: int) -> list[str]:
    """Write an entry, without the indentation that sets it under its heading."""
    kind = item.type if style.types else ""
    if item.role in (Role.RETURN, Role.YIELD):
        # Without a type, whatever stood before a colon would be read as one.
        text = item.text if kind else re.sub(r":(?= |$)", ",", item.text)
        return fill(f"{kind}: " if kind else "", text, width)
    return fill(
        item.starred(style) + (f" ({kind}): " if kind else ": "), item.text, width, style.indent
    )
