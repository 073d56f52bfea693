"""Names that a rename or a copy left behind: a summary's first word, and an entry's twin."""

import re

from sscs_core.docstrings.signature import mentions
from sscs_core.docstrings.structure import Doc, Entry, Name, Role
from sscs_core.languages.base import Definition

# An identifier that no one would take for a word, as the subject of a verb.
_SUBJECT = re.compile(r"(\w*[a-z\d][A-Z]\w*) (?:is|has|[a-z]+[^su\W]s|[a-z]+sses)\b(?<!tions)")
_COMMENTS = re.compile(r"//.*")
_LEAST_LIKENESS = 0.7


def former_name(definition: Definition, doc: Doc) -> Name | None:
    """Find a name much like the definition's in its place, where summaries start with it."""
    file, line = definition.file, doc.comment.lines[0]
    found = _SUBJECT.match(line.text) if file.language.summary_starts_with_name else None
    if not found or found[1] == definition.name or mentions(doc.comment.raw, definition.name):
        return None
    from difflib import SequenceMatcher

    if SequenceMatcher(None, found[1].lower(), definition.name.lower()).ratio() < _LEAST_LIKENESS:
        return None
    # A name that the code still has may be what the comment is about.
    code = _COMMENTS.sub("", file.source.data.decode())
    return None if mentions(code, found[1]) else Name(found[1], line.start)


def repeats(doc: Doc, role: Role, order: tuple[str, ...]) -> list[tuple[Entry, Entry]]:
    """Pair a parameter's first entry with each later one of the same type and default."""
    found = []
    for section in doc.sections:
        seen: dict[tuple[str, str], Entry] = {}
        for entry in section.entries:
            is_single = entry.role is role and len(entry.names) == 1 and any(entry.text)
            if is_single and entry.names[0].root in order:
                first = seen.setdefault((entry.names[0].text, _head(doc, entry)), entry)
                found += [] if first is entry else [(first, entry)]
    return found


def _head(doc: Doc, entry: Entry) -> str:
    """Return all that stands before an entry's description, without spaces."""
    whole = "".join(doc.comment.lines[row].text for row in entry.rows)
    return "".join(whole.split()).removesuffix("".join("".join(entry.text).split()))


def misnamed(doc: Doc, role: Role, order: tuple[str, ...]) -> tuple[Name, str] | None:
    """Find the twin that stands in another parameter's place, in an otherwise true list."""
    names = [name for entry in doc.entries(role) if not entry.is_type for name in entry.names]
    wrong = [(name, due) for name, due in zip(names, order, strict=False) if name.text != due]
    return wrong[0] if len(names) == len(order) and len(wrong) == 1 else None
