"""A doc comment read into sections and entries, each with its exact place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sscs_core.docstrings.comment import Comment, Line

_NAME = re.compile(r"(?<![\w$.\]])(?:[^\W\d]|\$)(?:[\w$.\[\]]|\\+_)*")
_OPENS_EXAMPLE = re.compile(r"[^:@].*::|\.\. (?:source)?code[\w-]*::.*|(?:Examples?|Usage):")


class Role(StrEnum):
    """What a section or an entry describes, in the order they are written."""

    TYPE_PARAM = "type parameter"
    PARAM = "parameter"
    KEYWORD = "keyword"  # a parameter that is listed apart from the main ones
    ATTRIBUTE = "attribute"
    RETURN = "return"
    YIELD = "yield"
    RAISE = "raise"
    OTHER = "other"


class Name(NamedTuple):
    """A name that an entry describes, without stars or brackets, and its offset."""

    text: str
    start: int

    @property
    def root(self) -> str:
        """The parameter of which "options.size" or "rows[].id" describes a part."""
        return self.text.partition(".")[0].partition("[")[0].rstrip("]").replace("\\", "")


@dataclass(slots=True)
class Entry:
    """One item of a section. It has no names if it is loose prose, or needs none."""

    role: Role
    rows: range  # indexes into the comment's lines, without blank ones at the end
    names: tuple[Name, ...] = ()
    type: str = ""
    text: tuple[str, ...] = ()  # the description's lines
    tag: str = ""  # as spelled: "@returns", ":param"
    is_type: bool = False  # it only gives another entry's type, as ":type x:" does


@dataclass(slots=True)
class Section:
    """A heading and its entries. A style with tags has one section, with no heading."""

    role: Role
    title: str
    rows: range
    entries: list[Entry] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Doc:
    """A doc comment as one style reads it."""

    comment: Comment
    style: str
    sections: Sequence[Section]

    @property
    def body(self) -> Sequence[Line]:
        """The lines before the first section."""
        return self.comment.lines[: self.sections[0].rows.start if self.sections else None]

    def is_starred(self, offset: int) -> bool:
        """Tell whether the name at an offset is written as "*args" or "**kwargs" is."""
        return self.comment.raw[offset - 1] == "*"

    def entries(self, *roles: Role) -> list[Entry]:
        """Return the entries with these roles, in order."""
        return [e for section in self.sections for e in section.entries if e.role in roles]


def names_in(line: Line, start: int, end: int) -> tuple[Name, ...]:
    """Find the names in a part of a line's text."""
    return tuple(
        Name(found[0], line.start + start + found.start())
        for found in _NAME.finditer(line.text[start:end].replace("...", "   "))
    )


def trimmed(lines: Sequence[Line], start: int, stop: int) -> range:
    """Return a range of rows without the blank ones at its end."""
    while stop > start + 1 and not lines[stop - 1].text:
        stop -= 1
    return range(start, stop)


def quoted_rows(lines: Sequence[Line]) -> set[int]:
    """Find the rows of a docstring's examples, where a heading or a field is only shown."""
    rows: set[int] = set()
    fence, opener = None, None
    for row, line in enumerate(lines):
        if opener and (not line.text or line.indent > opener.indent):
            rows.add(row)
        elif not line.indent and re.fullmatch(r"```\w*", line.text):
            rows.update(range(row if fence is None else fence, row))
            fence, opener = row if fence is None else None, None
        else:
            # The first line's indentation is unknown, so nothing is known to lie under it.
            opener = line if row and _OPENS_EXAMPLE.fullmatch(line.text) else None
    return rows


def before_remarks(lines: Sequence[Line], rows: range) -> range:
    """End an entry at a test, a directive or a new paragraph that is not indented under it."""
    for row in rows[1:]:
        line = lines[row]
        is_new = line.text.startswith((">>>", ".. ")) or not lines[row - 1].text
        if line.text and is_new and line.indent <= lines[rows.start].indent:
            return trimmed(lines, rows.start, row)
    return rows


def blocks(lines: Sequence[Line], starts: Sequence[int], stop: int) -> list[range]:
    """Return the rows from each start up to the next."""
    return [trimmed(lines, a, b) for a, b in zip(starts, [*starts[1:], stop], strict=False)]


def description(lines: Sequence[Line], rows: range, column: int) -> tuple[str, ...]:
    """Return an entry's text, from a column of its first line on."""
    return (lines[rows.start].text[column:].strip(), *(lines[row].text for row in rows[1:]))


def closing(text: str, start: int) -> int:
    """Return the offset after the bracket that closes the one at `start`, or -1."""
    opener = text[start]
    closer, depth = {"(": ")", "[": "]", "{": "}"}[opener], 0
    for offset in range(start, len(text)):
        depth += (text[offset] == opener) - (text[offset] == closer)
        if not depth:
            return offset + 1
    return -1
