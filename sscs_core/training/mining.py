"""Samples from a project's documented definitions."""

import random
import zlib
from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sscs_core.docstrings.reading import prose_of
from sscs_core.features.graph import code_of
from sscs_core.inference.form import Form
from sscs_core.languages.registry import language_for
from sscs_core.project.entries import Entry, Profile, entry_of, own_source, profile_of
from sscs_core.project.files import walk
from sscs_core.project.index import ExampleIndex
from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings, enclosing_project
from sscs_core.records import SUMMARY, Ask, Code, Kind, Request, Task
from sscs_core.training.cleaning import Boilerplate, fingerprints, is_description, trimmed
from sscs_core.training.samples import Sample

EXAMPLES = 4  # one more than the model reads, so that training can leave one out
_NAMESAKES = 4  # of one project's undocumented functions
_FEWEST_NODES = 18  # below that, a function is a getter or a stub


class Pair(NamedTuple):
    """A definition and what its author wrote."""

    path: Path
    code: Code
    profile: Profile
    sentences: dict[Ask, str]


def read_project(
    top: Path, settings: Settings, languages: Collection[str]
) -> tuple[list[Pair], ExampleIndex]:
    """Return a project's pairs in a fixed random order, and the index of its examples."""
    paths = source_paths(top, settings, languages)
    pairs, index = [], ExampleIndex()
    for path, (found, entries) in zip(
        paths, map_files(partial(_read_file, top), paths), strict=True
    ):
        pairs += found
        index.put(path, entries)
    random.Random(0).shuffle(pairs)
    return pairs, index


def mine(
    top: Path,
    settings: Settings,
    languages: Collection[str],
    seen: set[Hashable],
    held_out: bool | None,
) -> Iterator[Sample]:
    """Yield a project's clean samples, but none that matches one in `seen`, which grows.

    With `held_out` None, the project is split by file.
    """
    pairs, index = read_project(top, settings, languages)
    validation, boilerplate = _held_out_files({pair.path for pair in pairs}, top), Boilerplate()
    for path, code, profile, sentences in pairs:
        keys = fingerprints(code, sentences[SUMMARY] or str(sentences))
        if not seen.isdisjoint(keys):
            continue
        seen |= keys
        request = Request(code, index.examples(path, profile, EXAMPLES))
        form = Form(request)
        clean = {
            ask: trimmed(text, request.examples)
            for ask, text in sentences.items()
            if is_description(ask, text, form)
        }
        part = path in validation if held_out is None else held_out
        sample = Sample(request._replace(asks=tuple(clean)), tuple(clean.values()), top.name, part)
        if thinned := boilerplate.thinned(sample):
            yield thinned


def mine_undocumented(
    top: Path, settings: Settings, languages: Collection[str], seen: set[Hashable]
) -> Iterator[Sample]:
    """Yield undocumented functions whose names are worth guessing, but none that is in `seen`."""
    paths = source_paths(top, settings, languages)
    codes = [code for found in map_files(partial(_read_bare, top), paths) for code in found]
    random.Random(0).shuffle(codes)
    namesakes: Counter[str] = Counter()
    for code in codes:
        keys = fingerprints(code, str(code.lines))
        namesakes[code.name] += 1
        if namesakes[code.name] <= _NAMESAKES and seen.isdisjoint(keys):
            seen |= keys
            yield Sample(Request(code, asks=()), (), top.name)


def source_paths(top: Path, settings: Settings, languages: Collection[str]) -> list[Path]:
    # A plain folder of projects is a corpus; a project does not learn from those inside it.
    is_one_project = enclosing_project(top) == top
    return [
        path
        for path in walk([top], settings, may_enter=lambda project: not is_one_project)
        if (language := language_for(path)) and (not languages or language.name in languages)
    ]


def _read_bare(root: Path, path: Path) -> list[Code]:
    if (file := own_source(root, path)) is None:
        return []
    codes = (
        code_of(definition)
        for definition in file.definitions()
        if definition.kind in (Kind.FUNCTION, Kind.METHOD)
        and len(definition.name) > 2
        and definition.doc is None
        and not definition.is_broken
    )
    return [code for code in codes if len(code.labels) >= _FEWEST_NODES]


def _held_out_files(files: set[Path], top: Path) -> set[Path]:
    """Choose a tenth by a hash of the name, so that a file keeps its side as a project grows."""
    hashes = sorted((zlib.crc32(bytes(path.relative_to(top))) / 2**32, path) for path in files)
    chosen = [path for share, path in hashes if share < 0.1] or [path for _, path in hashes[:1]]
    return set(chosen[: len(files) // 2])


def _read_file(root: Path, path: Path) -> tuple[list[Pair], list[Entry]]:
    if (file := own_source(root, path)) is None:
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
