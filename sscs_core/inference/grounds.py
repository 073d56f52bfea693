"""The guard's second part: may the words that only an example supports be trusted?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sscs_core.features.encoding import code_stems
from sscs_core.features.words import FUNCTION_WORDS, jaccard, stem, stems, subtokens
from sscs_core.records import Request


class Evidence(NamedTuple):
    """What is known of one word that an example has and the code has not."""

    bias: float
    log_chance: float  # the model's, for this word
    score: float  # the model's, for the sentence
    in_name: float  # of an example that uses it: then it is what sets that example apart
    more_examples: float  # that use it: then it is the project's voice
    likeness: float  # of the nearest such example's code
    unsaid: float  # the share of what sets this name apart from theirs that the sentence omits
    log_borrowed: float  # how many such words the sentence has


# A logistic fit to whether the author used the word too: see train/fit_guard.py.
WEIGHTS = Evidence(-1.05, 0.48, 0.52, -1.72, 1.15, 2.52, -0.26, -0.68)
_TYPICAL_SCORE = -1.0


class _Lender(NamedTuple):
    summary: frozenset[str]
    name: frozenset[str]
    likeness: float


class Grounds:
    """What one request's code and examples support."""

    def __init__(self, request: Request) -> None:
        own = code_stems(request.code)
        self._name = stems(request.code.name) - FUNCTION_WORDS
        self._supported = own | FUNCTION_WORDS
        self._offered = dict.fromkeys(w for e in request.examples for w in subtokens(e.summary))
        self._lenders = [
            _Lender(stems(e.summary), stems(e.name), jaccard(own, frozenset(map(stem, e.words))))
            for e in request.examples
        ]

    def borrowed(
        self, words: Sequence[tuple[str, float]], score: float
    ) -> list[tuple[str, Evidence]]:
        """Find the borrowed ones among a sentence's words, each given with its chance."""
        said = {stem(word) for word, _ in words}
        found = [
            (root, chance, lenders)
            for word, chance in words
            if (root := stem(word)) not in self._supported
            and (lenders := [lender for lender in self._lenders if root in lender.summary])
        ]
        return [
            (
                root,
                Evidence(
                    1,
                    math.log(chance + 1e-4),
                    score,
                    any(root in lender.name for lender in lenders),
                    len(lenders) - 1,
                    max(lender.likeness for lender in lenders),
                    min(self._unsaid(lender, said) for lender in lenders),
                    math.log(len(found)),
                ),
            )
            for root, chance, lenders in found
        ]

    def priors(self) -> dict[str, float]:
        """Return the trust in each word that could be borrowed, before any sentence is written."""
        return {
            word: trust(evidence._replace(unsaid=0))
            for word in self._offered
            for _, evidence in self.borrowed([(word, 1)], _TYPICAL_SCORE)
        }

    def is_echo(self, words: Sequence[str]) -> bool:
        """Tell whether a sentence is an example's, with nothing said of how the two differ."""
        said = {stem(word) for word in words}
        return not said <= self._supported and any(
            said - FUNCTION_WORDS <= lender.summary
            and lender.name - self._name - FUNCTION_WORDS
            and self._unsaid(lender, said) == 1
            for lender in self._lenders
        )

    def _unsaid(self, lender: _Lender, said: set[str]) -> float:
        apart = self._name - lender.name
        return len(apart - said) / len(apart) if apart else 0


def trust(evidence: Evidence) -> float:
    """Return the chance that a borrowed word belongs in the sentence."""
    return logistic(WEIGHTS, evidence)


def logistic(weights: Sequence[float], values: Sequence[float]) -> float:
    """Turn a weighted sum of log-odds into a probability, without overflow."""
    logit = sum(weight * value for weight, value in zip(weights, values, strict=True))
    return 0.5 + math.tanh(logit / 2) / 2
