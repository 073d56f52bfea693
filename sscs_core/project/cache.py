"""A project's entries, kept between commands so that only changed files are parsed again.

A key is a digest of all that a file's entries follow from: its bytes, its path, and the program
that read it. So the cache changes a run's time and nothing else.
"""

import gc
import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from functools import cache, partial
from pathlib import Path
from typing import Any

import platformdirs

from sscs_core.languages.base import Language
from sscs_core.languages.registry import language_for
from sscs_core.project.entries import Entry, Profile, entries_on_disk
from sscs_core.project.files import origin, read_bytes, walk
from sscs_core.project.models import label_of
from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings
from sscs_core.records import Kind, Param, SscsError

_LEAST_FILES = 12  # fewer are read in no time
_MOST_KEPT = 64  # of projects and languages, the last written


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
    kept = {key: before[key] for key in keys.values() if key in before}
    yield from ((path, kept[key]) for path, key in keys.items() if key in kept)
    unread = [path for path, key in keys.items() if key not in kept]
    for path, entries in zip(unread, map_files(partial(_read, root), unread), strict=True):
        if entries is not None and _key(path) == keys[path]:  # or it was saved meanwhile
            kept[keys[path]] = entries
        yield path, entries or []
    if kept.keys() != before.keys() and (before or len(keys) >= _LEAST_FILES):
        with suppress(OSError):
            _save(store, kept)


def _read(root: Path, path: Path) -> list[Entry] | None:
    try:
        return entries_on_disk(root, path)
    except Exception:
        return None  # it lends no examples, and is refused by name if it is a target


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


def _load(store: Path) -> dict[str, list[Entry]]:
    gc.disable()  # collections would double the time, and find nothing
    try:
        return {key: [*map(_entry, rows)] for key, rows in json.loads(store.read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
    finally:
        gc.enable()


def _entry(row: Any) -> Entry:
    (language, kind, name, owner, params, words), summary, descriptions = row
    params = tuple(Param(*fields) for fields in params)
    return Entry(
        Profile(language, Kind(kind), name, owner, params, tuple(words)),
        summary,
        tuple((Param(*fields), text) for fields, text in descriptions),
    )


def _save(store: Path, entries: dict[str, list[Entry]]) -> None:
    folder = store.parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
        draft.write(json.dumps(entries, default=astuple, separators=(",", ":")))
    Path(draft.name).replace(store)
    for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
        old.unlink()
