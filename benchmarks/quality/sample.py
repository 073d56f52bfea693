"""The functions that every system is asked about, and what is left of their projects."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from benchmarks.quality.projects import (
    Function,
    Scanned,
    code_text,
    scan,
    scan_project,
    without_docs,
)
from sscs_core.docstrings.reading import prose_of
from sscs_core.features.words import subtokens
from sscs_core.languages.base import Definition
from sscs_core.project import files
from sscs_core.records import Ask, Kind
from sscs_core.training.sources import Origin, read_manifest

REPOSITORY = Path(__file__).resolve().parents[2]
WORK = REPOSITORY / "train" / "work" / "quality"
PER_COLUMN = 200
COLUMNS = {
    "Python": {"python"},
    "Java": {"java"},
    "JS and TS": {"javascript", "typescript"},
    "Go": {"go"},
}
_SEED = "quality"


@dataclass(frozen=True)
class Target:
    """A function whose doc comment has been taken away."""

    id: str
    definition: Definition
    code: str
    reference: str
    descriptions: Mapping[Ask, str]  # what its doc said of parameters, result and exceptions


@dataclass(frozen=True)
class Project:
    """A project's targets, and its files as they are without the docs of any of them."""

    column: str
    root: Path
    targets: list[Target]
    files: dict[str, Scanned]


def draw(corpus: Path, split: str, per_column: int = PER_COLUMN) -> Iterator[Project]:
    """Draw each column's targets, in equal shares from the split's projects of its languages."""
    origins = [o for o in read_manifest(REPOSITORY / "train" / "manifest.toml") if o.split == split]
    for column, languages in COLUMNS.items():
        chosen = [origin for origin in origins if languages.intersection(origin.languages)]
        yield from draw_column(column, chosen, corpus.resolve(), per_column, WORK)


def draw_column(
    column: str, origins: Sequence[Origin], corpus: Path, size: int, work: Path
) -> Iterator[Project]:
    """Draw from some projects in turn, so that one makes up for another that runs out."""
    scans = {origin.name: scan_project(origin, corpus, work) for origin in origins}
    queues = [[(name, each) for each in _shuffled(name, scans[name])] for name in scans]
    drawn = list(filter(None, chain.from_iterable(zip_longest(*queues))))[:size]
    for name, scanned in scans.items():
        own = [function for project, function in drawn if project == name]
        yield _project(column, corpus / name, scanned, own)


def _shuffled(project: str, scanned: Mapping[str, Scanned]) -> list[Function]:
    functions = [function for file in scanned.values() for function in file.functions]
    said = Counter(subtokens(function.summary) for function in functions)
    eligible = [
        function
        for function in functions
        if function.kind is not Kind.CONSTRUCTOR
        and not (function.name.startswith("__") and function.name.endswith("__"))
        and 3 <= len(function.summary.split()) <= 30
        and said[subtokens(function.summary)] == 1
    ]
    # By hash, so that one function more or less leaves the rest of the sample as it was.
    return sorted(
        eligible, key=lambda f: hashlib.sha256((_SEED + _id(project, f)).encode()).digest()
    )


def _id(project: str, function: Function) -> str:
    return f"{project}/{function.path}:{function.line}:{function.name}"


def _project(
    column: str, root: Path, scanned: Mapping[str, Scanned], drawn: Sequence[Function]
) -> Project:
    by_path: defaultdict[str, list[Function]] = defaultdict(list)
    for function in drawn:
        by_path[function.path].append(function)
    project = Project(column, root, [], dict(scanned))
    for path, functions in sorted(by_path.items()):
        file = files.read(root / path)
        bare = without_docs(file, [function.position for function in functions])
        project.files[path] = scan(bare, path)
        before, after = file.definitions(), bare.definitions()
        for function in sorted(functions):
            definition, prose = after[function.position], prose_of(before[function.position])
            project.targets.append(
                Target(
                    _id(root.name, function),
                    definition,
                    code_text(definition),
                    function.summary,
                    prose.entries if prose else {},
                )
            )
    return project
