"""Between the protocol's positions and offsets into UTF-8 bytes."""

from bisect import bisect_right
from itertools import accumulate

from lsprotocol import types as lsp

from sscs_core.records import Span

# Each encoding's codec, and the bytes in one of its units.
ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """The lines of one text. Only LF, CRLF and CR end a line, as the protocol says.

    Offsets count from `origin`, which is past the BOM where an editor sends one.
    """

    def __init__(self, data: bytes, encoding: str, origin: int = 0) -> None:
        self._data = data
        self._origin = origin
        self._codec, self._unit = ENCODINGS[encoding]
        # Unlike str.splitlines, the bytes method knows no other line ends.
        self._starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
        if data and not data.endswith((b"\n", b"\r")):
            self._starts.pop()

    def offset(self, position: lsp.Position) -> int:
        """Convert a position; one past a line's end or inside a character falls back."""
        if position.line >= len(self._starts):
            return len(self._data) - self._origin
        start, *following = self._starts[position.line : position.line + 2]
        line = self._data[start : following[0] if following else None].rstrip(b"\r\n")
        units = line.decode().encode(self._codec)[: position.character * self._unit]
        return start + len(units.decode(self._codec, "ignore").encode()) - self._origin

    def position(self, offset: int) -> lsp.Position:
        """Convert an offset that lies between two characters."""
        offset += self._origin
        line = bisect_right(self._starts, offset) - 1
        before = self._data[self._starts[line] : offset].decode()
        return lsp.Position(line, len(before.encode(self._codec)) // self._unit)

    def span(self, where: lsp.Range) -> Span:
        """Convert a range, whichever of its ends comes first."""
        return Span(*sorted((self.offset(where.start), self.offset(where.end))))

    def range(self, start: int, end: int) -> lsp.Range:
        """Convert a pair of offsets."""
        return lsp.Range(self.position(start), self.position(end))
