"""Keeps a syntax error from swallowing the functions around it.

After an unclosed bracket a grammar may take the rest of the file for part of one function.
Indentation still shows where that function ends, so the parser is given a stub in its place,
of the same length and with the same line ends.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from sscs_core.records import Span

_CODE_LINE = re.compile(rb"^([ \t]*)(?!#[ !\r\n]|//)(\S)[^\r\n]*", re.MULTILINE)
_BODY = re.compile(rb"\s*\{")  # after a function, this means that it was taken for a bodiless one
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))


@dataclass(frozen=True)
class Layout:
    """How a language's functions look to someone who reads only lines."""

    header: re.Pattern[bytes]  # from the start of a line to the end of a function's name
    stubs: tuple[tuple[bytes, bytes], ...] = ((b"(", b"){}"),)  # how a stub may open and close
    frames: tuple[bytes, ...] = (b"%s\n",)  # surroundings in which a lone function may parse
    # Valid syntax that the grammar lacks: where to look, and what to hide from it there.
    unknown: tuple[tuple[bytes, bytes], ...] = ()
    # What opens and closes the comments and strings that can span lines.
    fences: tuple[tuple[bytes, bytes], ...] = ((b"/*", b"*/"), (b"`", b"`"))


def masked(data: bytes, layout: Layout) -> bytes:
    """Blank the bits of newer syntax that the grammar would take for errors."""
    patched = bytearray(data)
    for context, piece in layout.unknown:
        for place in re.finditer(context, data):
            for found in re.compile(piece).finditer(data, *place.span()):
                patched[found.start() : found.end()] = found.group().translate(_BLANKS)
    return bytes(patched)


def stubbed(
    data: bytes, root: Node, layout: Layout, parses: Callable[[bytes], bool]
) -> tuple[bytes, list[Span]]:
    """Stub the broken functions and say where they are, if any error has spilled out of one."""

    def is_valid(function: bytes) -> bool:
        return any(parses(frame % function) for frame in layout.frames)

    patched = bytearray(data)
    damaged = []
    has_spilled = False
    for block, name_end, is_contained in _suspects(data, root, layout):
        if is_valid(data[block.start : block.end]):
            continue
        head, rest = data[block.start : name_end], data[name_end : block.end]
        stubs = (head + _stub(rest, *ends) for ends in layout.stubs)
        if stub := next(filter(is_valid, stubs), None):
            patched[block.start : block.end] = stub
            damaged.append(block)
            has_spilled |= not is_contained
    return (bytes(patched), damaged) if has_spilled else (data, [])


def _suspects(data: bytes, root: Node, layout: Layout) -> Iterator[tuple[Span, int, bool]]:
    """Yield the lines and name's end of each unparsed function, and if its error stayed in it."""
    position = 0
    while header := layout.header.search(data, position):
        name = root.descendant_for_byte_range(header.end() - 1, header.end())
        node = name.parent if name else None
        is_named = node is not None and node.child_by_field_name("name") == name
        if node and is_named and not node.has_error and not _BODY.match(data, node.end_byte):
            position = node.end_byte
            continue
        position = _block_end(data, header.start())
        is_contained = node is not None and is_named and 0 <= position - node.end_byte <= 1
        yield Span(header.start(), position), header.end(), is_contained
        position = max(position, header.end())


def _block_end(data: bytes, start: int) -> int:
    lines = _CODE_LINE.finditer(data, start)
    first = next(lines, None)
    end = first.end() if first else start
    for line in lines:
        deeper = len(line.group(1)) - len(first.group(1) if first else b"")
        if deeper < 0 or (deeper == 0 and line.group(2) not in b"{})]"):
            break
        end = line.end()
    return end


def _stub(text: bytes, opening: bytes, closing: bytes) -> bytes:
    blank = bytearray(text.translate(_BLANKS))
    free = [index for index, byte in enumerate(blank) if byte == 32]
    places = free[: len(opening)] + free[len(opening) :][-len(closing) :]
    for index, byte in zip(places, opening + closing, strict=False):
        blank[index] = byte
    return bytes(blank)
