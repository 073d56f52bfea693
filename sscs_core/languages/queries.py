"""Loading a language's queries, and narrowing one to a part of the file."""

import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path

from tree_sitter import Node, Query

from sscs_core.records import Span
from sscs_core.syntax.nodes import parts, path_to
from sscs_core.syntax.source import Grammar


@cache
def compiled(language: type, grammar: Grammar, name: str) -> Query:
    """Compile `name`.scm from a language's folder, with that of any language it extends."""
    modules = [sys.modules[each.__module__] for each in language.__mro__]
    files = [
        Path(m.__file__).with_name(f"{name}.scm")
        for m in modules
        if hasattr(m, "__path__") and m.__file__
    ]
    return Query(grammar.language, "".join(f.read_text("utf-8") for f in files if f.exists()))


def widened(root: Node, span: Span, wrappers: Collection[str]) -> Span:
    """Widen a span that ends in a decorator or an `export` to the node that these wrap."""
    start, end = span
    for offset in {start, end - 1}:
        leaf = root.descendant_for_byte_range(offset, offset + 1) or root
        ahead = leaf.first_named_child_for_byte(offset) or leaf  # for an offset in white space
        for node in (*path_to(root, leaf), leaf, ahead):
            inner = node
            while inner.type == "decorator" or inner.is_extra:
                inner = inner.next_named_sibling or root
            while inner.type in wrappers and (children := parts(inner)):
                inner = children[-1]
            start, end = min(start, max(inner.end_byte - 1, 0)), max(end, inner.start_byte + 1)
    return Span(start, end)
