"""Chooses, among one ask's scored candidates, one that is likely true and says something."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sscs_core.features.encoding import Floats
from sscs_core.features.vocabulary import Pieces
from sscs_core.features.words import jaccard, roots, stem, subtokens
from sscs_core.inference.form import Form
from sscs_core.inference.grounds import Evidence, Grounds
from sscs_core.inference.ranking import Scored
from sscs_core.inference.truth import Signs, Witness, chance_true
from sscs_core.records import Request, Sentence, Task

# Chosen on validation. A parameter loses less than a function by getting its name spelled out.
MIN_SUMMARY, MIN_ENTRY = 0.68, 0.75
MAX_DISTRUST = 0.7
_CONSENSUS, _EXTRA = 0.5, 0.05  # against the chance of being true
_TEMPERATURE = 0.3
_HANDICAP = 2.5


class Candidate(NamedTuple):
    """A well-formed sentence, and what speaks for and against it."""

    text: str
    scored: Scored
    borrowed: list[tuple[str, Evidence]]
    signs: Signs


class Guard:
    """Filters and ranks the candidates of one request."""

    def __init__(self, request: Request, prose: Pieces) -> None:
        self._request, self._prose = request, prose
        self._form, self._grounds, self._witness = Form(request), Grounds(request), Witness(request)

    def handicaps(self) -> Floats:
        """Weigh down the pieces that start a doubtful word, so that the search finds others."""
        costs = np.zeros(len(self._prose), np.float32)
        for word, prior in self._grounds.priors().items():
            costs[self._prose.of_word(word)[0]] = -_HANDICAP * math.log(prior)
        return costs

    def candidates(self, scored: Sequence[Scored]) -> list[Candidate]:
        """Tidy and examine the sentences that are well formed."""
        found = []
        for one in scored:
            ask, pieces = self._request.asks[one.target.ask], one.target.pieces
            if text := self._form.polish(self._prose.decode(pieces, one.shapes)):
                words = [(word, one.chances[i]) for i, word in self._prose.words(pieces)]
                borrowed = self._grounds.borrowed(words, one.score)
                surprise = max(-one.score, 0) * (len(pieces) + 1)
                signs = self._witness.signs(ask, words, surprise, one.doubt, borrowed)
                found.append(Candidate(text, one, borrowed, signs))
        return found

    def choose(self, scored: Sequence[Scored]) -> Sentence | None:
        """Return the best candidate, if any can be trusted."""
        if not (candidates := self.candidates(scored)):
            return None
        ask = self._request.asks[scored[0].target.ask]
        is_summary = ask.task is Task.SUMMARY
        choices = []
        for candidate, consensus in zip(candidates, _consensus(candidates), strict=True):
            chance, signs = chance_true(candidate.signs, ask), candidate.signs
            if chance < (MIN_SUMMARY if is_summary else MIN_ENTRY) or signs.distrust > MAX_DISTRUST:
                continue
            if not (is_summary and self._is_surely_false(subtokens(candidate.text))):
                merit = chance + _CONSENSUS * consensus + _EXTRA * signs.log_extra
                choices.append((merit, Sentence(candidate.text, chance, "model")))
        return max(choices)[1] if choices else None

    def _is_surely_false(self, said: Sequence[str]) -> bool:
        promises_result = self._request.gives_nothing and stem(said[0]) in ("return", "yield")
        return promises_result or self._grounds.is_echo(said)


def _consensus(candidates: Sequence[Candidate]) -> list[float]:
    """Measure how far the likely candidates agree with each, for a choice of minimum risk."""
    terms = [frozenset([*(own := roots(c.text)), *pairwise(own)]) for c in candidates]
    best = max(candidate.scored.score for candidate in candidates)
    weights = [math.exp((c.scored.score - best) / _TEMPERATURE) for c in candidates]
    return [
        sum(w * jaccard(own, other) for w, other in zip(weights, terms, strict=True)) / sum(weights)
        for own in terms
    ]
