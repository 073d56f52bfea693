"""Scoring one system's predictions on a data set, alone or against another's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sscs_core.records import SscsError
from sscs_core.training.datasets import Row
from sscs_core.training.metrics import Metric, cleaned
from sscs_core.training.significance import Comparison, Estimate, compare, estimate

_TOKEN = re.compile(r"\w+|\S")
_ENDS_AS_PROSE = re.compile(r"[\w)]\.$")


@dataclass(frozen=True)
class Evaluation:
    """A system's scores by metric, and its lead over the other system if there is one."""

    rows: int
    left_out: int  # rows that lack a prediction of either system
    scores: dict[str, Estimate]
    comparisons: dict[str, Comparison]


def tokenized(text: str) -> str:
    """Write prose as the data sets do: lower-cased, with spaces around its punctuation."""
    return " ".join(_TOKEN.findall(text.lower()))


def evaluate(
    rows: Iterable[Row],
    metrics: Mapping[str, Metric],
    system: str,
    against: str | None = None,
    clean: bool = False,
) -> Evaluation:
    """Score the rows that have a prediction of `system`, and of `against` if it is given."""
    systems = dict.fromkeys([system] if against is None else [system, against])
    scores: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    present: Counter[str] = Counter()
    total = scored = 0
    for row in rows:
        total += 1
        present.update(row.predictions.keys())
        if not systems.keys() <= row.predictions.keys():
            continue
        scored += 1
        for each in systems:
            pair = comparable(row.predictions[each], row.summary, clean)
            for name, metric in metrics.items():
                scores[each, name].append(metric(*pair))
    if not scored:
        wanted, found = " and ".join(systems), ", ".join(sorted(present)) or "none"
        raise SscsError(f"no row has a prediction of {wanted}; the systems present are: {found}")
    return Evaluation(
        scored,
        total - scored,
        {name: estimate(scores[system, name]) for name in metrics},
        {
            name: compare(scores[system, name], scores[against, name])
            for name in metrics
            if against is not None
        },
    )


def comparable(prediction: str, reference: str, clean: bool = False) -> list[str]:
    """Return a prediction and its reference as the metrics take them."""
    # A published set is already split into tokens, and splitting it again would move its scores.
    normalized = tokenized if _ENDS_AS_PROSE.search(reference) else str.lower
    pair = [normalized(prediction), normalized(reference)]
    return [cleaned(text) for text in pair] if clean else pair
