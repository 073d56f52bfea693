"""Score our model and three other systems on the same functions of unseen projects.

python -m benchmarks.quality CORPUS [--split test] [--model DIR]
"""

import json
from pathlib import Path

import click

from benchmarks.quality.chat import Store
from benchmarks.quality.options import sample_options
from benchmarks.quality.sample import WORK, draw
from benchmarks.quality.systems import add_ours, baseline_records
from benchmarks.quality.table import table
from sscs_core.cli.console import Command
from sscs_core.cli.options import model_option


@click.command(cls=Command, help=__doc__)
@sample_options
@model_option
@click.option("--descriptions", is_flag=True, help="Also describe parameters and results.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=WORK,
    help="Where SPLIT.md and SPLIT.jsonl go. [default: train/work/quality]",
)
def main(
    corpus: Path, split: str, per_column: int, model: Path | None, descriptions: bool, out: Path
) -> None:
    store, records = Store.of(split), []
    for project in draw(corpus, split, per_column):
        own = baseline_records(project, store)
        add_ours(project, own, model, descriptions)
        records += own
    scores = table(records)
    out.mkdir(parents=True, exist_ok=True)
    (out / f"{split}.md").write_text(scores, encoding="utf-8")
    (out / f"{split}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    click.echo(f"{scores}\nEvery output, with its code: {out / split}.jsonl")


if __name__ == "__main__":
    main()
