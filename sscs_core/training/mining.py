"""Samples from a project's documented definitions."""

import random
import zlib
from collections.abc import Collection, Hashable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sscs_core.docstrings.reading import prose_of
from sscs_core.features.graph import code_of
from sscs_core.inference.form import Form
from sscs_core.languages.registry import language_for
from sscs_core.project.entries import Entry, Profile, entry_of, profile_of
from sscs_core.project.files import origin, read, walk
from sscs_core.project.index import ExampleIndex
from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY, Ask, Code, Request, SscsError, Task
from sscs_core.training.cleaning import Boilerplate, fingerprints, is_description, trimmed
from sscs_core.training.samples import Sample

_EXAMPLES = 4  # one more than the model reads, so that training can leave one out


class Pair(NamedTuple):
    """A definition and what its author wrote."""

    path: Path
    code: Code
    profile: Profile
    sentences: dict[Ask, str]


def read_project(settings: Settings, languages: Collection[str]) -> tuple[list[Pair], ExampleIndex]:
    """Return a project's pairs in a fixed random order, and the index of its examples."""
    paths = [
        path
        for path in walk([settings.root], settings)
        if (language := language_for(path)) and (not languages or language.name in languages)
    ]
    pairs, index = [], ExampleIndex()
    for path, (found, entries) in zip(
        paths, map_files(partial(_read_file, settings.root), paths), strict=True
    ):
        pairs += found
        index.put(path, entries)
    random.Random(0).shuffle(pairs)
    return pairs, index


def mine(
    settings: Settings, languages: Collection[str], seen: set[Hashable], held_out: bool | None
) -> Iterator[Sample]:
    """Yield a project's clean samples, but none that matches one in `seen`, which grows.

    With `held_out` None, the project is split by file.
    """
    pairs, index = read_project(settings, languages)
    root, boilerplate = settings.root, Boilerplate()
    # By a hash of the name, so that a file stays on its side as the project changes.
    files = sorted({p.path for p in pairs}, key=lambda p: zlib.crc32(bytes(p.relative_to(root))))
    validation = set(files[: (len(files) + 8) // 10])
    for path, code, profile, sentences in pairs:
        keys = fingerprints(code, sentences[SUMMARY] or str(sentences))
        if not seen.isdisjoint(keys):
            continue
        seen |= keys
        request = Request(code, index.examples(path, profile, _EXAMPLES))
        form = Form(request)
        clean = {
            ask: trimmed(text, request.examples)
            for ask, text in sentences.items()
            if is_description(ask, text, form)
        }
        part = path in validation if held_out is None else held_out
        sample = Sample(request._replace(asks=tuple(clean)), tuple(clean.values()), root.name, part)
        if thinned := boilerplate.thinned(sample):
            yield thinned


def _read_file(root: Path, path: Path) -> tuple[list[Pair], list[Entry]]:
    try:
        file = read(path)
    except SscsError:
        return [], []
    if origin(path, root, file.source.data) != "source":
        return [], []
    pairs, entries = [], []
    for definition in file.definitions():
        if (prose := prose_of(definition)) is None or definition.is_broken:
            continue
        if entry := entry_of(definition):
            entries.append(entry)
        code = code_of(definition)
        sentences = {SUMMARY: prose.summary} | {
            ask: text
            for ask, text in prose.entries.items()
            if ask.task is Task.RETURN or ask.subject.rpartition(".")[2] in code.labels
        }
        pairs.append(
            Pair(path, code, entry.profile if entry else profile_of(definition), sentences)
        )
    return pairs, entries
