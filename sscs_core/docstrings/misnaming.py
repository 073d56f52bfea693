"""Names that a rename or a copy left behind: a summary's first word, and an entry's twin."""

import re
from pathlib import Path

from sscs_core.docstrings.signature import mentions
from sscs_core.docstrings.structure import Doc, Entry, Name, Role
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.syntax.limits import MAX_BYTES

# An identifier that no one would take for a word, as the subject of a verb.
_SUBJECT = re.compile(r"(\w*[a-z\d][A-Z]\w*) (?:is|has|[a-z]+[^su\W]s|[a-z]+sses)\b(?<!tions)")
_COMMENT_LINES = re.compile(r"(?m)^[ \t]*//[^\r\n]*")
_REFERRAL = re.compile(r"(?i)\b(?:deprecated|prefer\w*|instead)\b")  # perhaps to another package
_LEAST_LIKENESS = 0.7


def former_name(definition: Definition, doc: Doc) -> Name | None:
    """Find a name much like the definition's in its place, where summaries start with it."""
    file, line = definition.file, doc.comment.lines[0]
    found = _SUBJECT.match(line.text) if file.language.summary_starts_with_name else None
    if not found or found[1] == definition.name or mentions(doc.comment.raw, definition.name):
        return None
    if _REFERRAL.search(doc.comment.raw):
        return None
    from difflib import SequenceMatcher

    if SequenceMatcher(None, found[1].lower(), definition.name.lower()).ratio() < _LEAST_LIKENESS:
        return None
    # A name that the code still has may be what the comment is about.
    return None if _may_exist(found[1], file) else Name(found[1], line.start)


def _may_exist(name: str, file: SourceFile) -> bool:
    """Tell whether a name is in the code of a file's scope, or some of that cannot be read."""

    def is_in(data: bytes) -> bool:
        code = data.decode(errors="replace") if name.encode() in data else ""
        return mentions(_COMMENT_LINES.sub("", code), name)

    try:
        return is_in(file.source.data) or any(
            path.stat().st_size > MAX_BYTES or is_in(path.read_bytes())
            for path in file.language.files_in_scope(Path(file.path))
        )
    except OSError:
        return True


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
    kinds: dict[str, set[str]] = {}
    for field in (entry for entry in doc.entries(role) if entry.is_type) if found else ():
        for name in field.names:
            kinds.setdefault(name.text, set()).add(field.type)
    return [pair for pair in found if len(kinds.get(pair[0].names[0].text, ())) < 2]


def _head(doc: Doc, entry: Entry) -> str:
    """Return all that stands before an entry's description, without spaces."""
    whole = "".join(doc.comment.lines[row].text for row in entry.rows)
    return "".join(whole.split()).removesuffix("".join("".join(entry.text).split()))
