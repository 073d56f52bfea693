"""A type or value as it would be written on one line."""

from collections.abc import Collection

from tree_sitter import Node

from sscs_core.records import Span
from sscs_core.syntax.nodes import walk
from sscs_core.syntax.source import Source


def on_one_line(source: Source, node: Node, strings: Collection[str]) -> str:
    """Return a node's text without line breaks or comments; `strings` are the types kept whole."""
    text = source.text(node)
    if node.child_count == 0 or not any(mark in text for mark in ("\n", "\r", "/*")):
        return text
    pieces: list[str] = []
    end = node.start_byte
    for token, _ in walk(node, strings):
        if token.is_extra or (token.child_count and token.type not in strings):
            continue
        word = source.text(token)
        gap = source.text(Span(end, token.start_byte))
        if word in (")", "]") and gap and pieces and pieces[-1] == ",":
            pieces.pop()
        elif gap and pieces and pieces[-1] not in "([<." and word not in ")]>.,":
            pieces.append(" ")
        pieces.append(word)
        end = token.end_byte
    return "".join(pieces)
