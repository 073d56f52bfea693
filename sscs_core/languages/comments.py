"""Docs that stand above their definition: finding one, and making room for one."""

import re
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from sscs_core.languages.base import Definition, Slot
from sscs_core.records import Span

_LICENCE = re.compile(
    rb"@licen[cs]e\b|@preserve\b|SPDX-License-Identifier|\bLicensed (?:under|to) "
    rb"|\bCopyright:? +(?:\([cC]\)|\xc2\xa9|\d{4})|All [Rr]ights [Rr]eserved"
)
_BLANK_LINE = re.compile(rb"(?:[ \t]*(?:\r\n|\r(?!\n)|\n)){2}")
_BANNER = re.compile(rb"/\*\*/|/\*{3}[^\r\n]*|/\*{3}\W*")


class DocumentedAbove(Definition):
    """A definition whose doc is a `/** */` comment above it."""

    pragma: ClassVar[re.Pattern[bytes]]  # comments that act on the next line, so stay next to it

    @cached_property
    def comments(self) -> list[Node]:
        """The comments between the previous token and the definition, nearest first."""
        return self.comments_before(self.span.start)

    def comments_before(self, offset: int) -> list[Node]:
        """List the comments between the previous token and an offset, nearest first."""
        source = self.file.source
        found = []
        while end := source.skip_space_back(offset):
            node = source.root.descendant_for_byte_range(end - 1, end)
            if node is None or not node.type.endswith("comment"):
                break
            found.append(node)
            offset = node.start_byte
        return found

    @cached_property
    def attached(self) -> list[Node]:
        """The comments on the lines just above, with no blank line or code among them."""
        source = self.file.source
        found = []
        below = self.span.start
        for comment in self.comments:
            if source.breaks_between(comment.end_byte, below) > 1:
                break
            found.append(comment)
            below = comment.start_byte
        while found and not source.starts_line(found[-1].start_byte):
            found.pop()
        return found

    def bytes_of(self, node: Node) -> bytes:
        """Return a node's bytes."""
        return self.file.source.data[node.start_byte : node.end_byte]

    @cached_property
    def doc(self) -> Span | None:
        """The nearest `/** */` comment above, unless it is about something else."""
        return self.doc_among(self.comments)

    def doc_among(self, comments: list[Node]) -> Span | None:
        """Pick the doc from a run of comments, nearest first."""
        for comment in comments:
            text = self.bytes_of(comment)
            if not text.startswith(b"/**") or _BANNER.fullmatch(text) or self.pragma.match(text):
                continue
            return None if self.stands_alone(comment) else Span(*comment.byte_range)
        return None

    def stands_alone(self, comment: Node) -> bool:
        """Tell whether a `/** */` comment is the file's licence rather than a doc."""
        is_apart = self.opens_file() or self.is_detached(comment)
        return is_apart and bool(_LICENCE.search(self.bytes_of(comment)))

    def is_detached(self, comment: Node) -> bool:
        """Tell whether a blank line follows a comment."""
        return bool(_BLANK_LINE.match(self.file.source.data, comment.end_byte))

    def opens_file(self) -> bool:
        """Tell whether no code comes before `comments`."""
        source = self.file.source
        end = source.skip_space_back(
            self.comments[-1].start_byte if self.comments else self.span.start
        )
        return end == 0 or (source.data.startswith(b"#!") and source.line_start(end) == 0)

    @property
    def anchor(self) -> int:
        """The offset of the first thing that must stay below a new doc."""
        start = self.span.start
        for comment in self.attached:
            text = self.bytes_of(comment)
            if self.pragma.match(text):
                start = comment.start_byte
            elif text.startswith(b"/**"):
                break
        return start

    @property
    def slot(self) -> Slot:
        """The line above; a definition that shares its line moves to one of its own."""
        source, anchor = self.file.source, self.anchor
        indent = source.indent_at(anchor)
        if source.starts_line(anchor):
            return Slot(Span(anchor, anchor), indent, "", source.newline + indent)
        container = self.outer.parent
        if container and container.parent and container.start_byte >= source.line_start(anchor):
            indent += self.file.indent_step
        gap = source.newline + indent
        return Slot(Span(source.skip_space_back(anchor), anchor), indent, gap, gap)
