"""Go."""

import re
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from sscs_core.languages.base import Definition, Language, Shapes, SourceFile, toolchain_homes
from sscs_core.languages.calls import Calls, Project
from sscs_core.languages.go.definition import GoDefinition
from sscs_core.syntax.limits import vet_size
from sscs_core.syntax.nodes import child_of_type, first_part
from sscs_core.syntax.repair import Layout
from sscs_core.syntax.source import Grammar

_LAYOUT = Layout(re.compile(rb"^func +(?:\([^()\n]*\) *)?[\w\x80-\xff]+", re.MULTILINE))


@cache
def _grammar() -> Grammar:
    import tree_sitter_go

    return Grammar(tree_sitter.Language(tree_sitter_go.language()), vet_size, _LAYOUT)


class Go(Language):
    """Go, with generics."""

    name = "go"
    suffixes = (".go",)
    styles = ("go",)
    summary_starts_with_name = True
    wrappers = frozenset({"type_declaration", "var_declaration"})
    snippet_frames = ("%s\n",)
    test_names = ("*_test.go",)
    shapes = Shapes(
        names=frozenset({"identifier"}),
        strings=frozenset({"interpreted_string_literal", "raw_string_literal", "rune_literal"}),
        skipped=frozenset({"comment"}),
        blocks=frozenset({"statement_list", "field_declaration_list", "interface_type"}),
        parameter_lists=frozenset({"parameter_list"}),
        assignments={
            "short_var_declaration": ("left", "right"),
            "assignment_statement": ("left", "right"),
            "range_clause": ("left", "right"),
            "var_spec": ("name", "value"),
            "const_spec": ("name", "value"),
        },
        member_fields=frozenset({"field"}),
    )

    def grammar(self, suffix: str) -> Grammar:
        """Load the grammar."""
        return _grammar()

    def define(self, file: SourceFile, node: Node) -> Definition | None:
        """Make the definition for a function, method or type."""
        name, parent = node.child_by_field_name("name"), node.parent
        if name is None or parent is None:
            return None
        if node.type == "method_elem" and (parent.parent or parent).type != "type_spec":
            return None
        outer = parent if parent.type in self.wrappers and not child_of_type(parent, "(") else node
        if node.type == "var_spec":
            node = first_part(node.child_by_field_name("value")) or node
        return GoDefinition(file, node, outer, name)

    def is_prose(self, text: bytes) -> bool:
        """Tell whether a line of a doc comment is anything but a directive."""
        return not GoDefinition.pragma.match(text)

    def is_filler(self, text: bytes) -> bool:
        """Tell whether a comment is the empty line that parts a doc from its directives."""
        return text.rstrip() == b"//"

    def calls(self, project: Project) -> Calls:
        """Make a resolver for one call."""
        from sscs_core.languages.go.calls import GoCalls

        return GoCalls(project)

    def files_in_scope(self, path: Path) -> list[Path]:
        """List the rest of the package."""
        others = (each for each in path.parent.iterdir() if each.name != path.name)
        return [each for each in others if each.suffix.lower() in self.suffixes and each.is_file()]

    def library_sources(self, root: Path) -> list[Path]:
        """List Go's standard library."""
        return [home / "src" for home in toolchain_homes("GOROOT", "go")]
