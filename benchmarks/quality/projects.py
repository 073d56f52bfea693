"""The documented functions of a project, read once and cached."""

import hashlib
import pickle
import textwrap
from collections.abc import Collection
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import sscs_core
from sscs_core.docstrings.reading import doc_of, summary_of
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.project import files
from sscs_core.project.entries import Entry, documented
from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings
from sscs_core.records import Edit, Kind, Span, SscsError
from sscs_core.training.sources import Origin

_READING_CODE = ("docstrings", "features", "languages", "project", "syntax")


class Function(NamedTuple):
    """A documented function. The summary is as written, so in Go it starts with the name."""

    path: str  # below the project's root
    position: int  # among the file's definitions
    line: int
    name: str
    owner: str
    kind: Kind
    code: str
    summary: str


class Scanned(NamedTuple):
    """What one file offers: functions to the baselines, and entries to our example index."""

    functions: list[Function]
    entries: list[Entry]


def scan_project(origin: Origin, corpus: Path, work: Path) -> dict[str, Scanned]:
    """Scan the project's own source files, or recall the last scan by the same code."""
    root = corpus / origin.name
    if not root.is_dir():
        raise SscsError(f"{root} is missing: python train/fetch.py {corpus} {origin.name}")
    stored, key = work / f"{origin.name}.pickle", (repr(origin), _code_digest())
    if stored.is_file():
        with stored.open("rb") as stream:
            if pickle.load(stream) == key:
                return dict(pickle.load(stream))
    paths = [path.relative_to(root).as_posix() for path in files.walk([root], Settings(root))]
    scanned = dict(zip(paths, map_files(partial(_scan_path, root), paths), strict=True))
    work.mkdir(parents=True, exist_ok=True)
    unfinished = stored.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(key) + pickle.dumps(scanned))
    unfinished.replace(stored)
    return scanned


def scan(file: SourceFile, path: str) -> Scanned:
    """Find a file's documented functions."""
    functions = [
        Function(path, at, each.line, each.name, each.owner, each.kind, code_text(each), summary)
        for at, each in enumerate(file.definitions())
        if each.kind is not Kind.CLASS
        and not each.is_broken
        and (doc := doc_of(each))
        and (summary := summary_of(doc))
    ]
    return Scanned(functions, documented(file))


def without_docs(file: SourceFile, positions: Collection[int]) -> SourceFile:
    """Remove the doc comments of some of a file's definitions."""
    definitions = file.definitions()
    names = [each.name for each in definitions]
    # With one comment gone, another above it can become the doc.
    while edits := {_removal(definitions[at]) for at in positions if definitions[at].doc}:
        for edit in sorted(edits, reverse=True):
            file = file.edited(edit)
        definitions = file.definitions()
        if [each.name for each in definitions] != names:
            raise SscsError(f"{file.path}: removing doc comments changed its definitions")
    return file


def code_text(definition: Definition) -> str:
    """Return a definition's text without its doc comment, its indentation or blank lines."""
    source, (start, end) = definition.file.source, definition.outer.byte_range
    text = source.text(definition.outer)
    if (doc := definition.doc) and start <= doc.start < end:
        filler = _removal(definition).text
        text = source.text(Span(start, doc.start)) + filler + source.text(Span(doc.end, end))
    lead = source.text(Span(source.line_start(start), start))
    indent = lead[: len(lead) - len(lead.lstrip())]
    return textwrap.dedent("\n".join(filter(str.strip, (indent + text).splitlines())))


def _removal(definition: Definition) -> Edit:
    assert definition.doc is not None
    start, end = definition.doc
    # A Python function whose docstring is its whole body needs another statement.
    body = definition.node.child_by_field_name("body")
    alone = (
        body is not None
        and body.start_byte <= start < body.end_byte
        and sum(not child.is_extra for child in body.named_children) == 1
    )
    return Edit(start, end, "pass" if alone else "")


def _scan_path(root: Path, path: str) -> Scanned:
    try:
        file = files.read(root / path)
    except SscsError:
        return Scanned([], [])
    is_own = files.origin(root / path, root, file.source.data) == "source"
    return scan(file, path) if is_own else Scanned([], [])


@cache
def _code_digest() -> str:
    package = Path(sscs_core.__file__).parent
    paths = [path for folder in _READING_CODE for path in (package / folder).rglob("*")]
    code = [Path(__file__), package / "records.py", *sorted(paths)]
    texts = (path.read_bytes() for path in code if path.suffix in (".py", ".scm"))
    return hashlib.sha256(b"".join(texts)).hexdigest()
