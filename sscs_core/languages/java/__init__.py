"""Java."""

import re
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from sscs_core.languages.base import Definition, Language, Shapes, SourceFile, toolchain_homes
from sscs_core.languages.calls import Calls, Project
from sscs_core.languages.java.definition import JavaDefinition
from sscs_core.syntax.limits import vet_size
from sscs_core.syntax.repair import Layout
from sscs_core.syntax.source import Grammar

_LAYOUT = Layout(
    header=re.compile(rb"^[ \t]*(?:[\w<>\[\],.?@]+ +)+[\w$\x80-\xff]+(?= *\()", re.MULTILINE),
    frames=(b"class A {\n%s\n}",),
    fences=((b"/*", b"*/"), (b'"""', b'"""')),
    unknown=(
        (rb"\bcase +final\b", rb"final"),
        (rb"\b(?:case|instanceof) +(?:\w+\.)+\w+\(", rb"\w+\."),
        (rb"@\w+ *\.\.\.", rb"@\w+"),
    ),
)


@cache
def _grammar() -> Grammar:
    import tree_sitter_java

    return Grammar(tree_sitter.Language(tree_sitter_java.language()), vet_size, _LAYOUT)


class Java(Language):
    """Java, with records."""

    name = "java"
    suffixes = (".java",)
    styles = ("javadoc",)
    snippet_frames = ("class Snippet {\n%s\n}",)
    test_names = ("*Test.java", "*Tests.java", "*TestCase.java")
    shapes = Shapes(
        names=frozenset({"identifier"}),
        strings=frozenset({"string_literal", "character_literal"}),
        skipped=frozenset({"line_comment", "block_comment", "annotation", "marker_annotation"}),
        blocks=frozenset(
            {
                "block",
                "constructor_body",
                "class_body",
                "interface_body",
                "enum_body",
                "enum_body_declarations",
                "annotation_type_body",
                "switch_block",
                "switch_block_statement_group",
            }
        ),
        parameter_lists=frozenset(
            {"formal_parameters", "inferred_parameters", "catch_formal_parameter"}
        ),
        assignments={
            "assignment_expression": ("left", "right"),
            "variable_declarator": ("name", "value"),
            "enhanced_for_statement": ("name", "value"),
            "resource": ("name", "value"),
        },
        member_fields=frozenset({"field"}),
    )

    def grammar(self, suffix: str) -> Grammar:
        """Load the grammar."""
        return _grammar()

    def define(self, file: SourceFile, node: Node) -> Definition | None:
        """Make the definition for a method, constructor or type."""
        name = node.child_by_field_name("name")
        return JavaDefinition(file, node, node, name) if name else None

    def parse_snippet(self, code: str) -> Definition | None:
        """Parse one bare method or constructor, whose class is unknown."""
        found = super().parse_snippet(code)
        if isinstance(found, JavaDefinition):
            found.owner = ""
        return found

    def calls(self, project: Project) -> Calls:
        """Make a resolver for one call."""
        from sscs_core.languages.java.calls import JavaCalls

        return JavaCalls(project)

    def library_sources(self, root: Path) -> list[Path]:
        """List the JDK's sources."""
        return [home / "lib" / "src.zip" for home in toolchain_homes("JAVA_HOME", "java")]
