"""Which of the shipped model's projects a test set draws on. Its rows name no project."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from sscs_core.languages.registry import language_for
from sscs_core.records import SscsError
from sscs_core.training.datasets import Row
from sscs_core.training.predicting import definition_of
from sscs_core.training.sources import Origin, read_manifest

MIN_WORDS = 6  # shorter sentences recur by chance
MANIFEST = Path(__file__).parents[1] / "manifest.toml"
_LETTERS = bytes(c if bytes([c]).isalnum() else 32 for c in range(256)).lower()

_Index = dict[tuple[bytes, ...], list[tuple[str, int]]]  # from opening words to a set and row


def shared_projects(sets: Mapping[str, Sequence[Row]], corpus: Path) -> dict[str, Counter[str]]:
    """Count each set's rows by the training or validation project that holds them."""
    index: _Index = defaultdict(list)
    for name, rows in sets.items():
        for number, row in enumerate(rows):
            if len(words := _words(row.summary.encode())) >= MIN_WORDS:
                index[tuple(words[:MIN_WORDS])].append((name, number))
    counts: dict[str, Counter[str]] = {name: Counter() for name in sets}
    for origin in read_manifest(MANIFEST):
        if origin.split != "test":
            for name, _ in _found(origin, corpus / origin.name, sets, index):
                counts[name][origin.name] += 1
    return counts


def _found(
    origin: Origin, folder: Path, sets: Mapping[str, Sequence[Row]], index: _Index
) -> set[tuple[str, int]]:
    if not folder.is_dir():
        raise SscsError(f"{folder}: no such project; train/fetch.py fetches the corpus")
    languages = {row.language for rows in sets.values() for row in rows} & {*origin.languages}
    found, openings = set(), set(index)
    for path in folder.rglob("*") if languages else ():
        if not ((language := language_for(path)) and language.name in languages and path.is_file()):
            continue
        words = _words(source := path.read_bytes())
        runs = zip(*(words[shift:] for shift in range(MIN_WORDS)), strict=False)
        for opening in openings.intersection(runs):
            text = b" ".join(words)
            for name, number in index[opening]:
                row = sets[name][number]
                if row.language == language.name and _holds(source, text, row):
                    found.add((name, number))
    return found


def _holds(source: bytes, text: bytes, row: Row) -> bool:
    if b" ".join(_words(row.summary.encode())) not in text:
        return False
    definition = definition_of(row)
    return bool(definition and re.search(rb"\b%b\b" % re.escape(definition.name.encode()), source))


def _words(text: bytes) -> list[bytes]:
    return text.translate(_LETTERS).split()
