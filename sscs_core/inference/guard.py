"""Chooses, among one ask's scored candidates, the one that is likeliest to be true."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sscs_core.features.vocabulary import Pieces
from sscs_core.features.words import FUNCTION_WORDS, jaccard, stem, stems, subtokens
from sscs_core.inference.form import Form
from sscs_core.inference.grounds import Grounds, trust
from sscs_core.inference.ranking import Scored
from sscs_core.records import Request, Task

MIN_TRUST = 0.4
# Against a unit of score, chosen on validation.
_CONSENSUS, _NAMED, _UNSUPPORTED, _REPEATED = 2.0, 0.6, 0.05, 0.08
_TEMPERATURE = 0.3


class Choice(NamedTuple):
    """A sentence, with the merit from which its confidence follows."""

    text: str
    merit: float


class _Candidate(NamedTuple):
    text: str
    scored: Scored
    terms: frozenset[object]  # its stems, and their pairs


class Guard:
    """Filters and ranks the candidates of one request."""

    def __init__(self, request: Request, prose: Pieces) -> None:
        self._request, self._prose = request, prose
        self._form, self._grounds = Form(request), Grounds(request)

    def choose(self, scored: Sequence[Scored]) -> Choice | None:
        """Return the best candidate that is well formed and borrows no doubtful word."""
        candidates = []
        for one in scored:
            if text := self._form.polish(self._prose.decode(one.target.pieces, one.shapes)):
                roots = [stem(word) for word in subtokens(text)]
                candidates.append(_Candidate(text, one, frozenset([*roots, *pairwise(roots)])))
        if not candidates:
            return None
        best = max(candidate.scored.score for candidate in candidates)
        weights = [math.exp((c.scored.score - best) / _TEMPERATURE) for c in candidates]
        choices = []
        for candidate in filter(self._is_grounded, candidates):
            # Minimum risk: what the other candidates agree on is seldom false.
            shared = (jaccard(candidate.terms, other.terms) for other in candidates)
            consensus = sum(w * s for w, s in zip(weights, shared, strict=True)) / sum(weights)
            choices.append(Choice(candidate.text, self._merit(candidate) + _CONSENSUS * consensus))
        return max(choices, key=lambda choice: choice.merit, default=None)

    def _is_grounded(self, candidate: _Candidate) -> bool:
        scored = candidate.scored
        is_summary = self._request.asks[scored.target.ask].task is Task.SUMMARY
        said = subtokens(candidate.text)
        promises_result = self._request.gives_nothing and stem(said[0]) in ("return", "yield")
        if is_summary and (promises_result or self._grounds.is_echo(said)):
            return False
        words = [(word, scored.chances[i]) for i, word in self._prose.words(scored.target.pieces)]
        return all(trust(e) >= MIN_TRUST for _, e in self._grounds.borrowed(words, scored.score))

    def _merit(self, candidate: _Candidate) -> float:
        ask, words = self._request.asks[candidate.scored.target.ask], subtokens(candidate.text)
        name = stems(ask.subject if ask.task is Task.PARAM else self._request.code.name)
        name -= FUNCTION_WORDS
        content = [root for root in map(stem, words) if root not in FUNCTION_WORDS]
        named = len(name & candidate.terms) / len(name) if name else 1
        return (
            candidate.scored.score
            + _NAMED * (named if ask.task in (Task.SUMMARY, Task.PARAM) else 0.5)
            - _UNSUPPORTED * self._grounds.unsupported(words)
            - _REPEATED * (len(content) - len(set(content)))
        )
