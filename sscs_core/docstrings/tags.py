"""The block tags that Javadoc, JSDoc and TSDoc share."""

import re
from collections.abc import Callable, Sequence

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.structure import Entry, Role, Section, before_remarks, blocks

TAG = re.compile(r"@[A-Za-z][\w.-]*")
_BRACE = re.compile(r"\{@?|\}")


def read_tags(
    lines: Sequence[Line], entry: Callable[[Sequence[Line], range, str], Entry]
) -> list[Section]:
    """Find the tags, as one section; `entry` reads the rows of each."""
    tags = _tags(lines, quoting=True)
    if not tags:
        return []
    # A paragraph at the margin is a remark on the whole, unless the same list goes on below it.
    following = [*tags.values(), ""][1:]
    extents = (
        rows if tags[rows.start] == below else before_remarks(lines, rows)
        for rows, below in zip(blocks(lines, [*tags], len(lines)), following, strict=True)
    )
    entries = [entry(lines, rows, tags[rows.start]) for rows in extents]
    return [Section(Role.OTHER, "", range(entries[0].rows.start, entries[-1].rows.stop), entries)]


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
