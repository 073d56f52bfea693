"""An open document. A change gives a new one, so a handler's text never shifts under it."""

from __future__ import annotations

import codecs
import hashlib
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from sscs_core.languages.base import SourceFile
from sscs_core.languages.registry import LANGUAGES, language_for
from sscs_core.records import Edit, Span
from sscs_core.service.editor.snapshot import Snapshot
from sscs_core.syntax.source import Source
from sscs_lsp.positions import Lines

# The protocol's identifiers that are not also our languages' names.
_DIALECTS = {"javascriptreact": ".jsx", "jsx": ".jsx", "typescriptreact": ".tsx", "tsx": ".tsx"}
_SURROGATE = re.compile("[\ud800-\udfff]")

_revisions = count(1)


@dataclass(frozen=True)
class Document:
    """One version of a buffer, with its tree."""

    uri: str
    version: int  # the editor's, which starts again when a file is reopened
    revision: int  # ours, which never repeats
    root: Path
    snapshot: Snapshot
    lines: Lines

    @classmethod
    def open(cls, item: lsp.TextDocumentItem, root: Path, encoding: str) -> Document | None:
        """Take in a buffer, unless its language is unsupported."""
        path = path_of(item.uri)
        suffix = path.suffix.lower() if path and language_for(path) else _suffix(item.language_id)
        if not (language := language_for("_" + suffix)):
            return None
        path = path or root / f"unsaved-{hashlib.sha1(_bytes(item.uri)).hexdigest()}{suffix}"
        lines = _lines(_bytes(item.text), encoding)
        file = SourceFile(
            path, language, Source(lines.data[lines.origin :], language.grammar(suffix))
        )
        return cls(item.uri, item.version, next(_revisions), root, Snapshot(file), lines)

    @property
    def file(self) -> SourceFile:
        """The text and its tree, which is reparsed on first use."""
        return self.snapshot.file

    @property
    def path(self) -> Path:
        """Where the file is saved; an unsaved one has a made-up name in its project."""
        return Path(self.file.path)

    def changed(self, change: lsp.TextDocumentContentChangeEvent, version: int) -> Document:
        """Return the version after one change."""
        old, text, lines = self.file.source.data, _bytes(change.text), self.lines
        if isinstance(change, lsp.TextDocumentContentChangePartial):
            start, end = lines.span(change.range)
        else:
            start, end = -lines.origin, len(old)
        if start > 0:
            file = self.file.edited(Edit(start, end, text.decode()))
            lines = lines.edited(lines.data[: lines.origin] + file.source.data, Span(start, end))
        else:  # the BOM may have come or gone
            whole = lines.data[: lines.origin + start] + text + lines.data[lines.origin + end :]
            lines = _lines(whole, lines.encoding)
            file = self.file.edited(_difference(old, whole[lines.origin :]))
        snapshot = Snapshot(file, self.snapshot.voice)
        return Document(self.uri, version, next(_revisions), self.root, snapshot, lines)

    def text_edit(self, edit: Edit) -> lsp.TextEdit:
        """Convert one of the core's edits."""
        return lsp.TextEdit(self.lines.range(edit.start, edit.end), edit.text)


def path_of(uri: str) -> Path | None:
    """Return a file's path in its real folder, or None for any other scheme."""
    name = to_fs_path(uri)
    return Path(name).parent.resolve() / Path(name).name if name else None


def _suffix(language_id: str) -> str:
    language = LANGUAGES.get(language_id)
    return language.suffixes[0] if language else _DIALECTS.get(language_id, "")


def _bytes(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # half a surrogate pair, which the stand-in matches in width
        return _SURROGATE.sub("\ufffd", text).encode()


def _lines(data: bytes, encoding: str) -> Lines:
    return Lines.of(data, encoding, len(data) - len(data.removeprefix(codecs.BOM_UTF8)))


def _difference(old: bytes, new: bytes) -> Edit:
    """Narrow a whole new text to the lines that differ, so that the tree is still reused."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    start, kept = sum(map(len, before[:head])), sum(map(len, before[len(before) - tail :]))
    return Edit(start, len(old) - kept, new[start : len(new) - kept].decode())


def _shared(ours: list[bytes], theirs: list[bytes]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
    return next(differing, min(len(ours), len(theirs)))
