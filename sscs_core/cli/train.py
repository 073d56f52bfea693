"""sscs-train."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from sscs_core.cli.console import Command
from sscs_core.cli.train_data import DataFlags
from sscs_core.features.config import PRESETS
from sscs_core.inference.bundle import SHIPPED
from sscs_core.records import SscsError

_DEFAULT_MINUTES = 10
_PATH = click.Path(path_type=Path)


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
    help="How long to train; with --resume, how much longer."
    f" [default: the recipe's budget, else {_DEFAULT_MINUTES}]",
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
    data = DataFlags(**flags)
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

    if (resume or export) and (recipes or model):
        raise SscsError(
            "a checkpoint keeps its own recipe and model; leave out --recipe and --model"
        )
    rival, where = None, f" --out {out}" if out else ""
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
        run = Run.open(out)
        if resume:
            data.check_against(run)
        if data.prepared:  # it may have moved with the checkpoint
            run = replace(run, corpus=str(data.prepared.resolve()))
        loop = Loop(run, machine, minutes if resume else None)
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
        click.echo(f"Trained. Where ONNX is installed, run: sscs-train --export{where}")
        return

    from sscs_core.training.publish import publish

    click.echo("\n".join(publish(loop, out, rival)))
    loop.corpus.close()
    if not export:
        remove_run(loop.run)


if __name__ == "__main__":  # for torchrun -m
    main()
