"""The block tags that Javadoc, JSDoc and TSDoc share."""

import re
from collections.abc import Callable, Sequence

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.structure import Entry, Role, Section, blocks, trimmed

TAG = re.compile(r"@[A-Za-z][\w.-]*")
_BRACE = re.compile(r"\{@?|\}")


def read_tags(
    lines: Sequence[Line], entry: Callable[[Sequence[Line], range, str], Entry]
) -> list[Section]:
    """Find the tags, as one section; `entry` reads the rows of each."""
    tags = _tags(lines, quoting=True)
    if not tags:
        return []
    extents = (_own(lines, rows) for rows in blocks(lines, [*tags], len(lines)))
    entries = [entry(lines, rows, tags[rows.start]) for rows in extents]
    return [Section(Role.OTHER, "", range(entries[0].rows.start, entries[-1].rows.stop), entries)]


def _own(lines: Sequence[Line], rows: range) -> range:
    """Leave out a paragraph at the margin, which authors mean as a remark on the whole."""
    for row in rows[2:]:
        if (
            lines[row].text
            and not lines[row - 1].text
            and lines[row].indent <= lines[rows.start].indent
        ):
            return trimmed(lines, rows.start, row)
    return rows


def _tags(lines: Sequence[Line], quoting: bool) -> dict[int, str]:
    """Map rows to their tags, but for those quoted in a code fence or an inline tag."""
    tags, depth, fenced = {}, 0, False
    for row, line in enumerate(lines):
        if not depth and not fenced and (tag := TAG.match(line.text)):
            tags[row] = tag[0]
        if quoting:
            fenced ^= line.text.count("```") % 2 == 1
            for brace in _BRACE.findall(line.text):
                if depth or brace == "{@":
                    depth += -1 if brace == "}" else 1
    return _tags(lines, quoting=False) if depth or fenced else tags
