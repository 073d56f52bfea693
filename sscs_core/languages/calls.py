"""Follows a called name to its definition. Wherever there is doubt, the answer is None."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol, TypeVar

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.records import Span
from sscs_core.syntax.nodes import path_to

MAX_HOPS = 24  # imports and base classes followed for one call, which may form a cycle

T = TypeVar("T")


class Project(Protocol):
    """The files that an import can reach."""

    def folders_above(self, file: SourceFile) -> list[Path]:
        """List a file's folder and its parents up to the project's root."""

    def data(self, path: Path) -> bytes:
        """Read a file of the project; anything else is empty."""

    def file(self, path: Path) -> SourceFile | None:
        """Parse a file of the project."""


def only(found: Iterable[T | None]) -> T | None:
    """Return the single item that is not None, if there is exactly one."""
    items = [item for item in found if item is not None]
    return items[0] if len(items) == 1 else None


def is_field(parent: Node, field: str, child: Node) -> bool:
    """Tell whether a child hangs from its parent by this field."""
    return child in parent.children_by_field_name(field)


def around(file: SourceFile, node: Node) -> list[Node]:
    """List a node and its ancestors, nearest first."""
    return [node, *reversed(path_to(file.source.root, node))]


def defined_by(file: SourceFile, name: Node | None) -> Definition | None:
    """Find the definition that a node is the name of."""
    found = file.definitions(Span(*name.byte_range)) if name else []
    return only(each for each in found if each.name_node == name)


def mentions(file: SourceFile, name: str) -> Iterator[Node]:
    """Yield every identifier that is spelled like this."""
    for found in re.finditer(re.escape(name.encode()), file.source.data):
        node = file.source.root.named_descendant_for_byte_range(*found.span())
        if node and node.byte_range == found.span() and "identifier" in node.type:
            yield node


class Calls(ABC):
    """One language's rules for scopes and imports, applied to one call."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._hops = 0

    @abstractmethod
    def callee(self, file: SourceFile, name: Node) -> Definition | None:
        """Find what an identifier calls, if it is the called name of a call."""

    @abstractmethod
    def scope_of(self, path: list[Node]) -> Node | None:
        """Return the scope in which the identifier `path[0]` is bound; None if it is only used."""

    def sees(self, use: list[Node], scope: Node) -> bool:
        """Tell whether code at the start of a path sees the names of a scope."""
        return scope in use

    def binders(self, file: SourceFile, name: str, use: Node) -> list[Node]:
        """List what binds a name in the nearest scope, seen from `use`, that binds it at all."""
        path = around(file, use)
        bound = [
            (path.index(scope), node)
            for node in mentions(file, name)
            if (scope := self.scope_of(around(file, node))) and self.sees(path, scope)
        ]
        nearest = min((depth for depth, _ in bound), default=0)
        return [node for depth, node in bound if depth == nearest]

    def hop(self) -> bool:
        """Count one step into another file or class, and tell whether it is allowed."""
        self._hops += 1
        return self._hops <= MAX_HOPS
