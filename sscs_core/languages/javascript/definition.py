"""A JavaScript or TypeScript function, member or type."""

import re
from functools import cached_property

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.comments import DocumentedAbove
from sscs_core.languages.javascript.binding import FIELDS, Binding
from sscs_core.languages.javascript.facts import function_facts, type_params
from sscs_core.records import Facts, Kind, Span
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
_TYPES = CLASSES | {"interface_declaration", "enum_declaration", "type_alias_declaration"}
FUNCTIONS = frozenset(
    {
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "arrow_function",
        "function_expression",
        "generator_function",
    }
)
_MEMBERS = FIELDS | {
    "method_definition",
    "method_signature",
    "abstract_method_signature",
    "property_signature",
    "pair",
}
_SIGNATURES = ("function_signature", "method_signature", "abstract_method_signature")
_PASSED = ("arguments", "formal_parameters", "type_arguments", "jsx_expression")
_ABOUT_ITSELF = re.compile(
    rb"(?:^|[\s*])@(?:typedef|callback|import|file|fileoverview|module|packageDocumentation)[\s*]"
)
_PROTOTYPE = re.compile(r"(?:[\w$]+\.)*?([\w$]+)(?:\.prototype)?")


class ScriptDefinition(DocumentedAbove):
    """A function, member or type, declared or bound to a name."""

    pragma = re.compile(
        rb"(?://|/\*\*?)\s*(?:(?:es|ox)lint-disable-next-line|tslint:disable-next-line"
        rb"|@ts-(?:ignore|expect-error)|(?:prettier|biome|deno-lint|deno-fmt|dprint)-ignore"
        rb"|(?:istanbul|[cv]8|node:coverage) ignore|\$Flow[A-Z]|[@#]__[A-Z_]+__|noinspection"
        rb"|nosemgrep|sscs:)"
    )

    def __init__(self, file: SourceFile, node: Node, binding: Binding) -> None:
        super().__init__(file, node, binding.outer, binding.name_node, binding.name)
        self.holder = binding.holder

    @cached_property
    def _decorators(self) -> list[Node]:
        # TypeScript's grammar puts a method's decorators beside it rather than in it.
        found: list[Node] = []
        before = self.outer.prev_named_sibling if self.outer.type in _MEMBERS else None
        while before and before.type in ("decorator", "comment"):
            found.insert(0, before)
            before = before.prev_named_sibling
        found += self.outer.children
        if self.holder != self.outer:
            found += self.holder.children
        return [node for node in found if node.type == "decorator"]

    @cached_property
    def span(self) -> Span:
        """The whole definition with its decorators, but not a comment above it."""
        start = min(node.start_byte for node in (self.outer, *self._decorators[:1]))
        rest = self.file.source.data[self.holder.end_byte : self.outer.end_byte]
        has_more_variables = bool(rest.strip(b"; \t\r\n"))
        return Span(start, (self.holder if has_more_variables else self.outer).end_byte)

    @cached_property
    def kind(self) -> Kind:
        """What is defined."""
        if self.node.type in _TYPES:
            return Kind.CLASS
        if self.name == "constructor" and self.ancestors[0].type == "class_body":
            return Kind.CONSTRUCTOR
        return Kind.METHOD if self.holder.type in _MEMBERS or self.owner else Kind.FUNCTION

    @cached_property
    def owner(self) -> str:
        """The name of the class, interface or object that it is a member of."""
        target = None
        if self.holder.type == "assignment_expression":
            left = self.holder.child_by_field_name("left")
            target = left.child_by_field_name("object") if left else None
        elif self.holder.type in _MEMBERS and (body := self.holder.parent):
            around = body.parent
            if around and around.type == "class" and not around.child_by_field_name("name"):
                around = around.parent
            if around and around.type not in FUNCTIONS:
                target = around.child_by_field_name("name") or around.child_by_field_name("left")
        found = _PROTOTYPE.fullmatch(self.spelled(target) or "")
        return (
            found.group(1) if found and found.group(1) not in ("exports", "module", "this") else ""
        )

    @property
    def decorators(self) -> tuple[str, ...]:
        """Dotted names of the decorators."""
        return tuple(re.split(r"[(<]", self.file.spelled(d))[0][1:] for d in self._decorators)

    @property
    def bases(self) -> tuple[str, ...]:
        """The class that a class extends."""
        base = first_part(child_of_type(self.node, "class_heritage"))
        if base and base.type.endswith("_clause"):
            base = base.child_by_field_name("value")
        return (self.file.spelled(base),) if base else ()

    @cached_property
    def facts(self) -> Facts:
        """The parameters, results and exceptions."""
        if self.kind == Kind.CLASS:
            return Facts(type_params=type_params(self, self.node))
        return function_facts(self)

    @property
    def reads_arguments(self) -> bool:
        """Whether the body mentions `arguments`."""
        return bool(re.search(rb"(?<![\w$.])arguments\b", self.bytes_of(self.node)))

    @cached_property
    def doc(self) -> Span | None:
        """The `/** */` comment above, or else one after the decorators or the `=`."""
        found = self.doc_among(self.comments)
        if found is None and self.node.start_byte > self.span.start:
            found = self.doc_among(self.comments_before(self.node.start_byte))
        if found is None and self._decorators:
            after = self._decorators[-1].next_sibling
            found = self.doc_among([after] if after else [])
        return found

    def stands_alone(self, comment: Node) -> bool:
        """Tell whether a `/** */` comment is about the file or declares a type of its own."""
        return (
            super().stands_alone(comment)
            or (self.is_detached(comment) and self.opens_file())
            or bool(_ABOUT_ITSELF.search(self.bytes_of(comment)))
        )

    @property
    def is_private(self) -> bool:
        """Whether it is `private`, or its name starts with `#` or an underscore."""
        access = self.spelled(child_of_type(self.holder, "accessibility_modifier"))
        return access == "private" or self.name.startswith(("#", "_"))

    @property
    def is_nested(self) -> bool:
        """Whether it is local to a function or a call, or is part of a one-line literal."""
        literal = self.holder.parent
        if literal and literal.type in ("object", "object_type"):
            outside = self.ancestors[self.ancestors.index(literal) :]
            around = next((n for n in outside if n.type in _PASSED or n.type in FUNCTIONS), literal)
            if around.type in _PASSED or not self.file.source.starts_line(self.span.start):
                return True
        return any(
            node.type in FUNCTIONS and not self._wraps_module(node, self.ancestors[index + 1 :])
            for index, node in enumerate(self.ancestors)
        )

    def _wraps_module(self, function: Node, around: list[Node]) -> bool:
        passed = ("parenthesized_expression", "arguments", "member_expression")
        call = next((node for node in around if node.type not in passed), None)
        callee = call.child_by_field_name("function") if call else None
        if callee is None:
            return False
        return (
            callee.start_byte <= function.start_byte < callee.end_byte
            or unwrapped(callee).type in FUNCTIONS
            or self.bytes_of(callee) == b"define"
        )

    @property
    def is_overload_stub(self) -> bool:
        """Whether it is a signature that an implementation of the same name follows."""
        if self.node.type not in _SIGNATURES:
            return False
        after: Node | None = self.outer
        while after and (after := after.next_named_sibling):
            if after.type in ("comment", "decorator"):
                continue
            if not self._has_our_name(after):
                return False
            if (after.child_by_field_name("declaration") or after).type in FUNCTIONS:
                return True
        return False

    @property
    def overloads(self) -> list[Definition]:
        """For a signature: it and those of the same name that stand in a row with it."""
        if self.node.type not in _SIGNATURES:
            return []
        ends = []
        for step in ("prev_named_sibling", "next_named_sibling"):
            end = node = self.outer
            while (node := getattr(node, step)) and (node.is_extra or self._has_our_name(node)):
                end = node
            ends.append(end)
        row = self.file.definitions(Span(ends[0].start_byte, ends[1].end_byte))
        return [each for each in row if each.node.type == self.node.type and each.name == self.name]

    def _has_our_name(self, statement: Node) -> bool:
        while inner := statement.child_by_field_name("declaration") or (
            statement.type == "ambient_declaration" and first_part(statement)
        ):
            statement = inner
        return self.spelled(statement.child_by_field_name("name")) == self.spelled(self.name_node)

    @property
    def is_override(self) -> bool:
        """Whether it is marked `override`."""
        return child_of_type(self.holder, "override_modifier") is not None

    @property
    def is_stub(self) -> bool:
        """Whether it has no body, or one that is empty or only throws."""
        body = self.node.child_by_field_name("body")
        return self.kind != Kind.CLASS and (
            body is None
            or (
                body.type == "statement_block"
                and all(s.type == "throw_statement" for s in parts(body))
            )
        )
