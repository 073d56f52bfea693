"""Gathers samples from a folder, a manifest's projects, data files or the machine."""

import sys
import tempfile
import zipfile
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from sscs_core.features.graph import code_of
from sscs_core.languages.registry import LANGUAGES
from sscs_core.project.settings import Settings, find_root, load_settings
from sscs_core.records import Request, SscsError
from sscs_core.training.cleaning import fingerprints
from sscs_core.training.datasets import read_rows
from sscs_core.training.labels import mine_labelled, read_labels
from sscs_core.training.mining import mine, mine_undocumented
from sscs_core.training.predicting import definition_of
from sscs_core.training.samples import Sample
from sscs_core.training.sources import Origin, read_manifest

_ENOUGH = 200
_MACHINE_SHARE = 2000


def from_source(folder: Path, languages: Collection[str]) -> Iterator[Sample]:
    """Mine one folder, split by file."""
    return mine(folder.resolve(), load_settings(find_root(folder)), languages, set(), None)


def from_project(root: Path, languages: Collection[str]) -> Iterator[Sample]:
    """Mine a project; where it has few docs, add the sources that the machine holds."""
    seen: set[Hashable] = set()
    samples = list(mine(root, load_settings(root), languages, seen, None))
    yield from samples
    if len(samples) >= _ENOUGH:
        return
    languages = languages or {sample.request.code.language for sample in samples}
    # The project's own files judge the result whenever it has some to spare.
    held_out = False if any(sample.held_out for sample in samples) else None
    for folder in _machine_folders(root, languages):
        yield from islice(mine(folder, Settings(folder), languages, seen, held_out), _MACHINE_SHARE)


def from_manifest(
    manifest: Path, folder: Path, languages: Collection[str], excluded: Sequence[Path]
) -> Iterator[Sample]:
    """Mine the fetched training and validation projects, leaving out what matches data files."""
    seen: set[Hashable] = set()
    for path in excluded:
        for sample in from_data(path, None):
            seen |= fingerprints(sample.request.code, sample.answers[0])
    origins = [origin for origin in read_manifest(manifest) if origin.split != "test"]
    for origin, top, wanted in _projects(origins, folder, languages):
        samples = mine(top, Settings(top), wanted, seen, origin.split == "validation")
        yield from islice(samples, origin.samples)
    # Undocumented code comes last, so that it takes no documented copy's place.
    training = [origin for origin in origins if origin.split == "train"]
    seen_before, labels_in = frozenset(seen), cache(read_labels)  # the projects share a file
    for origin, top, wanted in _projects(training, folder, languages):
        if origin.labels:
            yield from mine_labelled(top, wanted, seen_before, labels_in(origin.labels))
        yield from islice(mine_undocumented(top, Settings(top), wanted, seen), origin.samples)


def _projects(
    origins: Sequence[Origin], folder: Path, languages: Collection[str]
) -> Iterator[tuple[Origin, Path, set[str]]]:
    """Yield the projects that have any of some languages, each with its folder and which."""
    for origin in tqdm(origins, "Mining", unit=" projects", disable=None, leave=False):
        top = (folder / origin.name).resolve(strict=True)
        if wanted := set(origin.languages).intersection(languages or LANGUAGES):
            yield origin, top, wanted


def from_data(path: Path, language: str | None, held_out: bool | None = None) -> Iterator[Sample]:
    """Read a data set as it is. With `held_out` None, every twentieth row validates."""
    dropped, number = 0, -1
    for number, row in enumerate(read_rows(path, language)):
        if row.summary.strip() and (definition := definition_of(row)):
            part = number % 20 == 0 if held_out is None else held_out
            yield Sample(Request(code_of(definition)), (row.summary,), path.name, part)
        else:
            dropped += 1
    if number < 0:
        raise SscsError(f"{path}: no {f'{language} ' if language else ''}rows")
    if dropped:
        tqdm.write(f"{path}: left out {dropped:,} rows with no function or summary", sys.stderr)


def _machine_folders(root: Path, languages: Collection[str]) -> Iterable[Path]:
    for language in LANGUAGES.values():
        if languages and language.name not in languages:
            continue
        for place in filter(Path.exists, language.library_sources(root)):
            if place.is_dir():
                yield place
                continue
            with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(place) as archive:
                archive.extractall(folder, archive.namelist()[:_MACHINE_SHARE])
                yield Path(folder)
