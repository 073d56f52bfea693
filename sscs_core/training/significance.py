"""How far a mean score can be trusted, by seeded resampling of the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES = 2000
_SEED = 0


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Comparison(NamedTuple):
    """One system's lead over another, and the chance of such a gap between equal systems."""

    difference: Estimate
    p_value: float


def estimate(scores: Sequence[float]) -> Estimate:
    """Return the mean of the rows' scores with its percentile bootstrap interval."""
    values, random = np.asarray(scores, dtype=np.float64), np.random.default_rng(_SEED)
    means = [random.choice(values, len(values)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(values.mean()), float(low), float(high))


def compare(ours: Sequence[float], theirs: Sequence[float]) -> Comparison:
    """Test two systems' scores of the same rows, by swapping each row's pair at random."""
    differences = [mine - other for mine, other in zip(ours, theirs, strict=True)]
    values, random = np.asarray(differences, dtype=np.float64), np.random.default_rng(_SEED)
    observed = abs(values.sum()) - 1e-9  # a tie must not be lost to rounding
    as_large = sum(
        bool(abs((values * random.choice((-1.0, 1.0), len(values))).sum()) >= observed)
        for _ in range(RESAMPLES)
    )
    return Comparison(estimate(differences), (as_large + 1) / (RESAMPLES + 1))
