"""A project's entries, kept between commands so that only changed files are parsed again.

A key is a digest of all that a file's entries follow from: its bytes, its path, and the program
that read it. So the cache changes a run's time and nothing else.

Entries hold words of the code, so the folder is private, and what is not used is deleted.
"""

import gc
import hashlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from functools import cache, partial
from pathlib import Path
from typing import Any

import platformdirs

from sscs_core.languages.base import Language
from sscs_core.languages.registry import language_for
from sscs_core.project.entries import Entry, Profile, read_entries
from sscs_core.project.files import origin, read_bytes, walk
from sscs_core.project.models import label_of
from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings
from sscs_core.records import Kind, Param, SscsError

_LEAST_FILES = 12  # fewer are read in no time
_MOST_KEPT = 64  # of projects and languages, the last used
_MOST_SECONDS = 30 * 24 * 3600  # since the last use


def cache_folder() -> Path:
    """Return where all projects' entries are kept."""
    return platformdirs.user_cache_path("sscs") / "examples"


def project_entries(settings: Settings, language: Language) -> Iterator[tuple[Path, list[Entry]]]:
    """Yield each of a project's own files in one language with its entries, in no set order."""
    root = settings.root
    keys = {
        path: key
        for path in walk([root], settings)
        if language_for(path) is language
        and origin(path, root, b"") == "source"
        and (key := _key(path))
    }
    store = cache_folder() / f"{label_of(root)}-{language.name}.json"
    before = _load(store)
    known = _opened(before, keys)
    kept = {keys[path]: before[keys[path]] for path in known}
    yield from known.items()
    unread = [path for path in keys if path not in known]
    for path, entries in zip(unread, map_files(partial(_read, root), unread), strict=True):
        if entries is not None and _key(path) == keys[path]:  # or it was saved meanwhile
            kept[keys[path]] = json.dumps(entries, default=astuple, separators=(",", ":"))
        yield path, entries or []
    with suppress(OSError):
        if kept == before:
            os.utime(store)
        elif before or len(keys) >= _LEAST_FILES:
            _save(store, kept)
    with suppress(OSError):
        _prune(store.parent)


def _read(root: Path, path: Path) -> list[Entry] | None:
    try:
        return read_entries(root, path)
    except Exception:
        return None  # it lends no examples this time; the cause may pass, as a slow parse does


def _key(path: Path) -> str | None:
    try:
        parts = _program(), os.fsencode(path), read_bytes(path)
    except SscsError:
        return None
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


@cache
def _program() -> bytes:
    """Digest our own code and queries, and the versions of Python and of the grammars."""
    own = Path(__file__).parents[1]
    sources = sorted(path for path in own.rglob("*.*") if path.suffix in (".py", ".scm"))
    grammars = sorted(each for folder in sys.path for each in Path(folder).glob("tree_sitter*"))
    digest = hashlib.sha256(repr((sys.version, grammars)).encode())
    for path in sources:
        digest.update(path.read_bytes())
    return digest.digest()


def _load(store: Path) -> dict[str, str]:
    try:
        return {**json.loads(store.read_bytes())}
    except (OSError, ValueError, TypeError):
        return {}


def _opened(stored: dict[str, str], keys: dict[Path, str]) -> dict[Path, list[Entry]]:
    """Return the entries of the files that have some stored, undamaged."""
    found, was_collecting = {}, gc.isenabled()
    gc.disable()  # collections would double the time, and find nothing
    try:
        for path, key in keys.items():
            with suppress(KeyError, ValueError, TypeError):
                found[path] = [*map(_entry, json.loads(stored[key]))]
    finally:
        if was_collecting:
            gc.enable()
    return found


def _entry(row: Any) -> Entry:
    (language, kind, name, owner, params, words), summary, descriptions = row
    params = tuple(Param(*fields) for fields in params)
    return Entry(
        Profile(language, Kind(kind), name, owner, params, tuple(words)),
        summary,
        tuple((Param(*fields), text) for fields, text in descriptions),
    )


def _save(store: Path, stored: dict[str, str]) -> None:
    folder = store.parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    handle, draft = tempfile.mkstemp(dir=folder)
    try:
        with os.fdopen(handle, "w") as out:
            out.write(json.dumps(stored))
        Path(draft).replace(store)
    finally:
        Path(draft).unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    ages = sorted((time.time() - path.stat().st_mtime, path) for path in folder.iterdir())
    for rank, (age, path) in enumerate(ages):
        if rank >= _MOST_KEPT or age > _MOST_SECONDS:
            path.unlink()
