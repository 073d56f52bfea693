"""Finds the definition that a call names, for a hover on the call."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.registry import language_for
from sscs_core.project.files import read
from sscs_core.records import Span, SscsError
from sscs_core.syntax.limits import MAX_BYTES

Opened = Callable[[Path], SourceFile | None]


class Call(NamedTuple):
    """A called name, and its definition in this file or another."""

    span: Span
    definition: Definition


def resolve_call(
    file: SourceFile, offset: int, root: Path | None, opened: Opened = lambda path: None
) -> Call | None:
    """Resolve the called name at an offset, if that can be done without doubt.

    Args:
        file: The file that holds the call.
        offset: A byte of the called name.
        root: The project's folder, outside which nothing is read. None keeps to `file`.
        opened: Gives the editor's version of a path, which goes before the one on disk.
    """
    name = file.source.root.named_descendant_for_byte_range(offset, offset + 1)
    if name is None or not name.type.endswith("identifier"):
        return None
    found = file.language.calls(_Project(root, opened)).callee(file, name)
    return Call(Span(*name.byte_range), found) if found and not found.is_broken else None


class _Project:
    """The project's files, for the length of one question."""

    def __init__(self, root: Path | None, opened: Opened) -> None:
        self._root = root.resolve() if root else None
        self._opened = opened
        self._files: dict[Path, SourceFile | None] = {}

    def _holds(self, path: Path) -> bool:
        return self._root is not None and path.resolve().is_relative_to(self._root)

    def folders_above(self, file: SourceFile) -> list[Path]:
        path = Path(file.path)
        if not (path.is_absolute() or path.is_file()):  # an untitled buffer
            return []
        return [folder for folder in path.absolute().parents if self._holds(folder)]

    def data(self, path: Path) -> bytes:
        with suppress(OSError, RuntimeError):  # the second is a loop of links
            if buffer := self._opened(path):
                return buffer.source.data
            if self._holds(path) and path.is_file() and path.stat().st_size <= MAX_BYTES:
                return path.read_bytes()
        return b""

    def file(self, path: Path) -> SourceFile | None:
        path = Path(os.path.normpath(path))
        if path not in self._files:
            self._files[path] = None
            with suppress(OSError, RuntimeError, SscsError):
                if language_for(path) and self._holds(path):
                    self._files[path] = self._opened(path) or read(path)
        return self._files[path]
