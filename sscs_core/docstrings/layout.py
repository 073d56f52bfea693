"""Filling lines, and marking the places of descriptions within them."""

import re

# Around each description until the comment is complete; `flat` keeps them out of any text.
OPEN, CLOSE = "\x02", "\x03"

_NARROWEST = 30
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u202a-\u202e\u2066-\u2069]")
# No break before a word that would read as a tag, a list, a prompt or a heading.
_BREAK = re.compile(r" (?![@:>#*+=~|`-]|\.\.|\d+[.)]|\S+:|\S+ \(.*?\):)")


def flat(text: str) -> str:
    """Put text on one line, without control characters."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def width_of(text: str) -> int:
    """Count the columns that a piece of a line takes."""
    return len(text.replace(OPEN, "").replace(CLOSE, "").expandtabs(4))


def fill(head: str, text: str, width: int, hang: int = 0) -> list[str]:
    """Put text after a head that is never broken, indenting further lines by `hang`."""
    first, *words = _BREAK.split(text)
    width = max(width, _NARROWEST)
    lines = [(head + first).rstrip()]
    if head.strip() and first and width_of(lines[0]) > width:
        lines = [head.rstrip(), " " * hang + first]
    for word in words:
        if width_of(lines[-1]) + 1 + width_of(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(" " * hang + word)
    return lines


def unmarked(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Take the marks out, and give the range that each pair enclosed."""
    marks = re.finditer(f"[{OPEN}{CLOSE}]", text)
    offsets = [mark.start() - before for before, mark in enumerate(marks)]
    places = list(zip(offsets[::2], offsets[1::2], strict=True))
    return text.replace(OPEN, "").replace(CLOSE, ""), places
