"""A Python function or class, and the place of its docstring."""

import re
from functools import cached_property

from tree_sitter import Node

from sscs_core.languages.base import Definition, Slot
from sscs_core.languages.exits import last_name, lineage
from sscs_core.languages.python.facts import class_facts, function_facts
from sscs_core.records import Facts, Kind, Span
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

_SCOPES = ("function_definition", "class_definition")
_TEXT_STRING = re.compile(rb"""[rRuU]?["']""")
_TYPE_COMMENT = re.compile(rb"\s*#\s*type:\s*\([^\r\n]*")
_BLANK_LINE_NEXT = re.compile(rb"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")
_JOINED_LINES = re.compile(rb"(?:[ \t\f]*\\(?:\r\n|\r|\n))+")
_STUB = re.compile(r"pass$|\.\.\.$|raise\b|return NotImplemented$")


def docstring_in(statement: Node | None) -> Node | None:
    """Return the text literal that is a statement's whole content, if there is one."""
    if statement is None or statement.type != "expression_statement" or statement.child_count != 1:
        return None
    value = unwrapped(statement.children[0])
    pieces = parts(value) if value.type == "concatenated_string" else [value]
    plain = all(
        p.type == "string" and _TEXT_STRING.match(p.children[0].text or b"") for p in pieces
    )
    return value if plain else None


class PythonDefinition(Definition):
    """A `def` or a `class`."""

    @cached_property
    def _scopes(self) -> list[Node]:
        return [node for node in self.ancestors if node.type in _SCOPES]

    @cached_property
    def _first_statement(self) -> Node | None:
        return first_part(self.node.child_by_field_name("body"))

    @cached_property
    def kind(self) -> Kind:
        """What is defined."""
        if self.node.type == "class_definition":
            return Kind.CLASS
        if not self.owner:
            return Kind.FUNCTION
        return Kind.CONSTRUCTOR if self.name == "__init__" else Kind.METHOD

    @cached_property
    def owner(self) -> str:
        """The name of the class whose body holds the definition."""
        if self._scopes and self._scopes[0].type == "class_definition":
            return self.spelled(self._scopes[0].child_by_field_name("name")) or ""
        return ""

    @cached_property
    def decorators(self) -> tuple[str, ...]:
        """Dotted names of the decorators."""
        values = [first_part(node) for node in self.outer.children if node.type == "decorator"]
        return tuple(self.file.spelled(value).partition("(")[0] for value in values if value)

    @cached_property
    def bases(self) -> tuple[str, ...]:
        """Dotted names of a class's bases."""
        listed = parts(self.node.child_by_field_name("superclasses"))
        named = (b for b in listed if b.type in ("identifier", "attribute", "subscript"))
        return tuple(self.file.spelled(base).partition("[")[0] for base in named)

    @property
    def constructors(self) -> list[Definition]:
        """A class's `__init__` and `__new__`."""
        return [member for member in self.members if member.name in ("__init__", "__new__")]

    @cached_property
    def facts(self) -> Facts:
        """The parameters, results and exceptions."""
        return class_facts(self) if self.kind == Kind.CLASS else function_facts(self)

    @cached_property
    def doc(self) -> Span | None:
        """The docstring, with its prefix and quotes."""
        literal = docstring_in(self._first_statement)
        return Span(*literal.byte_range) if literal else None

    @property
    def slot(self) -> Slot:
        """The line after the header; a body on the header's line moves down."""
        source, first = self.file.source, self._first_statement
        colon = self._header_end
        blank = source.newline if self.kind == Kind.CLASS else ""
        if first and self._is_inline(first):
            indent = self._deeper()
            gap = source.newline + indent
            return Slot(Span(colon, first.start_byte), indent, gap, blank + gap)
        indent = source.indent_at(first.start_byte) if first else self._deeper()
        joined = _JOINED_LINES.match(source.data, colon)
        end = source.line_end(joined.end() if joined else colon)
        # Type checkers read a signature comment only ahead of the docstring.
        if signature := _TYPE_COMMENT.match(source.data, end):
            end = signature.end()
        after = "" if _BLANK_LINE_NEXT.match(source.data, end) else blank
        return Slot(Span(end, end), indent, source.newline + indent, after)

    @property
    def _header_end(self) -> int:
        return (child_of_type(self.node, ":") or self.node).end_byte

    def _is_inline(self, first: Node) -> bool:
        gap = self.file.source.data[self._header_end : first.start_byte]
        return not re.sub(rb"\\(?:\r\n|\r|\n)", b"", gap).strip(b" \t\f")

    def _deeper(self) -> str:
        source = self.file.source
        own = source.indent_at(self.node.start_byte)
        around = source.indent_at(self._scopes[0].start_byte) if self._scopes else own
        if len(own) > len(around) and self.outer.parent == self._scopes[0].children[-1]:
            return own + own[len(around) :]
        return own + self.file.indent_step

    @property
    def is_broken(self) -> bool:
        """Whether it holds a syntax error; the grammar takes a missing body for none."""
        return self._first_statement is None or super().is_broken

    @property
    def is_private(self) -> bool:
        """Whether its name, or that of a class around it, starts with an underscore."""
        names = [self.name, *(self.spelled(s.child_by_field_name("name")) for s in self._scopes)]
        return any(n and n.startswith("_") and not n.endswith("__") for n in names)

    @property
    def is_nested(self) -> bool:
        """Whether it is local to a function."""
        return any(scope.type == "function_definition" for scope in self._scopes)

    @property
    def is_overload_stub(self) -> bool:
        """Whether it is marked `@overload`."""
        return "overload" in map(last_name, self.decorators)

    @property
    def is_override(self) -> bool:
        """Whether it is marked `@override`, or a base class in this file documents the method."""
        if not {"override", "overrides"}.isdisjoint(map(last_name, self.decorators)):
            return True
        if self.kind != Kind.METHOD or not self._scopes[0].child_by_field_name("superclasses"):
            return False
        classes = self.file.classes
        family = lineage(
            self.owner,
            lambda name: (b for c in classes.get(name, ()) for b in c.bases if "." not in b),
        )
        ancestors = (each for name in family[1:] for each in classes.get(name, ()))
        return any(self.name in each.documented_members for each in ancestors)

    @property
    def is_stub(self) -> bool:
        """Whether it is abstract, or its body only passes or raises."""
        if self.kind == Kind.CLASS:
            return False
        body = parts(self.node.child_by_field_name("body"))[bool(self.doc) :]
        return any(last_name(name).startswith("abstract") for name in self.decorators) or all(
            _STUB.match(self.file.source.text(statement)) for statement in body
        )

    @property
    def doc_is_inert(self) -> bool:
        """Whether Python accepts the docstring's escapes and its indentation."""
        source, first = self.file.source, self._first_statement
        if first is None or not _decodes(source.text(first)):
            return False
        body = parts(self.node.child_by_field_name("body"))
        lines = {source.indent_at(s.start_byte) for s in body if source.starts_line(s.start_byte)}
        if self._is_inline(first):
            return not any(source.starts_line(each.start_byte) for each in body[1:])
        # Python wants a block to be deeper whether a tab is one column or eight.
        own = source.indent_at(self.node.start_byte)
        return len(lines) == 1 and all(
            len(line.expandtabs(tab)) > len(own.expandtabs(tab)) for line in lines for tab in (1, 8)
        )


def _decodes(literal: str) -> bool:
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return isinstance(ast.literal_eval(literal), str)
    except (SyntaxError, ValueError):
        return False
