"""What the example index keeps of a documented definition."""

import re
from pathlib import Path
from typing import NamedTuple

from sscs_core.docstrings.reading import prose_of
from sscs_core.features.words import subtokens
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.project.files import decode, looks_generated, origin, read_bytes
from sscs_core.records import Ask, Example, Kind, Param, Span, SscsError, Task

_READ_BYTES = 1500
_MAX_SUMMARY = 300
_MAX_FILE_BYTES = 1_000_000  # a larger one would hold up every run in its project by seconds
# Far quicker than a tree walk, and near enough for finding similar code in any language.
_NAME_OR_COMMENT = re.compile(
    r"""([^\W\d]\w*)|/\*.*?(?:\*/|$)|(?://|\# )[^\r\n]*|\"\"\".*?(?:\"\"\"|$)""", re.DOTALL
)


class Profile(NamedTuple):
    """What retrieval compares of two definitions."""

    language: str
    kind: Kind
    name: str
    owner: str
    params: tuple[Param, ...]
    words: tuple[str, ...]  # the distinct subtokens of the code, sorted


class Entry(NamedTuple):
    """A documented definition."""

    profile: Profile
    summary: str
    descriptions: tuple[tuple[Param, str], ...]

    @property
    def example(self) -> Example:
        """The part that the model reads."""
        profile = self.profile
        return Example(profile.name, profile.owner, self.summary, frozenset(profile.words))


def profile_of(definition: Definition) -> Profile:
    """Describe a definition by its code alone."""
    data = definition.file.source.data
    start, end = definition.node.byte_range
    doc = definition.doc
    if doc is None or not start <= doc.start < end:
        doc = Span(end, end)
    code = (
        data[start : doc.start][: 4 * _READ_BYTES] + b" " + data[doc.end : end][: 4 * _READ_BYTES]
    )
    text = re.sub(r"\s*[\r\n]\s*", "\n", code.decode(errors="ignore"))[:_READ_BYTES]
    names = {definition.name, definition.owner, *_NAME_OR_COMMENT.findall(text)}
    return Profile(
        definition.file.language.name,
        definition.kind,
        definition.name,
        definition.owner,
        definition.facts.params,
        tuple(sorted({word for name in names for word in subtokens(name)})),
    )


def entry_of(definition: Definition) -> Entry | None:
    """Return a definition's entry, if it has a summary to learn from."""
    prose = prose_of(definition)
    if prose is None or not 0 < len(prose.summary) <= _MAX_SUMMARY:
        return None
    profile = profile_of(definition)
    descriptions = tuple(
        (param, text)
        for param in profile.params
        if (text := prose.entries.get(Ask(Task.PARAM, param.name or "")))
    )
    return Entry(profile, prose.summary, descriptions)


def documented(file: SourceFile) -> list[Entry]:
    """Return the entries of a file."""
    return [entry for definition in file.definitions() if (entry := entry_of(definition))]


def own_source(root: Path, path: Path) -> SourceFile | None:
    """Read a saved file, unless it is unreadable, huge, a test, generated or vendored."""
    try:
        return _own_source(root, path)
    except SscsError:
        return None


def _own_source(root: Path, path: Path) -> SourceFile | None:
    if origin(path, root, b"") != "source" or len(raw := read_bytes(path)) > _MAX_FILE_BYTES:
        return None
    file = decode(path, raw).file
    return None if looks_generated(file.source.data) else file


def read_entries(root: Path, path: Path) -> list[Entry]:
    """Return the entries of a saved file that is the project's own, or refuse it."""
    file = _own_source(root, path)
    return documented(file) if file else []


def entries_on_disk(root: Path, path: Path) -> list[Entry]:
    """Return the same, but none for a file that is refused."""
    try:
        return read_entries(root, path)
    except SscsError:
        return []
