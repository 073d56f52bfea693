"""A Java method, constructor or type."""

import re
from functools import cached_property
from itertools import takewhile

from tree_sitter import Node

from sscs_core.languages.comments import DocumentedAbove
from sscs_core.languages.exits import last_name, own_captures
from sscs_core.languages.java.raises import JavaRaises, type_name
from sscs_core.records import Facts, Kind, Param, Span
from sscs_core.syntax.nodes import child_of_type, parts

TYPES = frozenset(
    {
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "annotation_type_declaration",
    }
)
_LOCAL = frozenset({"block", "constructor_body", "object_creation_expression"})
_MARKDOWN = re.compile(rb"///(?!/)")
_ANNOTATIONS = ("annotation", "marker_annotation")
# The compiler expands these before it looks for the comment's end: a malformed one is an
# error, and an escaped star or slash could close the comment.
_LIVE_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\u+(?:002[aAfF]|(?!u|[0-9a-fA-F]{4}))")


class JavaDefinition(DocumentedAbove):
    """A member or a type."""

    pragma = re.compile(
        rb"(?://|/\*)\s*(?:noinspection|spotless:|prettier-ignore|nosemgrep|SUPPRESS CHECKSTYLE"
        rb"|CHECKSTYLE[. :](?:IGNORE|SUPPRESS)|codeql\[|sscs:)"
    )

    @property
    def kind(self) -> Kind:
        """What is defined."""
        if self.node.type in TYPES:
            return Kind.CLASS
        return Kind.CONSTRUCTOR if "constructor" in self.node.type else Kind.METHOD

    @cached_property
    def owner(self) -> str:
        """The name of the enclosing type; for an anonymous class, the type it extends."""
        for node in self.ancestors:
            if node.type in TYPES:
                return self.spelled(node.child_by_field_name("name")) or ""
            if node.type == "object_creation_expression":
                return last_name(type_name(self.file, node.child_by_field_name("type")))
        return ""

    @cached_property
    def decorators(self) -> tuple[str, ...]:
        """Dotted names of the annotations."""
        modifiers = parts(child_of_type(self.node, "modifiers"))
        names = (m.child_by_field_name("name") for m in modifiers if m.type in _ANNOTATIONS)
        return tuple(self.file.spelled(name) for name in names if name)

    @property
    def bases(self) -> tuple[str, ...]:
        """The superclass, then the interfaces."""
        listed = parts(self.node.child_by_field_name("superclass"))
        interfaces = child_of_type(self.node, "super_interfaces", "extends_interfaces")
        listed += parts(child_of_type(interfaces, "type_list"))
        return tuple(type_name(self.file, base) for base in listed)

    @cached_property
    def facts(self) -> Facts:
        """The parameters, results and exceptions."""
        node = self.node
        header = node
        if node.type == "compact_constructor_declaration":
            header = next((a for a in self.ancestors if a.type == "record_declaration"), node)
        listed = parts(header.child_by_field_name("parameters"))
        params = tuple(param for each in listed if (param := self._param(each)))
        variables = parts(node.child_by_field_name("type_parameters"))
        names = (self.spelled(child_of_type(each, "type_identifier")) for each in variables)
        type_params = tuple(filter(None, names))
        if self.kind == Kind.CLASS:
            return Facts(params, type_params)
        result = self._type(node.child_by_field_name("type"), node)
        thrown = own_captures(self.file, "exits", node.child_by_field_name("body"))["raise"]
        raises = JavaRaises(self.file, node)
        return Facts(
            params,
            type_params,
            returns=result not in (None, "void"),
            return_type=result,
            raises=tuple(sorted(raises.with_declared(raises.escaping(thrown)))),
        )

    @cached_property
    def doc(self) -> Span | None:
        """The `/** */` comment above, or else a Markdown comment of `///` lines."""
        if found := self.doc_among(self.comments):
            return found
        lines = list(takewhile(lambda c: _MARKDOWN.match(self.bytes_of(c)), self.attached))
        if not lines:
            return None
        return Span(lines[-1].start_byte, self.file.source.line_end(lines[0].start_byte))

    def _param(self, node: Node) -> Param | None:
        if node.type == "spread_parameter":
            named = [p for p in parts(node) if p.type not in ("modifiers", *_ANNOTATIONS)]
            name = self.spelled(named[-1].child_by_field_name("name"))
            return Param(name, self.spelled(named[0]), variadic="positional")
        name = self.spelled(node.child_by_field_name("name"))
        if node.type != "formal_parameter" or name == "this":
            return None
        return Param(name, self._type(node.child_by_field_name("type"), node))

    def _type(self, base: Node | None, holder: Node) -> str | None:
        brackets = self.spelled(holder.child_by_field_name("dimensions")) or ""
        return self.file.spelled(base) + brackets if base else None

    @property
    def is_private(self) -> bool:
        """Whether it, or a type around it, is declared `private`."""
        holders = [self.node, *(node for node in self.ancestors if node.type in TYPES)]
        return any(child_of_type(child_of_type(h, "modifiers"), "private") for h in holders)

    @property
    def is_nested(self) -> bool:
        """Whether it is in a local or anonymous class."""
        return any(node.type in _LOCAL for node in self.ancestors)

    @property
    def is_override(self) -> bool:
        """Whether it is marked `@Override`."""
        return "Override" in map(last_name, self.decorators)

    @property
    def is_stub(self) -> bool:
        """Whether it has no body, or one that is empty or only throws."""
        body = parts(self.node.child_by_field_name("body"))
        return self.kind != Kind.CLASS and all(s.type == "throw_statement" for s in body)

    @property
    def doc_is_inert(self) -> bool:
        """Whether the comment is free of Unicode escapes that the compiler would act on."""
        return not (self.doc and _LIVE_ESCAPE.search(self.file.source.text(self.doc)))
