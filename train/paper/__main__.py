"""python -m train.paper: the commands of docs/paper.md."""

from pathlib import Path

import click

from sscs_core.cli.console import Command
from sscs_core.features.config import PRESETS
from sscs_core.inference.bundle import SHIPPED, Bundle
from sscs_core.project.parallel import cores
from sscs_core.records import SscsError
from sscs_core.training.recipe import RECIPES as PRESET_RECIPES
from sscs_core.training.recipe import changed, read_changes
from sscs_core.training.storage import replace_file
from train.paper.figures import curves, examples
from train.paper.markdown import page
from train.paper.peers import compared
from train.paper.report import Results, report
from train.paper.results import evaluated, metrics, read_result
from train.paper.runs import Data, Study
from train.paper.variants import FULL, RECIPES, VARIANTS
from train.paper.verdicts import SEEDS

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder of the results. The same command goes on where it stopped.",
)
_language = click.option("--lang", metavar="NAME", help="The language of rows that state none.")
_recipes = click.option("--recipe", "extra", type=_FILE, multiple=True, help="Further changes.")


@click.group()
def main() -> None:
    """Test the paper's claims."""


@main.command(cls=Command)
@click.argument("train", type=_FILE)
@click.argument("valid", type=_FILE)
@click.argument("test", type=_FILE)
@_out
@_language
@click.option(
    "--size", type=click.Choice(["reduced", "full"]), default="reduced", show_default=True
)
@_recipes
@click.option(
    "--only",
    type=click.Choice(list(VARIANTS)),
    multiple=True,
    help="Run this variant and the full model, and not the whole set.",
)
@click.option("--seeds", type=_COUNT, default=SEEDS, show_default=True, help="Of the full model.")
@click.option("--jobs", type=_COUNT, help="Runs at once. [default: one a core; 1 at full size]")
def claims(
    train: Path,
    valid: Path,
    test: Path,
    out: Path,
    lang: str | None,
    size: str,
    extra: tuple[Path, ...],
    only: tuple[str, ...],
    seeds: int,
    jobs: int | None,
) -> None:
    """Train every variant, score it, and write the tables, verdicts, curves and examples."""
    sized = [RECIPES / "reduced.toml"] if size == "reduced" else []
    study = Study(out, Data(train, valid, test, lang), (RECIPES / "table2.toml", *sized, *extra))
    model, training = read_changes(study.recipes)
    changed(PRESETS["paper"], model)
    recipe = changed(PRESET_RECIPES["paper"], training)
    if recipe.minutes or recipe.keep_best != "bleu":
        raise SscsError('a set needs a budget in steps or epochs, and keep_best = "bleu"')
    runs = study.runs([name for name in VARIANTS if name in (FULL, *(only or VARIANTS))], seeds)
    study.complete(runs, jobs or (cores() if sized else 1))

    click.echo("writing the report", err=True)
    results: Results = {}
    for run in runs:
        results.setdefault(run.variant, []).append(read_result(run, metrics(True)))
    rows, _ = evaluated(runs[0].folder)
    replace_file(out / "curves.svg", curves(results))
    replace_file(out / "examples.md", page(examples(results, rows)))
    replace_file(out / "claims.md", page(report(results, rows, study.described())))
    click.echo(out / "claims.md")


@main.command(cls=Command)
@click.argument("data", type=_FOLDER)
@_out
@click.option("--model", type=_FOLDER, default=SHIPPED, help="[default: the shipped model]")
@click.option("--corpus", type=_FOLDER, help="The fetched projects, to search for test rows.")
def peers(data: Path, out: Path, model: Path, corpus: Path | None) -> None:
    """Score a model beside the other systems of every DATA/*/test*.jsonl* file."""
    paths = sorted(data.glob("*/test*.jsonl*"))
    if not (tests := {f"{p.parent.name}/{p.name.partition('.')[0]}": p for p in paths}):
        raise SscsError(f"{data}: no */test*.jsonl* files")
    replace_file(out / "peers.md", page(compared(Bundle.open(model), tests, out, corpus)))
    click.echo(out / "peers.md")


@main.command("by-heart", cls=Command)
@click.argument("data", type=_FILE)
@_language
@_recipes
@click.option("--rows", type=_COUNT, default=20, show_default=True, help="Functions to learn.")
def by_heart(data: Path, lang: str | None, extra: tuple[Path, ...], rows: int) -> None:
    """Check that the full-size network learns a small set in both directions; exit 1 if not."""
    from sscs_core.training.hardware import hardware
    from train.paper.by_heart import learn, small_set

    model, training = read_changes([RECIPES / "table2.toml", RECIPES / "by_heart.toml", *extra])
    config, recipe = changed(PRESETS["paper"], model), changed(PRESET_RECIPES["paper"], training)
    with hardware() as machine:
        for step, loss, tally in learn(small_set(data, lang, rows), config, recipe, machine):
            exact = "".join(f", {way} {count}/{rows} exact" for way, count in tally.items())
            click.echo(f"step {step}: loss {loss:.3f}{exact}")
            if set(tally.values()) == {rows}:
                return
    raise click.exceptions.Exit(1)


if __name__ == "__main__":
    main()
