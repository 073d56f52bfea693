"""A doc comment's delimiters, and the lines inside them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_STRING = re.compile(r"""([rRuU]?)(\"{3}|'{3}|["'])""")
_STAR = re.compile(r"[ \t]*(?:\*+ ?)?")
_SLASHES = re.compile(r"[ \t]*/* ?")


class Line(NamedTuple):
    """One line without its margin or trailing space. Offsets count the comment's characters."""

    text: str
    indent: int  # columns between the margin and the text
    start: int
    left: int  # where the whole line starts, margin included
    right: int  # where it ends, before the line end or the closing delimiter

    @property
    def end(self) -> int:
        """The offset after the text."""
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Comment:
    """The text of a doc comment, taken apart."""

    raw: str
    opener: str
    closer: str
    lines: tuple[Line, ...]

    @property
    def is_string(self) -> bool:
        """Whether this is a string literal."""
        return not self.opener.startswith("/")

    @property
    def has_escapes(self) -> bool:
        """Whether a backslash starts an escape."""
        return self.is_string and self.opener[0] not in "rR"


def split(raw: str) -> Comment | None:
    """Take a comment apart; a string joined from several literals gives None."""
    if raw.startswith("//"):
        return Comment(raw, "//", "", _lines(raw, 0, len(raw), _SLASHES))
    if raw.startswith("/*"):
        start, end = len(raw) - len(raw[1:].lstrip("*")), len(raw[:-1].rstrip("*"))
        if start > end:
            start = end = len(raw) - 2
        return Comment(raw, raw[:start], raw[end:], _lines(raw, start, end, _STAR))
    opener = _STRING.match(raw)
    if not opener or not raw.endswith(quote := opener[2]):
        return None
    start, end = opener.end(), len(raw) - len(quote)
    if quote in re.sub(r"\\.", "", raw[start:end]):
        return None
    return Comment(raw, opener[0], quote, _dedented(_lines(raw, start, end, None)))


def _lines(raw: str, start: int, end: int, margin: re.Pattern[str] | None) -> tuple[Line, ...]:
    lines = []
    for found in _LINE.finditer(raw, start, end):
        left, right = found.span(1)
        skipped = margin.match(raw, left, right) if margin else None
        after = skipped.end() if skipped else left
        text = raw[after:right].lstrip()
        first = right - len(text)
        indent = len(raw[after:first].expandtabs())
        lines.append(Line("" if text == "\\" else text.rstrip(), indent, first, left, right))
        if right == end:
            break
    return tuple(lines)


def _dedented(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    # The closing quotes' line shows the margin when all the text is indented past it.
    rest = [line for line in lines[1:] if line.text or (line is lines[-1] and line.indent)]
    margin = min((line.indent for line in rest), default=0)
    return tuple(
        Line(text, max(indent - margin, 0) if number else 0, start, left, right)
        for number, (text, indent, start, left, right) in enumerate(lines)
    )
