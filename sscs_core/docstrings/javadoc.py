"""Javadoc: HTML with "@param name text" tags."""

import html
import re
from collections.abc import Sequence

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.layout import fill
from sscs_core.docstrings.structure import Entry, Role, Section, description, names_in
from sscs_core.docstrings.style import Item, Style
from sscs_core.docstrings.tags import read_tags

_SUBJECT = re.compile(r"\s*(?:\{@\w+ +)?(<\s*[\w$]+\s*>|[\w$]+(?:\.[\w$]+)*)[}:,]?")
_ROLES = {
    "@param": Role.PARAM,
    "@return": Role.RETURN,
    "@throws": Role.RAISE,
    "@exception": Role.RAISE,
}


def read(lines: Sequence[Line]) -> list[Section]:
    """Find the tags, as one section."""
    return read_tags(lines, _entry)


def _entry(lines: Sequence[Line], rows: range, tag: str) -> Entry:
    role, row, column = _ROLES.get(tag, Role.OTHER), rows.start, len(tag)
    entry = Entry(role, rows, tag=tag)
    if role in (Role.PARAM, Role.RAISE):
        if lines[row].text == tag and len(rows) > 1:
            row, column = row + 1, 0
        if subject := _SUBJECT.match(lines[row].text, column):
            entry.names, column = names_in(lines[row], *subject.span(1)), subject.end()
            if subject[1].startswith("<"):
                entry.role = Role.TYPE_PARAM
    entry.text = description(lines, range(row, rows.stop), column)
    return entry


def escape(text: str) -> str:
    """Keep text from becoming HTML, a tag, a Unicode escape or the comment's end."""
    text = html.escape(text, quote=False).replace("@", "&#64;").replace("*/", "*&#47;")
    return text.replace("\\u", "&#92;u")


def write(item: Item, style: Style, width: int) -> list[str]:
    """Write a tag."""
    name = f"<{item.name}>" if item.role is Role.TYPE_PARAM else item.name
    dash = "-" if style.dash and item.role in (Role.PARAM, Role.TYPE_PARAM) else ""
    head = " ".join(filter(None, (style.spellings[item.role], name, dash)))
    return fill(head + " ", item.text, width, style.indent)
