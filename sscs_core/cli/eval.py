"""The `sscs eval` command."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sscs_core.cli.console import Console
from sscs_core.cli.options import model_option, overrides
from sscs_core.records import SscsError

if TYPE_CHECKING:
    from sscs_core.training.datasets import Row
    from sscs_core.training.evaluation import Evaluation
    from sscs_core.training.predicting import Predictor


@click.command("eval")
@click.argument("data", type=click.Path(path_type=Path))
@model_option
@click.option("--system", metavar="NAME", help="Score these stored predictions, not a model.")
@click.option("--against", metavar="NAME", help="Test the gap to these stored predictions.")
@click.option("--lang", metavar="NAME", help="Only this language; also that of rows without one.")
@click.option("--dedup", is_flag=True, help="Only rows that the set's training split lacks.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N rows.")
@click.option("--clean", is_flag=True, help="Mask numbers and cut word endings before scoring.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the rows as JSON Lines to a new file, the model's predictions under its name.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def eval(
    data: Path,
    model: Path | None,
    system: str | None,
    against: str | None,
    lang: str | None,
    dedup: bool,
    limit: int | None,
    clean: bool,
    save: Path | None,
    as_json: bool,
) -> None:
    """Score a model, or stored predictions, against the summaries in DATA.

    DATA is JSON Lines (plain, .gz or .xz) with language, code and summary, a CodeSearchNet
    file, or the code file of a pair of text files.

    \b
    Examples:
      sscs eval test.jsonl.xz --model runs/full --json
      sscs eval test.jsonl.xz --system Tram --against Rencos
    """
    from sscs_core.training.evaluation import evaluate
    from sscs_core.training.meteor import VARIANT, load_meteor
    from sscs_core.training.metrics import METRICS

    if system is not None and (model or save):
        raise SscsError("--system scores stored predictions, so it takes no --model or --save")
    console, metrics = Console(), dict(METRICS)
    rows = _selected(data, lang, dedup, limit)
    notes: dict[str, object] = {"meteor_variant": VARIANT}
    try:
        metrics["meteor"] = load_meteor()
    except SscsError as error:
        notes["meteor_missing"] = str(error)

    with ExitStack() as stack:
        predictor = None
        if system is None:
            system = save.name.partition(".json")[0] if save else "this model"
            if system == against:
                raise SscsError(f"--save would replace the predictions of {against}")
            predictor = _predictor(model, system)
            rows = predictor.predicted(rows)
        if save:
            rows = _tapped(rows, stack.enter_context(_saving(save)))
        step = stack.enter_context(console.progress("scoring", limit, "rows"))
        result = evaluate(_tapped(rows, step), metrics, system, against, clean)

    if predictor:
        notes |= {"from_name": predictor.from_name, "unparsed": predictor.unparsed}
    for line in [_json(result, notes)] if as_json else _table(result, against, notes):
        console.print(line)


def _selected(data: Path, language: str | None, dedup: bool, limit: int | None) -> Iterator[Row]:
    from sscs_core.training.datasets import read_rows

    rows = islice(
        (row for row in read_rows(data, language) if row.in_dedup_test or not dedup), limit
    )
    if (first := next(rows, None)) is None:
        marked = ' marked "in_dedup_test"' if dedup else ""
        raise SscsError(f"{data}: no {f'{language} ' if language else ''}rows{marked}")
    return chain([first], rows)


def _predictor(model: Path | None, system: str) -> Predictor:
    from sscs_core.project.settings import find_root, load_settings
    from sscs_core.service.author import Author
    from sscs_core.training.predicting import Predictor

    settings = load_settings(find_root(Path()), overrides(no_examples=True, model=model))
    return Predictor(Author(settings), system)


@contextmanager
def _saving(path: Path) -> Iterator[Callable[[Row], object]]:
    from sscs_core.training.datasets import opened

    stream = opened(path, "xb")
    try:
        with stream:
            yield lambda row: stream.write(json.dumps(asdict(row)).encode() + b"\n")
    except BaseException:
        path.unlink()  # half a data set would pass for a whole one
        raise


def _tapped(rows: Iterable[Row], on_row: Callable[[Row], object]) -> Iterator[Row]:
    for row in rows:
        on_row(row)
        yield row


def _json(result: Evaluation, notes: dict[str, object]) -> str:
    scores = result.scores
    report: dict[str, object] = {"bleu": None, "rouge_l": None, "meteor": None}
    report |= {name: round(score.mean, 4) for name, score in scores.items()}
    report |= {"rows": result.rows, "left_out": result.left_out, **notes}
    report["intervals"] = {name: _rounded(score[1:]) for name, score in scores.items()}
    if result.comparisons:
        report["against"] = {
            name: {"lead": round(lead.mean, 4), "interval": _rounded(lead[1:]), "p": round(p, 4)}
            for name, (lead, p) in result.comparisons.items()
        }
    return json.dumps(report)


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(value, 4) for value in values]


def _table(result: Evaluation, against: str | None, notes: dict[str, object]) -> Iterator[str]:
    yield f"{'':16}{'mean':>7}  95% interval" + (f"       lead over {against}" if against else "")
    for name, (mean, low, high) in result.scores.items():
        line = f"{name:16}{mean:7.2f}  {f'{low:.2f} to {high:.2f}':17}"
        if against is not None:
            lead, p = result.comparisons[name]
            line += f"  {lead.mean:+.2f} ({lead.low:+.2f} to {lead.high:+.2f}), p = {p:.4f}"
        yield line.rstrip()
    yield ""
    for name, value in {"rows": result.rows, "left_out": result.left_out, **notes}.items():
        yield f"{name}: {value}"
