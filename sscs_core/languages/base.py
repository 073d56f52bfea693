"""What every language provides."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, ClassVar

from tree_sitter import Node, QueryCursor

from sscs_core.languages.queries import compiled, widened
from sscs_core.languages.sameness import same_code
from sscs_core.records import Edit, Facts, Kind, Span
from sscs_core.syntax.nodes import path_to
from sscs_core.syntax.source import Grammar, Source
from sscs_core.syntax.spelling import on_one_line

if TYPE_CHECKING:
    from sscs_core.languages.calls import Calls, Project

_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "testdata"})


@dataclass(frozen=True)
class Shapes:
    """The node types that the featurizer must tell apart in one language."""

    names: frozenset[str]  # leaves that can name a variable
    strings: frozenset[str]  # literals taken whole, as one leaf
    skipped: frozenset[str]  # comments and the like
    blocks: frozenset[str]  # nodes whose children are statements or members
    parameter_lists: frozenset[str]  # the names under these are definitions
    assignments: Mapping[str, tuple[str, str]]  # type -> the target's and the value's field
    member_fields: frozenset[str]  # fields that hold the "b" of "a.b", which is no variable


@dataclass(frozen=True)
class Slot:
    """Where a new doc comment goes.

    The bytes of `span` are replaced by `before`, the comment with `indent` ahead of every
    line but its first, and `after`. Both hold the file's own line ends.
    """

    span: Span
    indent: str
    before: str
    after: str


class Definition(ABC):
    """A function or type in one version of a file. Costly parts are computed on first use."""

    def __init__(
        self, file: SourceFile, node: Node, outer: Node, name_node: Node, name: str = ""
    ) -> None:
        self.file = file
        self.node = node  # what the featurizer walks: signature and body, without decorators
        self.outer = outer  # the whole statement: with decorators, `export`, `const f =`
        self.name_node = name_node
        self.name = name or file.source.text(name_node)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name} on line {self.line}>"

    @property
    def line(self) -> int:
        """The line of the name, counted from 1."""
        return self.name_node.start_point.row + 1

    @property
    def span(self) -> Span:
        """The whole definition with its decorators, but not a comment above it."""
        return Span(*self.outer.byte_range)

    @cached_property
    def ancestors(self) -> list[Node]:
        """The nodes around `node`, nearest first."""
        return path_to(self.file.source.root, self.node)[::-1]

    @cached_property
    def parent(self) -> Definition | None:
        """The nearest definition around this one."""
        around = (d for d in reversed(self.file.definitions(self.head)) if d.node in self.ancestors)
        return next(around, None)

    @property
    def head(self) -> Span:
        """The first byte of `node`, which only this definition and those around it cover."""
        return Span(self.node.start_byte, self.node.start_byte + 1)

    @cached_property
    def members(self) -> list[Definition]:
        """The definitions directly inside this one."""
        found: list[Definition] = []
        for each in self.file.definitions(self.span):
            is_inside = self.node.start_byte < each.node.start_byte < self.node.end_byte
            if is_inside and not (found and each.node.start_byte < found[-1].node.end_byte):
                found.append(each)
        return found

    @cached_property
    def documented_members(self) -> frozenset[str]:
        """The names of the members that have a doc."""
        return frozenset(member.name for member in self.members if member.doc)

    @property
    def constructors(self) -> list[Definition]:
        """A class's constructors."""
        return [member for member in self.members if member.kind == Kind.CONSTRUCTOR]

    @property
    def reads_arguments(self) -> bool:
        """Whether the body reads arguments that the signature does not list."""
        return False

    @property
    @abstractmethod
    def kind(self) -> Kind:
        """What is defined."""

    @property
    @abstractmethod
    def owner(self) -> str:
        """The name of the enclosing class or the receiver's type, or an empty string."""

    @property
    def decorators(self) -> tuple[str, ...]:
        """Dotted names of decorators or annotations, without `@` or arguments."""
        return ()

    @property
    def bases(self) -> tuple[str, ...]:
        """Dotted names of the types that a class extends, without type arguments."""
        return ()

    @property
    @abstractmethod
    def facts(self) -> Facts:
        """The parameters, results and exceptions."""

    @property
    @abstractmethod
    def doc(self) -> Span | None:
        """The existing doc comment, delimiters included."""

    @property
    @abstractmethod
    def slot(self) -> Slot:
        """Where a new doc comment goes."""

    @property
    def is_broken(self) -> bool:
        """Whether a syntax error makes the facts or the slot doubtful."""
        source, (start, end) = self.file.source, self.span
        if not source.root.has_error:
            return any(each.start < end and start < each.end for each in source.damaged)
        if self.outer.has_error or any(node.is_error for node in self.ancestors):
            return True
        after = self.outer.next_sibling
        if after and after.is_error and not source.breaks_between(end, after.start_byte):
            return True
        # What the parser skipped just ahead may be this definition's modifiers or decorators.
        before = self.outer.prev_sibling
        return (
            before is not None
            and before.is_error
            and (not source.breaks_between(before.end_byte, start) or "@" in source.text(before))
        )

    @property
    @abstractmethod
    def is_private(self) -> bool:
        """Whether the language or its custom hides the name from other code."""

    @property
    @abstractmethod
    def is_nested(self) -> bool:
        """Whether it is local to a function."""

    @property
    def is_overload_stub(self) -> bool:
        """Whether it is one signature of a function that is implemented further down."""
        return False

    @property
    def overloads(self) -> list[Definition]:
        """For a signature whose doc callers see: it and the others of the same function."""
        return []

    @property
    def is_override(self) -> bool:
        """Whether it replaces an inherited method, and so inherits its docs."""
        return False

    @property
    def is_stub(self) -> bool:
        """Whether it has no real body, so that its docs speak for the implementations."""
        return self.kind != Kind.CLASS and self.node.child_by_field_name("body") is None

    @property
    def doc_is_inert(self) -> bool:
        """Whether the language's compiler, like our parser, would see only a doc in the doc."""
        return True

    def spelled(self, node: Node | None) -> str | None:
        """Return a node's text on one line and without comments."""
        return self.file.spelled(node) if node else None


class Language(ABC):
    """One programming language."""

    name: str
    suffixes: tuple[str, ...]
    shapes: Shapes
    styles: tuple[str, ...]  # names of docstring styles, the default first
    summary_starts_with_name = False
    wrappers: ClassVar[frozenset[str]] = frozenset()  # nodes between `outer` and `node`
    snippet_frames: tuple[str, ...] = ("%s",)  # surroundings in which a bare function may parse
    first_indent = re.compile(rb"[{(][ \t]*[\r\n]+([ \t]+)[^\s*]")
    test_names: tuple[str, ...] = ()  # glob patterns for the names of test files

    @abstractmethod
    def grammar(self, suffix: str) -> Grammar:
        """Load the grammar for files with this lower-case suffix."""

    @abstractmethod
    def define(self, file: SourceFile, node: Node) -> Definition | None:
        """Make the definition for a node that `definitions.scm` captured, if it is one."""

    @abstractmethod
    def calls(self, project: Project) -> Calls:
        """Make a resolver for one call."""

    def is_doc(self, node: Node) -> bool:
        """Tell whether a statement is a docstring; comments are in `shapes.skipped`."""
        return False

    def is_prose(self, text: bytes) -> bool:
        """Tell whether a token inside a doc is only text, rather than an order to some tool."""
        return True

    def is_filler(self, text: bytes) -> bool:
        """Tell whether a token is padding that comes and goes with a doc."""
        return False

    def encoding(self, raw: bytes) -> str:
        """Name the codec of a file that has no byte order mark."""
        return "utf-8"

    def files_in_scope(self, path: Path) -> list[Path]:
        """List the other files whose names a file can use without importing them."""
        return []

    def library_sources(self, root: Path) -> list[Path]:
        """List folders or archives where this machine may keep documented code to learn from."""
        return []

    def is_test(self, path: PurePath) -> bool:
        """Tell whether a path, relative to the project's root, is that of a test."""
        name = PurePath(path.stem + path.suffix.lower())
        return not _TEST_FOLDERS.isdisjoint(path.parts[:-1]) or any(
            name.match(pattern) for pattern in self.test_names
        )

    def definitions(self, file: SourceFile, within: Span | None = None) -> list[Definition]:
        """Find the definitions, or those that overlap a span, outer before inner."""
        root = file.source.root
        if within:
            within = Span(within.start, max(within.end, within.start + 1))
        reach = within and widened(root, within, self.wrappers)
        nodes = file.captures("definitions", root, reach).get("definition", [])
        found = [made for node in nodes if (made := self.define(file, node))]
        if within:
            found = [d for d in found if d.span.start < within.end and within.start < d.span.end]
        return sorted(found, key=lambda d: (d.span.start, -d.span.end))

    def parse_snippet(self, code: str) -> Definition | None:
        """Parse one bare function, as data sets hold them; a clean parse is preferred."""
        doubtful = None
        suffix = self.suffixes[0]
        grammar = replace(self.grammar(suffix), layout=None)  # a broken body beats a stub
        for frame in self.snippet_frames:
            source = Source((frame % code).encode(errors="replace"), grammar)
            file = SourceFile(PurePath("snippet" + suffix), self, source)
            found = next((d for d in file.definitions() if d.kind != Kind.CLASS), None)
            if found and not source.root.has_error:
                return found
            doubtful = doubtful or found
        return doubtful


def toolchain_homes(variable: str, program: str) -> list[Path]:
    """List the folder that a variable names, and the one that holds `bin/program`."""
    import shutil

    named, found = os.environ.get(variable), shutil.which(program)
    return ([Path(named)] if named else []) + ([Path(found).resolve().parents[1]] if found else [])


@dataclass(frozen=True)
class SourceFile:
    """One version of a file in a known language.

    It keeps no definition that refers back to it. The garbage collector cannot see how large a
    tree is, and would leave those in a cycle to pile up.
    """

    path: PurePath
    language: Language
    source: Source

    def definitions(self, within: Span | None = None) -> list[Definition]:
        """Find the definitions, or those that overlap a span, outer before inner."""
        return self.language.definitions(self, within)

    @cached_property
    def classes(self) -> dict[str, list[Definition]]:
        """The file's types by name."""
        found: dict[str, list[Definition]] = {}
        for each in replace(self).definitions():  # a copy's, so that they do not refer back
            if each.kind == Kind.CLASS:
                found.setdefault(each.name, []).append(each)
        return found

    def definition_on(self, line: int) -> Definition | None:
        """Find the definition named on a line, else the innermost one that covers the line."""
        span = self.source.line_span(line)
        found = self.definitions(span) if span else []
        return next((d for d in found if d.line == line), found[-1] if found else None)

    @cached_property
    def indent_step(self) -> str:
        """One level of indentation, as the file's first block has it."""
        found = self.language.first_indent.search(self.source.data)
        return found.group(1).decode() if found else "    "

    def edited(self, edit: Edit) -> SourceFile:
        """Return the version after an edit."""
        return SourceFile(self.path, self.language, self.source.edited(edit))

    def captures(self, query: str, top: Node, within: Span | None = None) -> dict[str, list[Node]]:
        """Run one of the language's queries under a node. Captures come in no set order."""
        cursor = QueryCursor(compiled(type(self.language), self.source.grammar, query))
        if within:
            cursor.set_byte_range(*within)
        return cursor.captures(top)

    def spelled(self, node: Node) -> str:
        """Return a node's text on one line and without comments."""
        return on_one_line(self.source, node, self.language.shapes.strings)

    def same_code(self, other: SourceFile) -> bool:
        """Tell whether two versions differ only in their definitions' docs and in layout."""
        return same_code(self, other)
