"""A project's entries, kept between commands so that only changed files are parsed again.

A key is a digest of all that a file's entries follow from: its bytes, its path, and the program
that read it. So the cache changes a run's time and nothing else.

Entries hold words of the code, those in its strings too. So they are sealed with their key, which
is not stored: only who has the file can read them.
"""

import gc
import hashlib
import json
import os
import sys
import tempfile
import time
from base64 import b64decode, b64encode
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
    kept = {label: before[label] for label in (_label(keys[path]) for path in known)}
    yield from known.items()
    unread = [path for path in keys if path not in known]
    for path, entries in zip(unread, map_files(partial(_read, root), unread), strict=True):
        if entries is not None and _key(path) == keys[path]:  # or it was saved meanwhile
            kept[_label(keys[path])] = _sealed(entries, keys[path])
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


def _key(path: Path) -> bytes | None:
    try:
        parts = _program(), os.fsencode(path), read_bytes(path)
    except SscsError:
        return None
    return hashlib.sha256(b"\0".join(parts)).digest()


def _label(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()


def _masked(data: bytes, key: bytes) -> bytes:
    """Seal or unseal. A key only ever seals one text, since the text follows from it."""
    stream = hashlib.shake_256(key).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def _sealed(entries: list[Entry], key: bytes) -> str:
    text = json.dumps(entries, default=astuple, separators=(",", ":"))
    return b64encode(_masked(text.encode(), key)).decode()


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


def _opened(sealed: dict[str, str], keys: dict[Path, bytes]) -> dict[Path, list[Entry]]:
    """Return the entries of the files that have some stored, undamaged."""
    found, was_collecting = {}, gc.isenabled()
    gc.disable()  # collections would double the time, and find nothing
    try:
        for path, key in keys.items():
            with suppress(KeyError, ValueError, TypeError):
                rows = json.loads(_masked(b64decode(sealed[_label(key)]), key))
                found[path] = [*map(_entry, rows)]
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


def _save(store: Path, sealed: dict[str, str]) -> None:
    folder = store.parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    handle, draft = tempfile.mkstemp(dir=folder)
    try:
        with os.fdopen(handle, "w") as out:
            out.write(json.dumps(sealed))
        Path(draft).replace(store)
    finally:
        Path(draft).unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    ages = sorted((time.time() - path.stat().st_mtime, path) for path in folder.iterdir())
    for rank, (age, path) in enumerate(ages):
        if rank >= _MOST_KEPT or age > _MOST_SECONDS:
            path.unlink()
