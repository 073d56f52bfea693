"""A buffer of UTF-8 bytes with its tree, reparsed incrementally."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Language, Node, Tree

from sscs_core.records import Edit, Span, SscsError
from sscs_core.syntax.limits import TimedParser, vet_shape
from sscs_core.syntax.repair import Layout, masked, stubbed

_LONE_CR = re.compile(rb"\r(?!\n)")
_LINE_END = re.compile(rb"\r\n|\r|\n")
_INDENT = re.compile(rb"(?:[ \t]*\f)*([ \t]*)")  # a form feed resets the column


@dataclass(frozen=True)
class Grammar:
    """A tree-sitter grammar, and a check that raises SscsError on text it cannot survive."""

    language: Language
    vet: Callable[[bytes, Span], None]
    layout: Layout | None = None


class Source:
    """One version of a text, without its BOM and with its own line ends.

    An edit gives a new version that reuses this one's tree, so a reader on another thread
    never sees a half-applied change.
    """

    def __init__(self, data: bytes, grammar: Grammar) -> None:
        self.data = data
        self.grammar = grammar
        self._stale: Tree | None = None
        self._new = Span(0, len(data))  # the lines that differ from the last version parsed
        self._is_respelled = False  # they differ only in letters and digits
        self._tree: Tree | None = None
        self._refusal = ""
        self._is_stand_in = False
        self._damaged: list[Span] = []

    @cached_property
    def _parsed(self) -> bytes:
        # The grammars end lines only at "\n"; the swap keeps every offset.
        return _LONE_CR.sub(b"\n", self.data) if b"\r" in self.data else self.data

    @property
    def root(self) -> Node:
        """The tree's root, parsed on first use. Past a limit, every use raises SscsError."""
        if self._refusal:
            raise SscsError(self._refusal)
        if self._tree is None:
            try:
                self._tree = self._parse()
            except SscsError as error:
                self._refusal = str(error)
                raise
            finally:
                self._stale = None
        return self._tree.root_node

    @property
    def is_unparsed(self) -> bool:
        """Whether `root` would have to parse the whole text."""
        return not (self._tree or self._stale or self._refusal)

    def _parse(self) -> Tree:
        data, stale = self._parsed, self._stale
        self.grammar.vet(data, self._new)
        parser = TimedParser(self.grammar.language)
        tree = parser.parse(data, stale)
        if stale and not tree.root_node.has_error:
            # Most keystrokes only respell a word, and leave the shape that was vetted.
            is_as_large = tree.root_node.descendant_count == stale.root_node.descendant_count
            if not (self._is_respelled and is_as_large):
                moved = ((each.start_byte, each.end_byte) for each in stale.changed_ranges(tree))
                starts, ends = zip(self._new, *moved, strict=True)
                vet_shape(tree.root_node, Span(min(starts), max(ends)))
            return tree
        if stale:
            # Recovery from an error depends on which old nodes were reused.
            tree = parser.parse(data)
        vet_shape(tree.root_node)
        if tree.root_node.has_error and (layout := self.grammar.layout):
            return self._repaired(parser, tree, layout)
        return tree

    def _repaired(self, parser: TimedParser, tree: Tree, layout: Layout) -> Tree:
        """Parse a stand-in of the same length, and keep its tree if that has no error."""
        data = masked(self._parsed, layout)
        mended = tree if data == self._parsed else parser.parse(data)
        damaged: list[Span] = []
        if mended.root_node.has_error:
            vet_shape(mended.root_node)
            data, damaged = stubbed(data, mended.root_node, layout, parser.accepts)
            mended = parser.parse(data) if damaged else mended
        if mended.root_node.has_error:
            return tree
        vet_shape(mended.root_node)
        self._damaged, self._is_stand_in = damaged, True
        return mended

    @property
    def damaged(self) -> list[Span]:
        """The functions so broken that the tree holds only a stub for each."""
        return self._damaged if self.root else []

    @property
    def has_error(self) -> bool:
        """Whether there is a syntax error anywhere."""
        return self.root.has_error or bool(self._damaged)

    @cached_property
    def newline(self) -> str:
        """The first line's ending."""
        found = _LINE_END.search(self.data)
        return found.group().decode() if found else "\n"

    def text(self, where: Node | Span) -> str:
        """Return the text of a node or span."""
        start, end = where if isinstance(where, Span) else where.byte_range
        return self.data[start:end].decode(errors="replace")  # a stub's token can split a letter

    def line_start(self, offset: int) -> int:
        """Return the offset at which the line holding `offset` starts."""
        return self._parsed.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """Return the offset of the line ending that follows `offset`, or of the text's end."""
        found = _LINE_END.search(self.data, offset)
        return found.start() if found else len(self.data)

    def line_span(self, line: int) -> Span | None:
        """Return a line, counted from 1, without its ending; None if there is no such line."""
        if not 1 <= line <= self._parsed.count(b"\n") + 1:
            return None
        start = len(self._parsed) - len(self._parsed.split(b"\n", line - 1)[-1])
        return Span(start, self.line_end(start))

    def indent_at(self, offset: int) -> str:
        """Return the indentation of the line holding `offset`."""
        found = _INDENT.match(self.data, self.line_start(offset))
        return found.group(1).decode() if found else ""

    def starts_line(self, offset: int) -> bool:
        """Tell whether only white space stands before `offset` on its line."""
        return not self.data[self.line_start(offset) : offset].strip()

    def skip_space_back(self, offset: int) -> int:
        """Return the end of the last thing before `offset` that is not white space."""
        while offset and self.data[offset - 1] in b" \t\r\n\f\v":
            offset -= 1
        return offset

    def breaks_between(self, start: int, end: int) -> int:
        """Count the line endings in a range."""
        return self._parsed.count(b"\n", start, end)

    def edited(self, edit: Edit) -> Source:
        """Return the version after an edit."""
        new = edit.text.encode()
        old = memoryview(self.data)
        after = Source(b"".join((old[: edit.start], new, old[edit.end :])), self.grammar)
        tree = self._tree or self._stale
        if tree and not (self._is_stand_in or (self._tree and self.has_error)):
            # An edit can join or part a "\r\n" pair, which changes the byte before it.
            start, end = max(edit.start - 1, 0), edit.start + len(new)
            if self._parsed is self.data and not _LONE_CR.search(
                after.data, start, after.line_end(end) + 2
            ):
                after._parsed = after.data  # spares a CRLF file a scan of all its lines
            first = self._point(start, *self._landmark(start))
            if self._tree:
                after._new = Span(after.line_start(start), after.line_end(end))
                after._is_respelled = (self.data[edit.start : edit.end] + new).isalnum()
            after._stale = tree.copy()
            after._stale.edit(
                start,
                edit.end,
                end,
                first,
                self._point(edit.end, start, first[0]),
                after._point(end, start, first[0]),
            )
        return after

    def _landmark(self, offset: int) -> tuple[int, int]:
        """Find an earlier offset whose row the tree knows, to count lines from there."""
        if not self._tree:
            return 0, 0
        node = self._tree.root_node.descendant_for_byte_range(offset, offset)
        return (
            (node.start_byte, node.start_point.row)
            if node and node.start_byte <= offset
            else (0, 0)
        )

    def _point(self, offset: int, known: int, known_row: int) -> tuple[int, int]:
        return known_row + self.breaks_between(known, offset), offset - self.line_start(offset)
