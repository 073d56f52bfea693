"""How a function ends: what it returns, yields and lets escape.

A language's `exits.scm` captures `@return`, `@yield`, `@raise`, and as `@scope` whatever
starts another function or class, whose exits are not ours.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

from tree_sitter import Node

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.records import Kind, Span
from sscs_core.syntax.nodes import first_part, path_to


def own_captures(file: SourceFile, query: str, body: Node | None) -> dict[str, list[Node]]:
    """Run a query over a body, and keep in order what lies outside every `@scope` in it."""
    own: dict[str, list[Node]] = defaultdict(list)
    found = file.captures(query, body) if body else {}
    events = [(node, name) for name, nodes in found.items() for node in nodes]
    hidden_until = 0
    for node, name in sorted(events, key=lambda e: (e[0].start_byte, -e[0].end_byte)):
        if node.start_byte < hidden_until:
            continue
        if name == "scope":
            hidden_until = node.end_byte
        else:
            own[name].append(node)
    return own


def last_name(dotted: str) -> str:
    """Return the `c` of `a.b.c`."""
    return dotted.rpartition(".")[2]


def lineage(name: str, parents_of: Callable[[str], Iterable[str]]) -> list[str]:
    """List a type and its known ancestors by their bare names."""
    found = [last_name(name)]
    for each in found:
        found.extend(p for p in map(last_name, parents_of(each)) if p not in found)
    return found


class Raises(ABC):
    """Follows each raised exception outwards, to its handler or out of the function."""

    receivers: ClassVar[tuple[str, ...]]  # what may stand before the dot in a call to a member
    declarers: ClassVar[tuple[str, ...]] = ()  # the keywords that declare a free function

    def __init__(self, file: SourceFile, function: Node, is_helper: bool = False) -> None:
        self.file = file
        self.function = function
        self._is_helper = is_helper
        self.caught: dict[Node, set[str]] = defaultdict(set)  # what each handler took

    def escaping(self, statements: list[Node]) -> set[str]:
        """Name what gets out. The statements are in order, so a rethrow follows its throws."""
        escaped: set[str] = set()
        for statement in statements:
            path = [statement, *reversed(path_to(self.function, statement))]
            handlers = [h for inner, node in pairwise(path) for h in self.handlers(node, inner)]
            for name in list(self.raised(statement, path)):
                handler = next((h for h in handlers if self.catches(h, name)), None)
                (self.caught[handler] if handler else escaped).add(name)
        return escaped

    @cached_property
    def assignments(self) -> list[Node]:
        """The function's own captures of `assignments.scm`."""
        body = self.function.child_by_field_name("body")
        return own_captures(self.file, "assignments", body)["assignment"]

    def values_of(self, name: str, before: Node) -> list[Node]:
        """List the values assigned to a local variable ahead of a statement."""
        return [
            node.children[-1]
            for node in self.assignments
            if node.end_byte <= before.start_byte and self.file.spelled(node.children[0]) == name
        ]

    def made_by(self, called: str) -> set[str]:
        """Name the types that a helper in this file returns; its own helpers are not followed."""
        helpers = [] if self._is_helper else self._helpers(called)
        made = [type(self)(self.file, each.node, is_helper=True)._returned() for each in helpers]
        return made[0] if made and all(each == made[0] for each in made) else set()

    def _helpers(self, called: str) -> list[Definition]:
        file, (receiver, _, name) = self.file, called.rpartition(".")
        if receiver in self.receivers:
            start = self.function.start_byte
            around = [d for d in file.definitions(Span(start, start + 1)) if d.kind is Kind.CLASS]
            # The file's own list keeps each class's members from one function to the next.
            owners = file.classes.get(around[-1].name, []) if around else []
            members = (m for each in owners if each.node == around[-1].node for m in each.members)
            return [member for member in members if member.name == name]
        parameters = self.function.child_by_field_name("parameters")
        local = [parameters, *(node.children[0] for node in self.assignments)]
        if receiver or any(name in re.findall(r"[\w$]+", file.spelled(n)) for n in local if n):
            return []
        patterns = (rf"{keyword} {re.escape(name)}\b".encode() for keyword in self.declarers)
        heads = [head.span() for each in patterns for head in re.finditer(each, file.source.data)]
        found = file.definitions(Span(*heads[0])) if len(heads) == 1 else []
        return [each for each in found if each.name == name and not (each.owner or each.is_nested)]

    def _returned(self) -> set[str]:
        body = self.function.child_by_field_name("body")
        statements = own_captures(self.file, "exits", body)["return"]
        if body and not body.type.endswith("block"):  # an arrow, which ends with its value
            statements = [self.function]
        names = {name for s in statements if first_part(s) for name in self.raised(s, [s])}
        return {name for name in names if len(name) > 1}  # a lone letter is a type variable

    @abstractmethod
    def raised(self, statement: Node, path: list[Node]) -> Iterator[str]:
        """Name the types that a statement can raise; `path` leads from it up to the function."""

    @abstractmethod
    def handlers(self, node: Node, inner: Node) -> list[Node]:
        """List the handlers with which a node guards its child `inner`."""

    @abstractmethod
    def catches(self, handler: Node, name: str) -> bool:
        """Tell whether a handler is known to take this type."""
