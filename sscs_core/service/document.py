"""The edit that gives a definition its doc comment."""

from dataclasses import replace

from sscs_core.docstrings import writing
from sscs_core.docstrings.contents import documented_by_class, items_of, text_of
from sscs_core.docstrings.layout import unmarked
from sscs_core.docstrings.style import Style
from sscs_core.docstrings.wording import summary_for
from sscs_core.languages.base import Definition
from sscs_core.records import SUMMARY, Ask, Edit, Prose

__all__ = ["asks_for", "documented_by_class", "insertion", "is_left_out", "marked_insertion"]


def is_left_out(definition: Definition) -> bool:
    """Tell whether a definition needs no doc comment of its own."""
    return (
        definition.is_overload_stub
        or definition.is_override
        or definition.is_nested
        or documented_by_class(definition)
    )


def asks_for(definition: Definition, style: Style) -> tuple[Ask, ...]:
    """List the sentences that a new doc comment needs, the summary first."""
    asks = (item.ask for item in items_of(definition, style) if item.ask)
    return (SUMMARY, *dict.fromkeys(asks))


def insertion(definition: Definition, style: Style, prose: Prose) -> Edit:
    """Return the edit that inserts a doc comment."""
    return marked_insertion(definition, style, prose)[0]


def marked_insertion(
    definition: Definition, style: Style, prose: Prose
) -> tuple[Edit, list[tuple[int, int]]]:
    """Return the edit, and the range of each description among the characters of its text."""
    slot, newline = definition.slot, definition.file.source.newline
    items = [
        replace(item, text=text_of(item, definition, style, prose))
        for item in items_of(definition, style)
    ]
    summary = summary_for(definition, style, prose.summary)
    first, *rest = writing.comment(summary, items, style, slot.indent)
    text, places = unmarked(newline.join([first, *(line and slot.indent + line for line in rest)]))
    shift = len(slot.before)
    edit = Edit(*slot.span, slot.before + text + slot.after)
    return edit, [(start + shift, end + shift) for start, end in places]
