"""How well a documented definition would serve as the example for another."""

import math
from typing import NamedTuple

from sscs_core.features.words import FUNCTION_WORDS, jaccard, stem, stems, subtokens
from sscs_core.project.entries import Entry, Profile


class Signals(NamedTuple):
    """The evidence, each part between 0 and about 1."""

    weighted_words: float
    words: float
    name_words: float
    same_name: float
    same_first_word: float
    same_last_word: float
    same_owner: float
    same_file: float
    same_kind: float
    same_params: float
    supported_summary: float
    summary_length: float


# Least squares against the ROUGE-L between the two summaries: see train/fit_retrieval.py.
WEIGHTS = Signals(
    0.225, 0.298, 0.054, -0.065, 0.034, 0.046, -0.015, 0.032, 0.024, 0.052, 0.216, 0.033
)


class Comparer:
    """Compares one definition with many entries."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._words = frozenset(profile.words)
        self._stems = frozenset(map(stem, profile.words))
        self._name = subtokens(profile.name)
        self._name_stems = stems(profile.name)

    def signals(self, entry: Entry, weighted_words: float, same_file: bool) -> Signals:
        """Gather the evidence on one entry."""
        own, other = self._profile, entry.profile
        name, told = subtokens(other.name), stems(entry.summary) - FUNCTION_WORDS
        return Signals(
            weighted_words,
            jaccard(self._words, frozenset(other.words)),
            jaccard(self._name_stems, stems(other.name)),
            own.name == other.name,
            self._name[:1] == name[:1],
            self._name[-1:] == name[-1:],
            own.owner == other.owner != "",
            same_file,
            own.kind == other.kind,
            own.params == other.params,
            len(told & self._stems) / (len(told) + 1),
            math.log1p(len(told)) / 3,
        )


def likeness(signals: Signals) -> float:
    """Weigh the evidence."""
    return sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))
