"""sscs-train."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sscs_core.cli.console import Command
from sscs_core.features.config import PRESETS
from sscs_core.inference.bundle import SHIPPED
from sscs_core.records import SscsError

if TYPE_CHECKING:
    from sscs_core.training.samples import Sample

_DEFAULT_MINUTES = 10
_PATH = click.Path(path_type=Path)


@dataclass(frozen=True)
class _Data:
    """The flags that say what to learn from."""

    languages: tuple[str, ...]
    source: Path | None
    data: Path | None
    valid: Path | None
    prepared: Path | None
    manifest: Path | None
    exclude: tuple[Path, ...]

    def check(self) -> None:
        if sum(map(bool, (self.source, self.data, self.prepared))) > 1:
            raise SscsError("pass only one of --source, --data and --prepared")
        if (self.manifest and not self.source) or (self.valid and not self.data):
            raise SscsError("--manifest goes with --source, and --valid with --data")
        named = (self.source, self.data, self.valid, self.prepared, self.manifest, *self.exclude)
        for path in filter(None, named):
            path.stat()
        if self.source and not self.source.is_dir():
            raise SscsError(f"{self.source}: --source takes a folder")

    def samples(self) -> tuple[Iterable["Sample"], str]:
        from sscs_core.languages.registry import LANGUAGES
        from sscs_core.training import corpus

        if unknown := set(self.languages) - LANGUAGES.keys():
            raise SscsError(f"unsupported language {min(unknown)}; use {', '.join(LANGUAGES)}")
        if self.data:
            language = next(iter(self.languages), None)
            rows = corpus.from_data(self.data, language, False if self.valid else None)
            held_out = corpus.from_data(self.valid, language, True) if self.valid else ()
            return chain(rows, held_out), self.data.name
        if self.source and self.manifest:
            return corpus.from_manifest(
                self.manifest, self.source, self.exclude
            ), self.manifest.name
        if self.source:
            return corpus.from_source(self.source, self.languages), self.source.resolve().name
        return corpus.from_project(self.root(), self.languages), self.root().name

    def root(self) -> Path:
        from sscs_core.project.settings import enclosing_project, find_root

        here = Path.cwd()
        if self.source and not enclosing_project(here):
            return find_root(self.source.resolve())
        return find_root(here)


@click.command(
    cls=Command,
    epilog="\b\nExamples:\n  sscs-train --source . --minutes 10\n"
    "  sscs-train --lang java --data train.jsonl --preset paper --out models/paper",
)
@click.option("--lang", "languages", multiple=True, metavar="NAME", help="Only this language.")
@click.option("--source", type=_PATH, metavar="DIR", help="Learn from this folder's docstrings.")
@click.option("--data", type=_PATH, metavar="FILE", help="Learn from a data set.")
@click.option("--valid", type=_PATH, metavar="FILE", help="The data set's validation part.")
@click.option("--prepared", type=_PATH, metavar="FILE", help="Learn from a prepared corpus.")
@click.option("--manifest", type=_PATH, metavar="FILE", help="Lists the projects under --source.")
@click.option(
    "--exclude",
    type=_PATH,
    multiple=True,
    metavar="FILE",
    help="With --manifest, leave out the functions of this test set.",
)
@click.option("--prepare", type=_PATH, metavar="FILE", help="Write a prepared corpus and stop.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="default", show_default=True)
@click.option("--recipe", "recipes", type=_PATH, multiple=True, help="Changes to the preset.")
@click.option("--from-scratch", is_flag=True, help="Start from random weights.")
@click.option("--model", type=_PATH, metavar="DIR", help="Start from this bundle.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help=f"How long to train; with --resume, how much longer. [default: {_DEFAULT_MINUTES}]",
)
@click.option("--out", type=_PATH, metavar="DIR", help="Save here, and not for this project.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint.")
@click.option("--export", is_flag=True, help="Make a bundle of the checkpoint, without training.")
def main(
    prepare: Path | None,
    preset: str,
    recipes: tuple[Path, ...],
    from_scratch: bool,
    model: Path | None,
    minutes: float | None,
    out: Path | None,
    resume: bool,
    export: bool,
    **flags: Any,
) -> None:
    """Train a model: by default, tune the shipped one on the current project."""
    data = _Data(**flags)
    data.check()
    if prepare:
        from sscs_core.training.samples import write_corpus

        write_corpus(prepare, *data.samples())
        return
    if not all(map(find_spec, ("torch", "safetensors", "tensorboard"))):
        raise SscsError("training needs the train extra: pip install '.[train]' in a clone of sscs")

    from sscs_core.training.hardware import hardware
    from sscs_core.training.loop import Loop
    from sscs_core.training.recipe import RECIPES, TUNING, changed, read_changes
    from sscs_core.training.run import Run, Start, create_run, remove_run

    rival = None
    if out is None:
        from sscs_core.project.models import tuned_folder, unset_folder

        out, rival = tuned_folder(data.root()), unset_folder(data.root())
    with hardware() as machine:
        if not (resume or export) and machine.rank == 0:
            tunes = not (from_scratch or model or preset != "default")
            model_changes, recipe_changes = read_changes(recipes)
            recipe = changed(TUNING if tunes else RECIPES[preset], recipe_changes)
            if minutes or not (recipe.minutes or recipe.steps or recipe.epochs):
                recipe = replace(recipe, minutes=minutes or _DEFAULT_MINUTES)
            start = Start(preset, SHIPPED if tunes else model, model_changes)
            create_run(out, data.prepared or data.samples(), data.languages, start, recipe)
        machine.greatest(0)
        loop = Loop(Run.open(out), machine, minutes if resume else None)
        try:
            if not export:
                loop.train()
        except KeyboardInterrupt:
            if machine.rank == 0:
                click.echo(f"Kept step {loop.progress.step}; add --resume to go on.", err=True)
            raise
    if machine.rank:
        return
    if not all(map(find_spec, ("onnx", "onnxruntime"))):
        click.echo(f"Trained. Where ONNX is installed, run: sscs-train --export --out {out}")
        return

    from sscs_core.training.publish import publish

    click.echo("\n".join(publish(loop, out, rival)))
    loop.corpus.close()
    if not export:
        remove_run(loop.run)


if __name__ == "__main__":  # for torchrun -m
    main()
