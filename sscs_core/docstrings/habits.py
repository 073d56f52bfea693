"""The habits that existing doc comments show."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.layout import width_of
from sscs_core.docstrings.reading import doc_of, summary_of
from sscs_core.docstrings.structure import Doc, Entry, Role
from sscs_core.docstrings.style import Style
from sscs_core.docstrings.verbs import is_imperative
from sscs_core.languages.base import Definition
from sscs_core.records import Kind

# A field of Style, or a Role for its spelling.
Habits = Mapping[str, Any]
_Vote = tuple[str, object]

_LINE_LENGTHS = (60, 72, 79, 80, 88, 100, 110, 120)
_FEWEST_WRAPS = 5
_CONTENT = tuple(role for role in Role if role is not Role.OTHER)


class Tally:
    """The votes of some doc comments on each habit."""

    def __init__(self) -> None:
        self.docs = 0
        # By the style that a vote holds for; "" for all.
        self._votes: dict[tuple[str, str], Counter[object]] = {}
        self._wraps: list[int] = []

    def count(self, definition: Definition) -> None:
        """Add the votes of a definition's doc comment."""
        doc, source = doc_of(definition), definition.file.source
        if not doc or not definition.doc:
            return
        self.docs += 1
        self._add("", _overall(doc, definition))
        self._add(_family(doc.style), _of_sections(doc, definition))
        start = definition.doc.start
        column = width_of(source.data[source.line_start(start) : start].decode())
        self._wraps += _wrapped_widths(doc, column)

    def habits(self, style: str = "") -> dict[str, Any]:
        """Return the commonest choice of each habit, among those that hold for a style."""
        found: dict[str, Any] = {
            habit: votes.most_common(1)[0][0]
            for (family, habit), votes in self._votes.items()
            if family in ("", style and _family(style))
        }
        if len(self._wraps) >= _FEWEST_WRAPS:
            usual = sorted(self._wraps)[len(self._wraps) * 9 // 10]
            found["line_length"] = next((n for n in _LINE_LENGTHS if n >= usual), _LINE_LENGTHS[-1])
        return found

    def _add(self, family: str, votes: Iterable[_Vote]) -> None:
        for habit, value in votes:
            self._votes.setdefault((family, habit), Counter())[value] += 1


def styled(style: Style, habits: Habits) -> Style:
    """Return a style with these habits over its own."""
    spellings = {role: habits.get(role, old) for role, old in style.spellings.items()}
    fields = {key: value for key, value in habits.items() if not isinstance(key, Role)}
    return replace(replace(style, **fields), name=style.name, spellings=spellings)


def style_within(definition: Definition, doc: Doc, style: Style) -> Style:
    """Return the style for new entries of one doc comment, whose own habits come first."""
    if doc.sections and _family(doc.style) != _family(style.name):
        style = replace(CONVENTIONS[doc.style].default, line_length=style.line_length)
    tally = Tally()
    tally.count(definition)
    return styled(style, tally.habits(style.name) | {"line_length": style.line_length})


def _family(style: str) -> str:
    """Name the first of the styles that are read alike."""
    return next(name for name, each in CONVENTIONS.items() if each.read is CONVENTIONS[style].read)


def _overall(doc: Doc, definition: Definition) -> Iterator[_Vote]:
    comment, lines = doc.comment, doc.comment.lines
    filled = sum(bool(line.text) for line in lines)
    if definition.kind is not Kind.CLASS and (mood := is_imperative(summary_of(doc))) is not None:
        yield "imperative", mood
    if filled == 1 and not doc.sections:
        yield "one_line", len(lines) == 1
    if comment.is_string and len(comment.closer) == 3:
        yield "quotes", comment.closer
    if comment.is_string and len(lines) > 1:
        yield "second_line", not lines[0].text
    if comment.is_string and doc.sections and len(lines) > 2:
        yield "gap_before_close", not lines[-1].text and not lines[-2].text
    if name := _name(doc):
        yield "name", name
    if doc.entries(Role.PARAM) and not CONVENTIONS[doc.style].is_strict:
        if definition.kind is Kind.CONSTRUCTOR:
            yield "args_in_class", False
        elif definition.kind is Kind.CLASS and definition.constructors:
            yield "args_in_class", True


def _name(doc: Doc) -> str | None:
    entries = doc.entries(*_CONTENT)
    if not entries or _family(doc.style) != "jsdoc":
        return doc.style if entries else None
    if any(e.tag == "@typeParam" for e in entries):
        return "tsdoc"
    return "jsdoc" if any(e.type or e.tag == "@template" for e in entries) else None


def _of_sections(doc: Doc, definition: Definition) -> Iterator[_Vote]:
    lines, entries = doc.comment.lines, doc.entries(*_CONTENT)
    if not entries:
        return
    if any(line.text for line in doc.body):
        yield "gap_before_tags", not doc.body[-1].text
    for section in doc.sections:
        if section.title and section.entries:
            yield section.role, section.title
            step = lines[section.entries[0].rows.start].indent - lines[section.rows.start].indent
            if 0 < step <= 4 and CONVENTIONS[doc.style].indents_entries:
                yield "indent", step
    params = [e for e in doc.entries(Role.PARAM, Role.ATTRIBUTE) if e.names]
    if typed := params or doc.entries(Role.RETURN):
        yield "types", any(e.type for e in typed)
        if any(e.type for e in params):
            yield "inline_types", not any(e.is_type for e in params)
    if params and definition.kind is Kind.CLASS and definition.facts.params:
        yield "fields_as_params", bool(doc.entries(Role.PARAM))
    for entry in entries:
        if not entry.is_type:
            yield from _of_entry(doc, entry)


def _of_entry(doc: Doc, entry: Entry) -> Iterator[_Vote]:
    lines, text = doc.comment.lines, " ".join(entry.text).strip()
    if entry.tag:
        yield entry.role, entry.tag
    if not CONVENTIONS[doc.style].indents_entries and len(entry.rows) > 1:
        hang = lines[entry.rows[1]].indent - lines[entry.rows[0]].indent
        if lines[entry.rows[1]].text and 0 < hang <= 8:
            yield "indent", hang
    if entry.role is Role.PARAM and entry.names and text:
        yield "dash", text.startswith("- ")
        if entry.names[0].text in ("args", "kwargs"):
            yield "stars", doc.is_starred(entry.names[0].start)
    if first := re.match(r"(?:- )?([A-Za-z])[a-z]*\b", text):
        yield "lower_case", first[1].islower()
        if ". " not in text:
            yield "full_stop", text.endswith(".")


def _wrapped_widths(doc: Doc, column: int) -> Iterator[int]:
    """Give the width of each line whose sentence runs on to the next."""
    raw = doc.comment.raw
    for line, below in pairwise(doc.comment.lines):
        if below.text[:1].islower() and line.text[-1:].isalpha() and len(line.text) > 40:
            is_first = line is doc.comment.lines[0]
            yield column * is_first + width_of(raw[0 if is_first else line.left : line.end])
