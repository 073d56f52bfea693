"""The limits on a source file. Past any of them, it is refused quickly.

Each check takes the whole lines that are `new` since a version that passed, and skips the rest.
"""

import math
import time
from contextlib import suppress

from tree_sitter import Language, Node, Parser, Point, Tree

from sscs_core.records import Span, SscsError

MAX_BYTES = 4_000_000
MAX_LINE_BYTES = 100_000
MAX_NODES = 1_000_000
MAX_DEPTH = 2_000
MAX_ERROR_TOKENS = 20_000
MAX_PARSE_SECONDS = 2  # of processor time

_CHUNK = 16_384


def vet_size(data: bytes, new: Span) -> None:
    """Refuse text that is binary, too large, or has too long a line."""
    if len(data) > MAX_BYTES:
        raise SscsError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    if data.find(b"\0", *new) >= 0:
        raise SscsError("the file is binary: it holds a NUL byte")
    start = new.start
    while new.end - start > MAX_LINE_BYTES:
        # Leap to the last line ending in reach, so the cost is per leap and not per line.
        ending = data.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)
        if ending < 0:
            line = data.count(b"\n", 0, start) + 1
            raise SscsError(f"line {line} is longer than the limit of {MAX_LINE_BYTES:,} bytes")
        start = ending + 1


class TimedParser:
    """A parser for one file, which gives up on the odd text that takes quadratic time."""

    def __init__(self, language: Language) -> None:
        self._parser = Parser(language)
        self._deadline = time.thread_time() + MAX_PARSE_SECONDS
        self._earliest = time.monotonic() + MAX_PARSE_SECONDS  # by a clock that is cheap to read

    def parse(self, data: bytes, stale: Tree | None = None) -> Tree:
        """Parse a text, reusing the edited tree of its last version."""
        earliest, deadline = self._earliest, self._deadline

        def is_late(*_: object) -> bool:
            return time.monotonic() > earliest and time.thread_time() > deadline

        def read(offset: int, _: Point) -> bytes:
            # A scanner that looks far ahead reports no progress, but it does keep reading.
            return b"" if is_late() else data[offset : offset + _CHUNK]

        tree = None
        with suppress(ValueError):  # what the binding raises when it is told to stop
            if stale:
                tree = self._parser.parse(read, stale, progress_callback=is_late)
            else:
                tree = self._parser.parse(read, progress_callback=is_late)
        if tree is None or is_late():
            raise SscsError(f"parsing takes longer than the limit of {MAX_PARSE_SECONDS} seconds")
        deadline = math.inf  # the tree goes on calling `read` for `Node.text`
        return tree

    def accepts(self, data: bytes) -> bool:
        """Tell whether a text has no syntax error."""
        return not self.parse(data).root_node.has_error


def vet_shape(root: Node, new: Span | None = None) -> None:
    """Refuse a tree so large or deep, or an error so long, that work on it would crawl."""
    if root.descendant_count > MAX_NODES:
        raise SscsError(f"the syntax tree is larger than the limit of {MAX_NODES:,} nodes")
    start, end = new or root.byte_range
    pending = [(root, MAX_DEPTH)]
    while pending:
        node, room = pending.pop()
        if room == 0 or (node.is_error and node.child_count > MAX_ERROR_TOKENS):
            line = node.start_point.row + 1
            raise SscsError(
                f"the syntax error on line {line} is past the limit of {MAX_ERROR_TOKENS:,} tokens"
                if room
                else f"line {line} is nested deeper than the limit of {MAX_DEPTH:,} levels"
            )
        # A subtree with fewer nodes than there are levels left needs no visit. A cursor, unlike
        # `Node.children`, leaves no list of them behind on the node.
        cursor = node.walk()
        more = cursor.goto_first_child_for_byte(max(start - 1, 0)) is not None
        large = []
        while more and (child := cursor.node) and child.start_byte <= end:
            if child.descendant_count >= room:
                large.append((child, room - 1))
            more = cursor.goto_next_sibling()
        pending += reversed(large)
