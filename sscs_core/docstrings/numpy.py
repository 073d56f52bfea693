"""NumPy's style: underlined headings over "name : type" entries."""

import re
from collections.abc import Sequence
from itertools import takewhile

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.headings import NAMES, ROLES
from sscs_core.docstrings.layout import fill
from sscs_core.docstrings.structure import Entry, Role, Section, blocks, names_in, quoted_rows
from sscs_core.docstrings.style import Item, Style

_RULE = re.compile(r"-{3,}|={3,}")
_HEAD = re.compile(rf"(?::\w+:)?({NAMES})(?:\s*:\s*(.*)|\s+(\(.*\)):?|(?<!\.))")


def read(lines: Sequence[Line]) -> list[Section]:
    """Find the sections."""
    quoted = quoted_rows(lines)
    starts = [
        row - 1
        for row in range(1, len(lines))
        if _RULE.fullmatch(lines[row].text) and lines[row - 1].text[:1].isalpha()
        if row not in quoted
    ]
    sections = []
    for rows in blocks(lines, starts, len(lines)):
        title = lines[rows.start].text
        role = ROLES.get(title.lower().rstrip(":"), Role.OTHER)
        sections.append(Section(role, title, rows, _entries(lines, rows, role)))
    return sections


def _entries(lines: Sequence[Line], rows: range, role: Role) -> list[Entry]:
    filled = [row for row in rows[2:] if lines[row].text]
    if role is Role.OTHER or not filled:
        return []
    indent = lines[filled[0]].indent
    starts = [
        row
        for row in filled
        if lines[row].indent <= indent and not lines[row - 1].text.endswith("\\")
    ]
    found = blocks(lines, starts, rows.stop)
    if role in (Role.RETURN, Role.YIELD):
        found = [found[0], *takewhile(lambda block: not _is_remark(lines, block), found[1:])]
    return [_entry(lines, block, role) for block in found]


def _is_remark(lines: Sequence[Line], rows: range) -> bool:
    """Tell whether what follows a result is about the whole, rather than another result."""
    text = lines[rows.start].text
    is_prose = not lines[rows.start - 1].text and (len(rows) == 1 or text.endswith(":"))
    return text.startswith((">>>", ".. ")) or (is_prose and not _HEAD.fullmatch(text.rstrip(":")))


def _entry(lines: Sequence[Line], rows: range, role: Role) -> Entry:
    line, below = lines[rows.start], rows.start + 1
    while below < rows.stop and lines[below - 1].text.endswith("\\"):  # the type goes on
        below += 1
    text = tuple(lines[row].text for row in range(below, rows.stop))
    head = _HEAD.fullmatch(line.text)
    if role in (Role.RETURN, Role.YIELD):
        return Entry(role, rows, (), (head and head[2]) or line.text, text)
    if not head:
        return Entry(role, rows, text=(line.text, *text))
    return Entry(role, rows, names_in(line, *head.span(1)), head[2] or head[3] or "", text)


def heading(title: str) -> list[str]:
    """Write the lines that open a section."""
    return [title, "-" * len(title)]


def write(item: Item, style: Style, width: int) -> list[str]:
    """Write an entry."""
    if item.role in (Role.RETURN, Role.YIELD):
        head = item.type or "object"  # the style has no result without a type
    else:
        head = item.starred(style) + (f" : {item.type}" if style.types and item.type else "")
    return [head, *fill(" " * style.indent, item.text, width, style.indent)]
