"""The part of a large file that bears on one place, for an answer that cannot wait for the parse.

The look of the lines suggests runs of whole statements to leave out. The tree of what is left has
to bear that out, or there is no excerpt.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from sscs_core.records import Span
from sscs_core.syntax.limits import vet_size
from sscs_core.syntax.nodes import first_part
from sscs_core.syntax.source import Source

_LEAST_BYTES = 50_000  # a smaller file parses in a few milliseconds
_LEAD = 1000  # bytes kept ahead of the place, for its doc and decorators
_UNINDENTED = rb"\n(?=[^\s#/*])"
_PARAGRAPH = rb"\n[ \t\r]*\n(?=[^\s#*})\]])"
_MEMBER = rb"\n[ \t\r]*\n(?=%s\S)(?=[ \t]*(?:@|/\*)|(?m:%s))"  # by its indentation and header
_BEFORE_VALUE = re.compile(rb"(?:[=(\[{,:+]|\breturn)[ \t]*[a-zA-Z]{0,2}\Z")


class Excerpt(NamedTuple):
    """A smaller text. Within `whole`, its offsets are the file's less `shift`."""

    source: Source
    whole: Span
    shift: int


def excerpt(source: Source, offset: int) -> Excerpt | None:
    """Keep the statement around an offset, or just a few of its members, if that spares a parse."""
    data, layout = source.data, source.grammar.layout
    if not (source.is_unparsed and len(data) >= _LEAST_BYTES and layout):
        return None
    vet_size(data, Span(0, len(data)))
    proposed = _runs(source, offset, layout.header)
    runs = sorted((run, is_inner) for run, is_inner in proposed if run.start < run.end)
    if any(_may_hide(source, run, offset, *fence) for run, _ in runs for fence in layout.fences):
        return None
    edges = [0, *(edge for run, _ in runs for edge in run), len(data)]
    kept = [data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    cuts = [0, *accumulate(map(len, kept))]
    small = Source(b"".join(kept), source.grammar)
    if 2 * len(small.data) > len(data) or small.has_error or not (first := first_part(small.root)):
        return None
    for cut in (cut for cut, (_, is_inner) in zip(cuts[1:], runs, strict=False) if is_inner):
        holder = small.root.descendant_for_byte_range(cut - 1, cut + 1)
        # A cut that lies deeper could have joined the start of one class to the end of another.
        if holder and holder.parent and small.indent_at(holder.parent.start_byte):
            return None
    own = sum(run.end <= offset for run, _ in runs)
    # The first statement's doc could be taken for the file's.
    whole = Span(max(cuts[own], first.start_byte + 1), cuts[own + 1])
    return Excerpt(small, whole, edges[2 * own] - cuts[own])


def _runs(source: Source, offset: int, header: re.Pattern[bytes]) -> Iterator[tuple[Span, bool]]:
    """Yield what to leave out on each side: statements of the file, and members of this one."""
    data = source.data
    top = _last(_UNINDENTED, data, 0, offset + 1)
    bottom = _first(_UNINDENTED, data, offset, len(data)) or len(data)
    yield Span(0, _last(_PARAGRAPH, data, 0, min(top + 1, offset - _LEAD))), False
    after = _first(_PARAGRAPH, data, source.skip_space_back(bottom), len(data))
    yield Span(after or len(data), len(data)), False
    likely = re.compile(_MEMBER % (rb"[ \t]+", header.pattern)).finditer(data, top, bottom)
    if indents := [source.indent_at(each.end()) for each in islice(likely, 16)]:
        seam = _MEMBER % (min(indents, key=len).encode(), header.pattern)
        for within in ((top, offset - _LEAD), (offset, bottom)):
            yield Span(_first(seam, data, *within), _last(seam, data, *within)), True


def _first(pattern: bytes, data: bytes, start: int, end: int) -> int:
    found = re.compile(pattern).search(data, start, end)
    return found.end() if found else 0


def _last(pattern: bytes, data: bytes, start: int, end: int) -> int:
    found = re.compile(rb"(?s:.*)" + pattern).match(data, start, end)
    return found.end() if found else 0


def _may_hide(source: Source, run: Span, offset: int, opener: bytes, closer: bytes) -> bool:
    """Tell whether a run may hold one end of a comment or string that has the offset inside."""
    data, is_ahead = source.data, run.end <= offset
    nearest = data.rfind(opener, *run) if is_ahead else data.find(closer, *run)
    if nearest < 0:
        return False
    if opener != closer:
        return is_ahead and data.find(closer, nearest + len(opener), run.end) < 0
    # An odd count may be a stray mark's doing, so the nearest line has a say too.
    line = Span(source.line_start(nearest), source.line_end(nearest))
    if data.count(opener, *line) % 2 == 0:
        return False
    # So may an even one, where the nearest mark stands as the start of a value does.
    ahead = data[line.start : nearest][-40:]
    return bool(data.count(opener, *run) % 2 or (is_ahead and _BEFORE_VALUE.search(ahead)))
