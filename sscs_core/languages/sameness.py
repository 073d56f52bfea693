"""The check that stands between an edit and the user's file: only docs may have changed."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from sscs_core.syntax.nodes import walk

if TYPE_CHECKING:
    from sscs_core.languages.base import Definition, SourceFile


def same_code(old: SourceFile, new: SourceFile) -> bool:
    """Tell whether two versions differ only in their definitions' docs and in layout."""
    before, after = old.definitions(), new.definitions()
    known = {old.source.text(d.doc) for d in before if d.doc}
    changed = (d for d in after if d.doc and new.source.text(d.doc) not in known)
    return all(d.doc_is_inert for d in changed) and all(
        ours == theirs for ours, theirs in zip_longest(_code(old, before), _code(new, after))
    )


def _code(file: SourceFile, definitions: list[Definition]) -> Iterator[tuple[int, str, bytes]]:
    """Yield the tree's shape and every token and comment that is not part of a doc."""
    language, data = file.language, file.source.data
    strings = language.shapes.strings
    docs = sorted((d.doc for d in definitions if d.doc), reverse=True)
    skip_below = sys.maxsize
    opened = []  # held back until their first token, which a comment may precede
    for node, depth in walk(file.source.root, strings):
        if depth > skip_below:
            continue
        skip_below = sys.maxsize
        start, end = node.byte_range
        kind = node.type
        while docs and docs[-1].end <= start:
            docs.pop()
        text = data[start:end] if kind in strings or not node.child_count else b""
        if docs and docs[-1].start < end and language.is_doc(node):
            skip_below = depth
        elif not node.is_extra or node.is_error:
            opened.append((depth, kind, text))
            if text:
                yield from opened
                opened.clear()
        elif not (
            language.is_filler(text)
            or (docs and docs[-1].start <= start and language.is_prose(text))
        ):
            # Which node a comment hangs from depends on its neighbours, so depth is left out.
            yield 0, kind, text
    yield from opened
    yield from ((0, "damaged", data[start:end]) for start, end in file.source.damaged)
