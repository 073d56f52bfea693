"""Whether a gap is more than the luck of the rows and of the seed."""

from collections.abc import Sequence
from enum import StrEnum
from statistics import fmean

from sscs_core.training.significance import Comparison

SEEDS = 3  # fewer say too little of their spread
_SIGNIFICANT = 0.05


class Verdict(StrEnum):
    """What a set of runs says of a claim."""

    HOLDS = "holds"
    FAILS = "fails"
    UNTOLD = "cannot be told"


def spread(seeds: Sequence[float]) -> float:
    """Return the range of the seeds' scores, which is boundless if they are too few."""
    return max(seeds) - min(seeds) if len(seeds) >= SEEDS else float("inf")


def of_gap(comparison: Comparison, seeds: Sequence[float]) -> Verdict:
    """Judge the claim that a lead on the test set is positive."""
    if comparison.p_value >= _SIGNIFICANT:
        return Verdict.UNTOLD
    return _beyond(comparison.difference.mean, seeds)


def of_curves(seeds: Sequence[dict[int, float]], rival: dict[int, float]) -> Verdict:
    """Judge the claim that the seeds lead at every validation that all the runs reached."""
    points = set()
    for step in set(rival).intersection(*seeds):
        ours = [curve[step] for curve in seeds]
        points.add(_beyond(fmean(ours) - rival[step], ours))
    if Verdict.FAILS in points:
        return Verdict.FAILS
    return Verdict.HOLDS if points == {Verdict.HOLDS} else Verdict.UNTOLD


def _beyond(gap: float, seeds: Sequence[float]) -> Verdict:
    if abs(gap) <= spread(seeds):
        return Verdict.UNTOLD
    return Verdict.HOLDS if gap > 0 else Verdict.FAILS
