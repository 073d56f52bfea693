"""Python."""

import io
import os
import re
import textwrap
import tokenize
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from sscs_core.languages.base import Definition, Language, Shapes, SourceFile
from sscs_core.languages.calls import Calls, Project
from sscs_core.languages.python.definition import PythonDefinition, docstring_in
from sscs_core.records import Span, SscsError
from sscs_core.syntax.limits import vet_size
from sscs_core.syntax.nodes import first_part
from sscs_core.syntax.repair import Layout
from sscs_core.syntax.source import Grammar

MAX_INDENTS = 100  # Python's own limit

_INDENTATION = re.compile(rb"[\n\r\f]((?:[ \t]|\\\r?\n){32,})")
_JOINED_INDENTATION = re.compile(rb"\\\r?\n")
_LAYOUT = Layout(
    header=re.compile(rb"^[ \t]*(?:async +)?def +[\w\x80-\xff]+", re.MULTILINE),
    stubs=((b"(", b"):0"),),
    fences=((b'"""', b'"""'), (b"'''", b"'''")),
    unknown=((rb"\b(?:def|class) +\w+\[.*?\](?=[(:])", rb"=(?:[^,\[\]]|\[[^\]]*\])+"),),
)


def _vet(data: bytes, new: Span) -> None:
    """Refuse indentation that could overflow the scanner's state, which kills the process.

    That takes 383 levels or more, each wider than the last, so only widths from 256 are counted.
    The scanner takes a tab for 8 columns, and goes on counting after a backslash.
    """
    vet_size(data, new)
    lines = data[max(new.start - 3, 0) : new.end + 2]
    if b" " * 256 in lines.replace(b"\t", b" " * 8) or _JOINED_INDENTATION.search(lines):
        widths = {run.count(b" ") + 8 * run.count(b"\t") for run in _INDENTATION.findall(data)}
        if sum(width >= 256 for width in widths) > MAX_INDENTS:
            raise SscsError(f"the indentation is deeper than the limit of {MAX_INDENTS} levels")


@cache
def _grammar() -> Grammar:
    import tree_sitter_python

    return Grammar(tree_sitter.Language(tree_sitter_python.language()), _vet, _LAYOUT)


class Python(Language):
    """Python 3, with its stub files."""

    name = "python"
    suffixes = (".py", ".pyi", ".pyw")
    styles = ("google", "numpy", "sphinx")
    wrappers = frozenset({"decorated_definition"})
    first_indent = re.compile(
        rb"(?:^|[\r\n])(?:class|def|async|if|for|try|with|\))[^\r\n]*:[ \t]*[\r\n]+([ \t]+)\S"
    )
    test_names = ("test_*", "*_test.py", "tests.py", "conftest.py")
    shapes = Shapes(
        names=frozenset({"identifier"}),
        strings=frozenset({"string"}),
        skipped=frozenset({"comment", "line_continuation"}),
        blocks=frozenset({"block"}),
        parameter_lists=frozenset({"parameters", "lambda_parameters"}),
        assignments={
            "assignment": ("left", "right"),
            "augmented_assignment": ("left", "right"),
            "named_expression": ("name", "value"),
            "for_statement": ("left", "right"),
            "for_in_clause": ("left", "right"),
        },
        member_fields=frozenset({"attribute"}),
    )

    def grammar(self, suffix: str) -> Grammar:
        """Load the grammar."""
        return _grammar()

    def define(self, file: SourceFile, node: Node) -> Definition | None:
        """Make the definition for a `def` or a `class`."""
        name, parent = node.child_by_field_name("name"), node.parent
        outer = parent if parent and parent.type == "decorated_definition" else node
        return PythonDefinition(file, node, outer, name) if name else None

    def is_doc(self, node: Node) -> bool:
        """Tell whether a statement is the docstring of a function or class."""
        if docstring_in(node) is None or (block := node.parent) is None:
            return False
        holder = block.parent
        return (
            holder is not None
            and holder.type in ("function_definition", "class_definition")
            and first_part(block) == node
        )

    def is_filler(self, text: bytes) -> bool:
        """Tell whether a token is a backslash, which goes when a one-line body moves down."""
        return text.startswith(b"\\")

    def encoding(self, raw: bytes) -> str:
        """Name the codec that the file's coding line declares, else UTF-8."""
        lines = io.BytesIO(
            b"\n".join(raw[:2000].splitlines()[:2]).decode("ascii", "ignore").encode()
        )
        try:
            return tokenize.detect_encoding(lines.readline)[0]
        except SyntaxError as error:
            raise SscsError(f"bad coding line: {error}") from None

    def parse_snippet(self, code: str) -> Definition | None:
        """Parse one bare function, which may keep the indentation it had in its class."""
        return super().parse_snippet(textwrap.dedent(code))

    def calls(self, project: Project) -> Calls:
        """Make a resolver for one call."""
        from sscs_core.languages.python.calls import PythonCalls

        return PythonCalls(project)

    def library_sources(self, root: Path) -> list[Path]:
        """List Python's standard library."""
        return [Path(os.__file__).parent]
