"""Trains and evaluates a set of models. A stage whose file exists is not done again."""

import json
import time
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import click

from sscs_core.inference.bundle import MANIFEST
from sscs_core.records import SscsError
from sscs_core.training.datasets import read_rows
from sscs_core.training.recipe import read_changes
from sscs_core.training.samples import Corpus
from sscs_core.training.storage import replace_file
from train.paper.processes import EVAL, TRAIN, Processes
from train.paper.variants import FULL, RECIPES

_CORPUS = "corpus.db"


class Run(NamedTuple):
    """One variant with one seed."""

    variant: str
    seed: int
    folder: Path

    @property
    def model(self) -> Path:
        """The bundle, with its checkpoint and TensorBoard's logs."""
        return self.folder / "model"


class Data(NamedTuple):
    """The three splits of a data set."""

    train: Path
    valid: Path
    test: Path
    language: str | None


@dataclass(frozen=True)
class Study:
    """What a set of runs shares."""

    out: Path
    data: Data
    recipes: tuple[Path, ...]  # before each variant's own

    def runs(self, variants: list[str], seeds: int) -> list[Run]:
        """List the full model's seeds, and one run of every other variant."""
        return [
            Run(variant, seed, self.out / "runs" / f"{variant}-{seed}")
            for variant in variants
            for seed in range(seeds if variant == FULL else 1)
        ]

    def complete(self, runs: list[Run], jobs: int) -> None:
        """Do whatever is left to do."""
        splits = {
            name: _checksum(path, self.data.language)
            for name, path in zip(Data._fields, self.data[:3], strict=False)
        }
        hold_to(self.out / "plan.json", {"data": splits, "recipes": read_changes(self.recipes)})
        processes = Processes(jobs)
        processes.each(lambda _: self._prepare(processes), [None])
        processes.each(lambda run: self._finish(processes, run), runs)

    def described(self) -> str:
        """Say what the models learned from, counting only the rows that parsed."""
        with closing(Corpus(self.out / _CORPUS)) as corpus:
            pairs = sum(map(len, corpus.rows(False).values()))
        train, valid, test = (f"`{path.parent.name}/{path.name}`" for path in self.data[:3])
        recipes = ", ".join(f"`{path.name}`" for path in self.recipes)
        return (
            f"Trained on {pairs:,} pairs of {train}, validated on {valid} and tested on {test}."
            f" Recipes: {recipes}."
        )

    @property
    def _language(self) -> list[str]:
        return ["--lang", self.data.language] if self.data.language else []

    def _prepare(self, processes: Processes) -> None:
        if not (corpus := self.out / _CORPUS).exists():
            click.echo("preparing the corpus", err=True)
            splits = ["--data", self.data.train, "--valid", self.data.valid, *self._language]
            processes.call([*TRAIN, *splits, "--prepare", corpus], self.out / "log.txt")

    def _finish(self, processes: Processes, run: Run) -> None:
        from sscs_core.training.run import CHECKPOINT

        own, seed = RECIPES / f"{run.variant}.toml", run.folder / "seed.toml"
        hold_to(run.folder / "plan.json", read_changes([own]))
        if not (run.model / MANIFEST).exists():
            click.echo(f"training {run.folder.name}", err=True)
            replace_file(seed, f"[training]\nseed = {run.seed}\n".encode())
            start: list[str | Path] = ["--preset", "paper", "--prepared", self.out / _CORPUS]
            start += [part for path in (*self.recipes, own, seed) for part in ("--recipe", path)]
            if (run.model / CHECKPOINT / "run.json").exists():
                start = ["--resume"]
            processes.call([*TRAIN, *start, "--out", run.model], run.folder / "log.txt")
        predict(processes, run.model, self.data.test, run.folder, self._language)


def predict(
    processes: Processes, model: Path, test: Path, folder: Path, options: list[str]
) -> None:
    """Leave a model's predictions in `ours.jsonl`, then what `sscs eval` said in `eval.json`."""
    if (folder / "eval.json").exists():
        return
    click.echo(f"evaluating {folder.name}", err=True)
    saved, started = folder / "ours.jsonl", time.monotonic()
    saved.unlink(missing_ok=True)
    command = [*EVAL, test, "--model", model, *options, "--save", saved, "--json"]
    report = json.loads(processes.call(command, folder / "log.txt"))
    report["seconds"] = time.monotonic() - started
    replace_file(folder / "eval.json", json.dumps(report).encode())


def hold_to(path: Path, plan: Any) -> None:
    """Record what a folder's results come from, and refuse to mix in anything else."""
    text = json.dumps(plan, indent=1, sort_keys=True).encode()
    if not path.exists():
        replace_file(path, text)
    elif path.read_bytes() != text:
        raise SscsError(f"{path}: made with other data, recipes or weights; pass another --out")


def _checksum(path: Path, language: str | None) -> int:
    # Of the rows, since a split can be two files; and so a bad row shows before any training.
    checksum = 0
    for row in read_rows(path, language):
        checksum = zlib.crc32(f"{row.code}\0{row.summary}\0".encode(), checksum)
    if not checksum:
        raise SscsError(f"{path}: no rows")
    return checksum
