"""Unified diffs that `git apply` and `patch -p1` accept.

The hunks come from the edits. Having difflib search the whole file for them takes time that
grows with the square of their number.
"""

import io
import os
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import PurePath
from typing import NamedTuple

from sscs_core.records import Edit

_CONTEXT = 3
_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f\x7f"\\]')


class Lines(NamedTuple):
    """A half-open range of old lines, and the range of new lines that takes its place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def touched_lines(data: bytes, edits: Sequence[Edit]) -> list[Lines]:
    """Find the lines that sorted edits touch. As in git, only a line feed ends a line."""
    touched: list[Lines] = []
    offset = line = grown = 0
    for start, end, text in edits:
        first = line + data.count(b"\n", offset, start)
        offset, line = end, first + data.count(b"\n", start, end)
        starts = first, first + grown
        if touched and touched[-1].old_end > first:
            starts = touched[-1].old_start, touched.pop().new_start
        grown += text.count("\n") - (line - first)
        touched.append(Lines(starts[0], line + 1, starts[1], line + 1 + grown))
    return touched


def unified(name: PurePath, before: bytes, after: bytes, touched: Sequence[Lines]) -> bytes:
    """Print the difference between two versions of a file, in the file's own bytes."""
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    hunks: list[list[Lines]] = []
    for change in _narrowed(old, new, touched):
        if not hunks or change.old_start - hunks[-1][-1].old_end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    rows = [b"--- %b\n" % _label("a", name), b"+++ %b\n" % _label("b", name)]
    rows += (row for hunk in hunks for row in _rows(old, new, hunk))
    unended = b"\n\\ No newline at end of file\n"
    return b"".join(row if row.endswith(b"\n") else row + unended for row in rows)


def _narrowed(old: list[bytes], new: list[bytes], touched: Sequence[Lines]) -> Iterator[Lines]:
    for i, i_end, j, j_end in touched:
        matcher = SequenceMatcher(None, old[i:i_end], new[j:j_end])
        for tag, i1, i2, j1, j2 in matcher.get_opcodes():
            if tag != "equal":
                yield Lines(i + i1, i + i2, j + j1, j + j2)


def _rows(old: list[bytes], new: list[bytes], hunk: list[Lines]) -> Iterator[bytes]:
    first, last = hunk[0], hunk[-1]
    above, below = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
    yield b"@@ -%d,%d +%d,%d @@\n" % (
        first.old_start - above + 1,
        last.old_end - first.old_start + above + below,
        first.new_start - above + 1,
        last.new_end - first.new_start + above + below,
    )
    at = first.old_start - above
    for change in hunk:
        yield from (b" " + line for line in old[at : change.old_start])
        yield from (b"-" + line for line in old[change.old_start : change.old_end])
        yield from (b"+" + line for line in new[change.new_start : change.new_end])
        at = change.old_end
    yield from (b" " + line for line in old[at : at + below])


def _label(side: str, name: PurePath) -> bytes:
    label = os.fsencode(f"{side}/{name.as_posix()}")
    if _NEEDS_QUOTES.search(label):
        return b'"%b"' % _NEEDS_QUOTES.sub(lambda found: b"\\%03o" % found[0][0], label)
    # Without the tab, a space would pass for the start of a time stamp.
    return label + b"\t" if b" " in label else label
