"""A Go function, method or type."""

import re
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from sscs_core.languages.base import Slot
from sscs_core.languages.comments import DocumentedAbove
from sscs_core.records import Facts, Kind, Param, Span
from sscs_core.syntax.nodes import first_part, parts


class GoDefinition(DocumentedAbove):
    """A declaration, a type in a group, or a method of an interface."""

    pragma = re.compile(
        rb"//(?:line |extern |export |sys(?:nb)?\s|[a-z0-9]+:[a-z0-9]| ?nolint\b| ?\+[a-z]| ?sscs:"
        rb"| ?#nosec\b)"
    )

    @property
    def kind(self) -> Kind:
        """What is defined."""
        if self.node.type.startswith("type_"):
            return Kind.CLASS
        return Kind.METHOD if self.node.type.startswith("method_") else Kind.FUNCTION

    @cached_property
    def owner(self) -> str:
        """The name of the receiver's type, or of the interface."""
        if self.node.type == "method_elem":
            return self.spelled(self.ancestors[1].child_by_field_name("name")) or ""
        receiver = first_part(self.node.child_by_field_name("receiver"))
        spelled = self.spelled(receiver.child_by_field_name("type")) if receiver else None
        return (spelled or "").partition("[")[0].strip("*() ")

    @cached_property
    def facts(self) -> Facts:
        """The signature. A parameter with no name, or a blank one, cannot be spoken of."""
        result = self.node.child_by_field_name("result")
        returns = result is not None and (result.type != "parameter_list" or bool(parts(result)))
        return Facts(
            params=self._declared("parameters"),
            type_params=tuple(p.name for p in self._declared("type_parameters") if p.name),
            returns=returns,
            return_type=self.spelled(result) if returns else None,
        )

    def _declared(self, field: str) -> tuple[Param, ...]:
        return tuple(
            Param(
                name,
                self.spelled(group.child_by_field_name("type")),
                variadic="positional" if group.type.startswith("variadic") else "",
            )
            for group in parts(self.node.child_by_field_name(field))
            for node in group.children_by_field_name("name")
            if node.is_named and (name := self.spelled(node)) != "_"
        )

    @cached_property
    def attached(self) -> list[Node]:
        """The comments just above; to Go, one on the declaration's own line cuts them all off."""
        return super().attached if self.file.source.starts_line(self.span.start) else []

    def _is_text(self, comment: Node) -> bool:
        text = self.bytes_of(comment)
        return bool(text.strip(b"/ \t\r")) and not self.pragma.match(text)

    @cached_property
    def doc(self) -> Span | None:
        """The comment lines just above, without the directives at either end."""
        lines = [comment for comment in self.attached if self._is_text(comment)]
        if not lines:
            return None
        # The grammar counts the "\r" of a line ending as part of a comment.
        end = lines[0].end_byte - self.bytes_of(lines[0]).endswith(b"\r")
        return Span(lines[-1].start_byte, end)

    @property
    def anchor(self) -> int:
        """The offset of the first directive, or else of the declaration."""
        return self.attached[-1].start_byte if self.attached else self.span.start

    @property
    def slot(self) -> Slot:
        """The line above, set off from its neighbours as gofmt would."""
        slot, source = super().slot, self.file.source
        if self.attached and self.bytes_of(self.attached[-1]).rstrip() != b"//":
            slot = replace(slot, after=f"{slot.after}//{slot.after}")
        previous = source.skip_space_back(self.anchor)
        is_top_level = self.outer.parent == source.root
        if is_top_level and previous and source.breaks_between(previous, self.anchor) < 2:
            slot = replace(slot, before=source.newline + slot.before)
        return slot

    @property
    def is_private(self) -> bool:
        """Whether the name is not exported."""
        return not self.name[:1].isupper()

    @property
    def is_nested(self) -> bool:
        """Whether it is local to a function, or is a method of a one-line interface."""
        if self.node.type == "method_elem" and not self.file.source.starts_line(self.span.start):
            return True
        return any(node.type == "block" for node in self.ancestors)
