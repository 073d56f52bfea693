"""A definition's syntax tree as pre-order nodes, data-flow edges and lines."""

import hashlib
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from sscs_core.languages.base import Definition
from sscs_core.records import Code, Kind

MAX_NODES = 300  # the most that any preset reads
_MAX_LEAF = 60
_CACHED = 2048
_PUNCTUATION = frozenset([*"()[]{},;:.=@`", "=>", "->", ":=", "\\"])
_TYPE_ROLES = frozenset({"type", "return_type", "result", "type_parameters"})


@dataclass
class _Assignment:
    value_end: int
    targets: list[int] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)


class _Place(NamedTuple):
    """What a node inherits from its ancestors."""

    parent: int
    line: list[str]
    blocks: int = 0
    declares: bool = False
    side: list[int] | None = None  # the targets or sources of the assignment around it


class _Walk:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.language = definition.file.language
        self.shapes = self.language.shapes
        self.data = definition.file.source.data
        self.labels: list[str] = []
        self.roles: list[str] = []
        self.parents: list[int] = []
        self.lines: list[list[str]] = [[definition.name]]
        self.flows: list[tuple[int, int]] = []
        self.assignments: list[_Assignment] = []
        self.open: list[_Assignment] = []
        self.defined: dict[str, int] = {}

    def code(self) -> Code:
        definition = self.definition
        self.add(f"<{definition.node.type}>", f"{self.language.name} {definition.kind}", -1)
        self.add(definition.name, "own name", 0)
        for decorator in definition.decorators:
            self.add(decorator, "decorator", 0)
        root = definition.node
        stack = self.expand(root, self.children(root), "", _Place(0, self.lines[0]))
        while stack and len(self.labels) < MAX_NODES:
            stack += self.visit(*stack.pop())
        computed = [(t, s) for a in self.assignments for t in a.targets for s in a.sources]
        return Code(
            self.language.name,
            definition.kind,
            definition.name,
            definition.owner,
            tuple(self.labels),
            tuple(self.roles),
            tuple(self.parents),
            tuple(self.flows + computed),
            tuple(tuple(line) for line in self.lines if line),
        )

    def add(self, label: str, role: str, parent: int) -> int:
        self.labels.append(label)
        self.roles.append(role)
        self.parents.append(parent)
        return len(self.labels) - 1

    def children(self, node: Node) -> list[tuple[Node, str]]:
        skipped, name = self.shapes.skipped, self.definition.name_node
        return [
            (child, node.field_name_for_child(i) or "")
            for i, child in enumerate(node.children[: MAX_NODES * 2])
            if (kind := child.type) not in _PUNCTUATION and kind not in skipped and child != name
        ]

    def visit(self, node: Node, role: str, place: _Place) -> list[tuple[Node, str, _Place]]:
        kind = node.type
        if kind in self.shapes.blocks:
            return self.statements(node, role, place)
        if not node.child_count or kind in self.shapes.strings:
            self.leaf(node, role, place)
            return []
        children = self.children(node)
        # Chains, argument lists and the insides of a type say little that a role does not.
        if role in _TYPE_ROLES:
            children = [(child, "") for child, _ in children]
        elif len(children) != 1 and role != "arguments":
            place = place._replace(parent=self.add(f"<{kind}>", role, place.parent))
            role = ""
        return self.expand(node, children, role, place)

    def statements(self, block: Node, role: str, place: _Place) -> list[tuple[Node, str, _Place]]:
        if place.blocks and self.definition.kind is Kind.CLASS:
            return []  # a class is read in outline
        pending = []
        for child, _ in self.children(block):
            if not self.language.is_doc(child):
                pending.append((child, role, _Place(place.parent, [], place.blocks + 1)))
        return pending[::-1]

    def expand(
        self, node: Node, children: list[tuple[Node, str]], role: str, place: _Place
    ) -> list[tuple[Node, str, _Place]]:
        kind = node.type
        if kind in self.shapes.parameter_lists:
            place = place._replace(declares=True)
        sides: dict[str, _Place] = {}
        if fields := self.shapes.assignments.get(kind):
            value = node.child_by_field_name(fields[1])
            assignment = _Assignment((value or node).end_byte)
            self.assignments.append(assignment)
            self.open.append(assignment)
            sides[fields[0]] = place._replace(side=assignment.targets)
            sides[fields[1]] = place._replace(side=assignment.sources)
        return [(child, own or role, sides.get(own, place)) for child, own in reversed(children)]

    def leaf(self, node: Node, role: str, place: _Place) -> None:
        start, end = node.byte_range
        # Normalised first, so that a string's line ends and indentation do not count.
        text = b" ".join(self.data[start:end].split())[:_MAX_LEAF].decode(errors="ignore")
        if not text or (text in "<>" and not role.startswith("operator")):
            return
        if not place.line:
            self.lines.append(place.line)
        place.line.append(text)
        if not node.is_named and _says(self.labels[place.parent], text):
            return
        index = self.add(text, role, place.parent)
        if node.type in self.shapes.names:
            self.flow(index, start, role, place)

    def flow(self, index: int, offset: int, role: str, place: _Place) -> None:
        # A target is defined only once its value has been read, as in `x = x + 1`.
        for assignment in [a for a in self.open if a.value_end <= offset]:
            self.defined.update((self.labels[target], target) for target in assignment.targets)
        self.open = [a for a in self.open if a.value_end > offset]
        if place.side is not None:
            place.side.append(index)
        if role in self.shapes.member_fields:
            return
        name = self.labels[index]
        if place.declares:
            self.defined[name] = index
        elif name in self.defined:
            self.flows.append((index, self.defined[name]))


@cache
def _says(label: str, keyword: str) -> bool:
    """Tell whether a node's type implies a keyword, as <function_definition> does "def"."""
    words = label.strip("<>").split("_")
    return keyword in words or (len(keyword) > 2 and any(w.startswith(keyword) for w in words))


class _Cache:
    def __init__(self) -> None:
        self.codes: OrderedDict[tuple[object, ...], Code] = OrderedDict()
        self.lock = threading.Lock()
        self.misses = 0


_cache = _Cache()


def code_of(definition: Definition) -> Code:
    """Featurize a definition, or reuse the features of one with the same content."""
    file, node = definition.file, definition.node
    digest = hashlib.sha1(file.source.data[node.start_byte : node.end_byte]).digest()
    key = (
        file.language.name,
        definition.kind,
        definition.name,
        definition.owner,
        definition.decorators,
        node.descendant_count,  # broken code around it can change how the same text parses
        digest,
    )
    with _cache.lock:
        code = _cache.codes.pop(key, None)
        if code is None:
            code = _Walk(definition).code()
            _cache.misses += 1
        _cache.codes[key] = code
        if len(_cache.codes) > _CACHED:
            _cache.codes.popitem(last=False)
    return code


def featurized() -> int:
    """Count the definitions that this process had to featurize."""
    return _cache.misses
