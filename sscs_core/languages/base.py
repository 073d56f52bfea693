"""What every language provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from tree_sitter import Node

from sscs_core.records import Edit, Facts, Kind, Span
from sscs_core.syntax.source import Grammar, Source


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

    file: SourceFile
    node: Node  # what the featurizer walks: signature and body, without decorators
    outer: Node  # the whole statement: with decorators, `export`, `const f =`
    name_node: Node
    name: str
    kind: Kind

    @property
    def line(self) -> int:
        """The line of the name, counted from 1."""
        return self.name_node.start_point.row + 1

    @property
    @abstractmethod
    def owner(self) -> str:
        """The name of the enclosing class or the receiver's type, or an empty string."""

    @property
    @abstractmethod
    def decorators(self) -> tuple[str, ...]:
        """Dotted names of decorators or annotations, without `@` or arguments."""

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
    @abstractmethod
    def is_broken(self) -> bool:
        """Whether a syntax error makes the facts or the slot doubtful."""


class Language(ABC):
    """One programming language."""

    name: str
    suffixes: tuple[str, ...]
    shapes: Shapes
    styles: tuple[str, ...]  # names of docstring styles, the default first
    summary_starts_with_name = False

    @abstractmethod
    def grammar(self, suffix: str) -> Grammar:
        """Load the grammar for files with this lower-case suffix."""

    @abstractmethod
    def definitions(self, file: SourceFile, within: Span | None = None) -> list[Definition]:
        """Find the definitions, or those that overlap a span, outer before inner."""

    @abstractmethod
    def is_doc(self, node: Node) -> bool:
        """Tell whether a statement is a docstring; comments are in `shapes.skipped`."""


@dataclass(frozen=True)
class SourceFile:
    """One version of a file in a known language."""

    path: PurePath
    language: Language
    source: Source

    def definitions(self, within: Span | None = None) -> list[Definition]:
        """Find the definitions, or those that overlap a span, outer before inner."""
        return self.language.definitions(self, within)

    def edited(self, edit: Edit) -> SourceFile:
        """Return the version after an edit."""
        return SourceFile(self.path, self.language, self.source.edited(edit))
