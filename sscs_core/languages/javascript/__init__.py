"""JavaScript. The code here also knows TypeScript's node types."""

import re
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from sscs_core.languages.base import Definition, Language, Shapes, SourceFile
from sscs_core.languages.calls import Calls, Project
from sscs_core.languages.javascript.binding import WRAPPERS, bind
from sscs_core.languages.javascript.definition import ScriptDefinition
from sscs_core.syntax.limits import vet_size
from sscs_core.syntax.repair import Layout
from sscs_core.syntax.source import Grammar

LAYOUT = Layout(
    header=re.compile(
        rb"^[ \t]*(?:(?:export|default|async|static|public|private|protected|get|set) +)*"
        rb"(?:function[ *]+[\w$]+|(?:const|let|var) +[\w$]+(?= *= *(?:async|function|\())"
        rb"|(?!(?:if|for|while|switch|catch|function)\b)[*#]?[\w$]+(?=\())",
        re.MULTILINE,
    ),
    stubs=((b"(", b"){}"), (b"=()=>{", b"}")),
    frames=(b"%s", b"class A {\n%s\n}", b"({\n%s\n})"),
    unknown=(
        (rb"\bexport +type +\*", rb"type"),
        (rb"[<,]\s*(?:in +out|in|out) +[A-Z]", rb"in|out"),
        (rb"\bfor *(?:await *)?\((?:await +)?using +\w+ +of\b", rb"(?<=\()(?:await +)?using"),
        (rb"\bstatic +accessor +[\w#]", rb"accessor"),
    ),
)


@cache
def _grammar() -> Grammar:
    import tree_sitter_javascript

    return Grammar(tree_sitter.Language(tree_sitter_javascript.language()), vet_size, LAYOUT)


class JavaScript(Language):
    """JavaScript and JSX."""

    name = "javascript"
    suffixes: tuple[str, ...] = (".js", ".jsx", ".mjs", ".cjs")
    styles: tuple[str, ...] = ("jsdoc",)
    wrappers = WRAPPERS
    snippet_frames = ("%s", "export default %s", "(class {\n%s\n})", "({\n%s\n})")
    test_names = ("*.test.*", "*.spec.*")
    shapes = Shapes(
        names=frozenset(
            {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
        ),
        strings=frozenset({"string", "template_string", "regex", "template_literal_type"}),
        skipped=frozenset({"comment", "html_comment", "decorator"}),
        blocks=frozenset(
            {"statement_block", "class_body", "switch_body", "interface_body", "enum_body"}
        ),
        parameter_lists=frozenset({"formal_parameters"}),
        assignments={
            "variable_declarator": ("name", "value"),
            "assignment_expression": ("left", "right"),
            "augmented_assignment_expression": ("left", "right"),
            "for_in_statement": ("left", "right"),
        },
        member_fields=frozenset({"property"}),
    )

    def grammar(self, suffix: str) -> Grammar:
        """Load the grammar."""
        return _grammar()

    def define(self, file: SourceFile, node: Node) -> Definition | None:
        """Make the definition for a function or type that has a name or is bound to one."""
        binding = bind(file, node) if node.is_named else None
        return ScriptDefinition(file, node, binding) if binding else None

    def calls(self, project: Project) -> Calls:
        """Make a resolver for one call."""
        from sscs_core.languages.javascript.calls import ScriptCalls

        return ScriptCalls(project)

    def library_sources(self, root: Path) -> list[Path]:
        """List the project's installed packages."""
        return [root / "node_modules"]
