"""Small moves over a tree. None of them recurses."""

from collections.abc import Collection, Iterator

from tree_sitter import Node


def path_to(top: Node, node: Node) -> list[Node]:
    """Return the nodes from `top` down to the parent of `node`."""
    # `Node.parent` descends from the root on every call, so climbing costs depth squared.
    path = []
    step: Node | None = top
    while step is not None and step != node:
        path.append(step)
        step = step.child_with_descendant(node)
    return path


def parts(node: Node | None) -> list[Node]:
    """Return the named children that are not comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_part(node: Node | None) -> Node | None:
    """Return the first named child that is not a comment."""
    for index in range(node.named_child_count if node else 0):
        if node and (child := node.named_child(index)) and not child.is_extra:
            return child
    return None


def child_of_type(node: Node | None, *types: str) -> Node | None:
    """Return the first child, named or not, of one of these types."""
    return next((child for child in node.children if child.type in types), None) if node else None


def unwrapped(node: Node, wrappers: Collection[str] = ("parenthesized_expression",)) -> Node:
    """Return the expression inside any parentheses or similar wrappers."""
    while node.type in wrappers and (inner := first_part(node)):
        node = inner
    return node


def walk(top: Node, closed: Collection[str] = ()) -> Iterator[tuple[Node, int]]:
    """Yield each node with its depth in pre-order, without entering the `closed` types."""
    cursor = top.walk()
    depth = 0
    while node := cursor.node:
        yield node, depth
        if node.type not in closed and cursor.goto_first_child():
            depth += 1
            continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            depth -= 1
