"""Existing doc comments, as structure and as plain sentences."""

import re
from collections.abc import Iterable, Sequence

from sscs_core.docstrings import plain
from sscs_core.docstrings.comment import split
from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.structure import Doc, Role
from sscs_core.languages.base import Definition
from sscs_core.records import Ask, Kind, Prose, Task

_SUMMARY_TAGS = ("@summary", "@description", "@desc", "@classdesc")
_TASKS = {
    Role.PARAM: Task.PARAM,
    Role.KEYWORD: Task.PARAM,
    Role.ATTRIBUTE: Task.PARAM,
    Role.RETURN: Task.RETURN,
    Role.YIELD: Task.RETURN,
    Role.RAISE: Task.RAISE,
}


def parse(raw: str, styles: Sequence[str]) -> Doc | None:
    """Read a doc comment in whichever of these styles finds the most in it."""
    comment = split(raw)
    if comment is None:
        return None
    docs = [Doc(comment, style, CONVENTIONS[style].read(comment.lines)) for style in styles]
    return max(docs, key=lambda doc: (len(doc.entries(*_TASKS)), len(doc.sections)))


def doc_of(definition: Definition) -> Doc | None:
    """Read a definition's doc comment, if it has one."""
    span, file = definition.doc, definition.file
    return parse(file.source.text(span), file.language.styles) if span else None


def prose_of(definition: Definition) -> Prose | None:
    """Return the first sentence of a doc comment and of each of its entries, as plain text."""
    doc = doc_of(definition)
    if doc is None:
        return None
    summary = summary_of(doc)
    if definition.file.language.summary_starts_with_name:
        named = re.match(rf"(?:(?:An?|The) )?{re.escape(definition.name)} (?=[a-z])", summary)
        summary = summary[named.end() :] if named else ""
    entries: dict[Ask, str] = {}
    for entry in doc.entries(*_TASKS):
        task = _TASKS[entry.role]
        names = (
            [""] if task is Task.RETURN else [name.text.replace("\\", "") for name in entry.names]
        )
        if entry.role is Role.ATTRIBUTE:
            fields = definition.facts.params if definition.kind is Kind.CLASS else ()
            names = [name for name in names if any(name == field.name for field in fields)]
        elif task is Task.PARAM:
            names = [name for name in names if "." not in name]
        # A sentence about several names, or one part of a result, describes neither.
        partial = task is Task.RETURN and sum(not e.is_type for e in doc.entries(entry.role)) > 1
        if len(names) == 1 and not partial and (text := sentence(doc, entry.text)):
            entries.setdefault(Ask(task, names[0]), plain.capitalized(text))
    return Prose(plain.capitalized(summary), entries)


def summary_of(doc: Doc) -> str:
    """Return a doc comment's first sentence, in its own case."""
    tagged = (entry.text for entry in doc.entries(Role.OTHER) if entry.tag in _SUMMARY_TAGS)
    body = [line.text for line in doc.body]
    return sentence(doc, body if any(body) else next(tagged, ()))


def sentence(doc: Doc, lines: Iterable[str]) -> str:
    """Return the first sentence of some of a doc comment's lines, in its own case."""
    if doc.comment.has_escapes:
        lines = (re.sub(r"""\\([\\"'])""", r"\1", line) for line in lines)
    return plain.first_sentence(lines, CONVENTIONS[doc.style].markup)
