"""Between the protocol's positions and offsets into UTF-8 bytes."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
from lsprotocol import types as lsp
from numpy.typing import NDArray

from sscs_core.records import Span
from sscs_lsp.names import ENCODINGS

_LINE_END = re.compile(rb"\r\n|\r|\n")


@dataclass(frozen=True)
class Lines:
    """The lines of one text. Only LF, CRLF and CR end a line, as the protocol says.

    Offsets count from `origin`, which is past the BOM where an editor sends one.
    """

    data: bytes
    encoding: str
    origin: int
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, data: bytes, encoding: str, origin: int = 0) -> Lines:
        """Find the lines of a whole text."""
        # Unlike str.splitlines, the bytes method knows no other line ends.
        starts = np.cumsum([0, *map(len, (data + b".").splitlines(keepends=True))])
        return cls(data, encoding, origin, starts[:-1])

    def edited(self, data: bytes, replaced: Span) -> Lines:
        """Find the lines of a text that differs in one span, reading only that."""
        start, end = replaced.start + self.origin, replaced.end + self.origin
        shift = len(data) - len(self.data)
        # A byte more on each side, since an edit can join or part a CRLF.
        endings = _LINE_END.finditer(data, max(start - 1, 0), end + shift + 1)
        inside = np.array([m.end() for m in endings if m.end() <= end + shift], np.int64)
        first, last = self.starts.searchsorted((max(start, 1), end + 1)).tolist()
        starts = np.concatenate([self.starts[:first], inside, self.starts[last:]])
        starts[first + len(inside) :] += shift
        return Lines(data, self.encoding, self.origin, starts)

    def offset(self, position: lsp.Position) -> int:
        """Convert a position; one past a line's end or inside a character falls back."""
        if position.line >= len(self.starts):
            return len(self.data) - self.origin
        codec, unit = ENCODINGS[self.encoding]
        start, *following = self.starts[position.line : position.line + 2].tolist()
        line = self.data[start : following[0] if following else None].rstrip(b"\r\n")
        units = line.decode().encode(codec)[: position.character * unit]
        return int(start) + len(units.decode(codec, "ignore").encode()) - self.origin

    def position(self, offset: int) -> lsp.Position:
        """Convert an offset that lies between two characters."""
        offset += self.origin
        codec, unit = ENCODINGS[self.encoding]
        line = int(self.starts.searchsorted(offset, "right")) - 1
        before = self.data[self.starts[line] : offset].decode()
        return lsp.Position(line, len(before.encode(codec)) // unit)

    def span(self, where: lsp.Range) -> Span:
        """Convert a range, whichever of its ends comes first."""
        start = self.offset(where.start)
        end = start if where.end == where.start else self.offset(where.end)
        return Span(min(start, end), max(start, end))

    def range(self, start: int, end: int) -> lsp.Range:
        """Convert a pair of offsets."""
        return lsp.Range(self.position(start), self.position(end))
