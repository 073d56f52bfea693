"""What a cursor is on. Each look-up reads only the tree around it."""

import re
from dataclasses import replace
from typing import NamedTuple

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.records import Edit, Kind, Span, SscsError
from sscs_core.syntax.excerpt import excerpt

# An opener alone on its line, with the closer that the editor may have added.
_OPENER = re.compile(
    rb"""[ \t]*(?P<typed>(?P<quotes>\"\"\"|''')(?P=quotes)?|/\*\*(?: *\*/)?)[ \t]*"""
)


class Opener(NamedTuple):
    """The start of a doc comment, just typed."""

    span: Span
    definition: Definition  # in a copy of the file where the comment is closed
    without: SourceFile  # the file before it was typed


def named_at(file: SourceFile, offset: int) -> Definition | None:
    """Find the definition whose name the cursor touches."""
    found = file.definitions(Span(max(offset - 1, 0), offset + 1))
    return next(
        (d for d in found if d.name_node.start_byte <= offset <= d.name_node.end_byte), None
    )


def glimpsed_at(file: SourceFile, offset: int) -> tuple[Span, Definition] | None:
    """Find the same in an excerpt of a large file not yet parsed, with its name's real place."""
    try:
        part = excerpt(file.source, offset)
    except SscsError:
        return None  # the whole file's parse will say why
    if not (part and (found := named_at(replace(file, source=part.source), offset - part.shift))):
        return None
    is_whole = part.whole.start <= found.span.start and found.span.end <= part.whole.end
    # A class whose members are not indented may have been left out.
    is_stray = found.kind in (Kind.METHOD, Kind.CONSTRUCTOR) and len(found.ancestors) == 1
    if not is_whole or (is_stray and not found.owner):
        return None
    return Span(*(at + part.shift for at in found.name_node.byte_range)), found


def definition_near(file: SourceFile, offset: int) -> Definition | None:
    """Find the definition meant: by its doc comment, else by the line, as the CLI does."""
    source = file.source
    start, end = source.line_start(offset), source.line_end(offset)
    offset = max(offset, end - len(source.data[start:end].lstrip()))
    if documented := _documented_from_above(file, min(offset, max(start, end - 1))):
        return documented
    found = file.definitions(Span(start, end))
    named = [each for each in found if start <= each.name_node.start_byte < end]
    around = [each for each in named if each.span.start <= offset < each.span.end]
    return next(iter(around[::-1] or named or found[::-1]), None)


def opener_at(file: SourceFile, offset: int) -> Opener | None:
    """Find the `\"\"\"` or `/**` that the cursor follows, if a definition's doc belongs there."""
    source = file.source
    found = _OPENER.fullmatch(source.data, source.line_start(offset), source.line_end(offset))
    if not found or offset < found.start("typed") + 3:
        return None
    span = Span(found.start("typed"), max(found.end("typed"), offset))
    empty = found["quotes"].decode() * 2 if found["quotes"] else "/** */"
    closed = file.edited(Edit(*span, empty))
    definition = definition_near(closed, span.start)
    if not definition or definition.is_broken:
        return None
    if definition.doc != Span(span.start, span.start + len(empty)):
        return None
    if closed.source.has_error and _starts_a_sound_doc(file, span):
        return None
    return Opener(span, definition, file.edited(Edit(*span, "")))


def _starts_a_sound_doc(file: SourceFile, opener: Span) -> bool:
    definition = definition_near(file, opener.start)
    doc = definition.doc if definition and not definition.is_broken else None
    return doc is not None and doc.start == opener.start and doc.end > opener.end


def _documented_from_above(file: SourceFile, offset: int) -> Definition | None:
    node = file.source.root.descendant_for_byte_range(offset, offset + 1)
    if node is None or not node.is_extra:
        return None
    while node and node.is_extra:
        node = node.next_sibling
    below = (
        file.definitions(Span(node.start_byte, file.source.line_end(node.start_byte)))
        if node
        else []
    )
    return next((d for d in below if d.doc and d.doc.start <= offset < d.doc.end), None)
