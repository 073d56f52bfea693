"""The verdicts, tables and costs of a set of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sscs_core.training.datasets import Row
from sscs_core.training.significance import compare, estimate
from train.paper import verdicts
from train.paper.markdown import HEADINGS, interval, lead, table
from train.paper.results import Result, subsets
from train.paper.variants import BASELINES, CLAIMS, FULL, TABLES, VARIANTS, Claim

Results = dict[str, list[Result]]  # by variant, one for each seed
_WITH_INTERVALS = ("bleu", "rouge_l", "prefix_accuracy", "suffix_accuracy")


@dataclass(frozen=True)
class _Part:
    """The results on some of the test rows."""

    results: Results
    mask: NDArray[np.bool_]
    language: str

    def rows(self, variant: str, metric: str) -> list[float]:
        """Each row's score, averaged over the seeds."""
        seeds = [result.scores[metric][self.mask] for result in self.results[variant]]
        return np.mean(seeds, 0).tolist()  # type: ignore[no-any-return]

    def seeds(self, metric: str) -> list[float]:
        return [float(result.scores[metric][self.mask].mean()) for result in self.results[FULL]]

    def judged(self, claim: Claim) -> list[str]:
        gap = compare(self.rows(claim.better, claim.metric), self.rows(claim.worse, claim.metric))
        ours, theirs = (VARIANTS[v].published.get(self.language) for v in claim[1:3])
        seeds = self.seeds(claim.metric)
        return [
            claim.text,
            f"**{verdicts.of_gap(gap, seeds)}**",
            HEADINGS[claim.metric],
            lead(gap),
            f"{verdicts.spread(seeds):.2f}" if len(seeds) >= verdicts.SEEDS else "too few seeds",
            f"{ours[0] - theirs[0]:+.2f}" if ours and theirs and claim.metric == "bleu" else "",
        ]

    def scores(self, variants: Sequence[str]) -> str:
        names = [name for name in HEADINGS if name in self.results[FULL][0].scores]
        leads = ("bleu", "rouge_l")
        lines = []
        for variant in filter(self.results.__contains__, variants):
            published = VARIANTS[variant].published.get(self.language)
            line = [VARIANTS[variant].label]
            for name in names:
                own = self.rows(variant, name)
                line += [
                    interval(estimate(own)) if name in _WITH_INTERVALS else f"{fmean(own):.2f}"
                ]
            for name in leads:
                pair = self.rows(FULL, name), self.rows(variant, name)
                line += ["" if variant == FULL else lead(compare(*pair))]
            lines.append([*line, "{:.2f} / {:.2f}".format(*published) if published else ""])
        header = ["Model", *(HEADINGS[name] for name in names)]
        header += [f"SSCS's lead, {HEADINGS[name]}" for name in leads]
        return table([*header, "The paper's BLEU / ROUGE-L"], lines)

    def blocks(self) -> Iterator[str]:
        if claims := [c for c in CLAIMS if {c.better, c.worse} <= self.results.keys()]:
            header = ["Claim", "Verdict", "Metric", "Gap", "Seeds' spread", "The paper's gap"]
            yield table(header, map(self.judged, claims))
        for i, (title, variants) in enumerate(TABLES.items()):
            if not i or len(self.results.keys() & variants) > 1:
                yield from (f"### {title}", self.scores(variants))
        yield "### The seeds of SSCS"
        columns = [self.seeds(name) for name in _WITH_INTERVALS]
        yield table(
            ["Seed", *(HEADINGS[name] for name in _WITH_INTERVALS)],
            ([str(i), *(f"{c[i]:.2f}" for c in columns)] for i in range(len(columns[0]))),
        )


def report(results: Results, rows: Sequence[Row], setting: str) -> Iterator[str]:
    """Yield the blocks of the report."""
    yield from ("# The paper's claims", setting)
    yield (
        "A claim holds, or fails, when its gap is wider than the range of the full model's seeds"
        " and the paired test gives p < 0.05. SSCS is the mean of its seeds; every other model has"
        " one. Brackets are 95% intervals over the test rows. The paper's figures are for its"
        " own size and training split, on all rows. The command also writes `examples.md`."
    )
    languages = {row.language for row in rows}
    language = languages.pop() if len(languages) == 1 else ""
    for name, mask in subsets(rows).items():
        yield f"## Test rows: {name} ({mask.sum():,})"
        yield from _Part(results, mask, language).blocks()
    yield from ("## §4.7: validation", "![Validation scores by step](curves.svg)")
    if rivals := [variant for variant in BASELINES if variant in results]:
        seeds = [result.curves["bleu"] for result in results[FULL]]
        curves = {VARIANTS[rival].label: results[rival][0].curves["bleu"] for rival in rivals}
        yield table(
            ["SSCS leads in BLEU from the first validation to the last, over", "Verdict"],
            ([label, f"**{verdicts.of_curves(seeds, c)}**"] for label, c in curves.items()),
        )
    yield from ("## Cost", _costs(results))
    yield (
        "Times are wall times on one run's share of the machine. A step's is the lower quartile,"
        " which other work moves least. The training's includes validation and any such work. The"
        " kept step has the best validation BLEU. An unwritten row did not parse or got no sentence"
        " from the model, and stays in the scores."
    )


def _costs(results: Results) -> str:
    full = fmean(result.step_seconds for result in results[FULL])
    header = ["Model", "Seed", "Parameters", "Steps", "Kept step", "ms a step", "Against SSCS"]
    return table(
        [*header, "Training, minutes", "Test rows a second", "Unwritten rows"],
        (
            [
                VARIANTS[variant].label,
                str(seed),
                f"{r.parameters:,}",
                f"{r.steps:,}",
                f"{max(r.curves['bleu'], key=r.curves['bleu'].__getitem__):,}",
                f"{1000 * r.step_seconds:.0f}",
                f"{r.step_seconds / full:.0%}",
                f"{r.minutes:.1f}",
                f"{r.evaluation['rows'] / r.evaluation['seconds']:.0f}",
                str(r.evaluation["from_name"] + r.evaluation["unparsed"]),
            ]
            for variant, seeds in results.items()
            for seed, r in enumerate(seeds)
        ),
    )
