"""One model's scores beside the other systems' stored predictions, on every test set."""

import tomllib
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from sscs_core.inference.bundle import Bundle
from sscs_core.training.datasets import Row
from sscs_core.training.significance import compare, estimate
from train.paper.markdown import HEADINGS, escaped, interval, lead, table
from train.paper.overlap import MIN_WORDS, shared_projects
from train.paper.processes import Processes
from train.paper.results import OURS, evaluated, metrics, scored, subsets
from train.paper.runs import hold_to, predict

_PLAIN = ("rouge_l", "codexglue_bleu", "split_alike_bleu")
_NOTES = """\
These are not like-for-like. The TL-CodeSum and Wan systems were trained on each set's own
training split, whose projects are also the test split's. The paper's 49.78 (Java) and 37.48
(Python) need those splits, which we do not have. A quarter of TL-CodeSum's test rows are in its
training split, so compare on the de-duplicated ones. The Wan rows are an easier subset of another
split than the paper's, so they cannot be set beside published figures.

Our model sees each function alone, with no examples from its project. Each system is scored on
the rows that it answered, and our lead is a paired test on those rows. Brackets are 95% intervals.
"Split alike" cuts references and predictions into the same subtokens first: a set that keeps
"file-like" whole otherwise counts our "file - like" as wrong."""


def compared(
    bundle: Bundle, tests: Mapping[str, Path], out: Path, corpus: Path | None
) -> Iterator[str]:
    """Predict what is still missing, and yield the blocks of the report."""
    processes = Processes(1)

    def finish(name: str) -> None:
        plan = {"model": bundle.identity, "data": zlib.crc32(tests[name].read_bytes())}
        hold_to(out / "runs" / name / "plan.json", plan)
        predict(processes, bundle.folder, tests[name], out / "runs" / name, [])

    processes.each(finish, list(tests))
    sets = {name: evaluated(out / "runs" / name) for name in tests}
    trained_on = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    ours = f"{escaped(bundle.corpus)}; {bundle.steps:,} steps"
    lines = [
        line
        for name, (rows, _) in sets.items()
        for line in _lines(name, rows, trained_on.get(Path(name).parent.name, {}) | {OURS: ours})
    ]
    header = ["Test set", "System", "Trained on", "Rows", "BLEU", *map(HEADINGS.get, _PLAIN)]
    yield from ("# Beside other systems", _NOTES)
    yield table([*map(str, header), "Our lead in BLEU"], lines)

    yield "## Our rows"
    yield (
        "Rows that fell back to the name, or did not parse, stay in the scores. A row is found in a"
        f" project when one file has its function's name and its summary of {MIN_WORDS} words or"
        " more, so the count is a lower bound. The shipped corpus leaves out functions that match a"
        " test row, but not their neighbours."
    )
    shared = shared_projects({n: rows for n, (rows, _) in sets.items()}, corpus) if corpus else None
    yield table(
        ["Test set", "From the name", "Unparsed", "Rows found in the shipped model's projects"],
        (
            [
                name,
                f"{report['from_name'] / report['rows']:.1%}",
                str(report["unparsed"]),
                "not measured: pass --corpus"
                if shared is None
                else ", ".join(f"{p} {n}" for p, n in shared[name].most_common()) or "none",
            ]
            for name, (_, report) in sets.items()
        ),
    )


def _lines(name: str, rows: list[Row], trained_on: Mapping[str, str]) -> Iterator[list[str]]:
    wanted = {key: metric for key, metric in metrics(False).items() if key in ("bleu", *_PLAIN)}
    systems = sorted({system for row in rows for system in row.predictions})
    scores = {system: scored(rows, system, wanted) for system in systems}
    for part, mask in subsets(rows).items():
        answered = {s: own for s in systems if (own := mask & ~np.isnan(scores[s]["bleu"])).any()}
        for system in sorted(answered, key=lambda s: -scores[s]["bleu"][answered[s]].mean()):
            own, is_ours = answered[system], system == OURS
            bleu = scores[system]["bleu"][own].tolist()
            yield [
                f"{name}, {part}",
                "**This model**" if is_ours else escaped(system),
                trained_on.get(system) or trained_on.get("*", "not recorded"),
                f"{own.sum():,}",
                interval(estimate(bleu)),
                *(f"{scores[system][metric][own].mean():.2f}" for metric in _PLAIN),
                "" if is_ours else lead(compare(scores[OURS]["bleu"][own].tolist(), bleu)),
            ]
