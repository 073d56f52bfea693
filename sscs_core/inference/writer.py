"""From requests to sentences: the one path of training, evaluation and serving."""

import math
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from sscs_core.features.config import Config
from sscs_core.features.encoding import Features, collate, encode
from sscs_core.features.vocabulary import Vocabulary
from sscs_core.inference.backend import Backend
from sscs_core.inference.fallback import spelled_out
from sscs_core.inference.guard import Grounds
from sscs_core.inference.ranking import Scored, rescore
from sscs_core.inference.search import search
from sscs_core.records import Request, Sentence, Task

MIN_CONFIDENCE = 0.1
_ROUND = 3  # asks share a decoder row, whose attention grows with the square of their number
_LIKELY = 0.02  # a borrowed word stays if the model gives it this chance without the examples


class Choice(NamedTuple):
    """The best candidate that passed the guard."""

    text: str
    score: float


class _Candidate(NamedTuple):
    text: str
    scored: Scored
    borrowed: list[int]  # the first piece of each word that only an example supports


class Writer:
    """Searches, ranks and guards, over any back end."""

    def __init__(
        self,
        backend: Backend,
        config: Config,
        vocabulary: Vocabulary,
        calibration: tuple[float, float],
        identity: str = "",
    ) -> None:
        self.backend = backend.name
        self.identity = identity
        self._backend = backend
        self._config = config
        self._vocabulary = vocabulary
        self._calibration = calibration

    def write(
        self, requests: Sequence[Request], between_steps: Callable[[], None] | None = None
    ) -> list[tuple[Sentence, ...]]:
        """Answer every ask, with the name spelled out where the model cannot be trusted."""
        slope, offset = self._calibration
        answers = []
        for request, choices in zip(requests, self.choose(requests, between_steps), strict=True):
            sentences = [spelled_out(request.code, ask) for ask in request.asks]
            for ask, (text, score) in choices.items():
                confidence = 0.5 + math.tanh((slope * score + offset) / 2) / 2
                if confidence >= MIN_CONFIDENCE or not self._config.guard:
                    sentences[ask] = Sentence(text, confidence, "model")
            answers.append(tuple(sentences))
        return answers

    def choose(
        self, requests: Sequence[Request], between_steps: Callable[[], None] | None = None
    ) -> list[dict[int, Choice]]:
        """Return each request's choices by the number of the ask, where there is one."""
        features = [encode(request, self._config, self._vocabulary) for request in requests]
        asking = (i for i, request in enumerate(requests) if request.asks)
        by_length = sorted(asking, key=lambda i: len(features[i].nodes))
        choices: list[dict[int, Choice]] = [{} for _ in requests]
        for start in range(0, len(by_length), self._backend.capacity):
            batch = by_length[start : start + self._backend.capacity]
            chosen = self._choose_batch(
                [requests[i] for i in batch],
                [features[i] for i in batch],
                between_steps or (lambda: None),
            )
            for i, choice in zip(batch, chosen, strict=True):
                choices[i] = choice
        return choices

    def _choose_batch(
        self, requests: list[Request], features: list[Features], pause: Callable[[], None]
    ) -> list[dict[int, Choice]]:
        pause()
        memory = self._backend.encode(collate(features, self._config))
        alone: Any = None  # the memory without examples, built only when the guard needs it
        grounds = [Grounds(request) for request in requests]
        choices: list[dict[int, Choice]] = [{} for _ in requests]
        rounds = (self._rounds(r, f) for r, f in zip(requests, features, strict=True))
        for asks in filter(any, zip_longest(*rounds, fillvalue=[])):
            ranked = self._candidates(memory, asks, grounds, pause)
            if any(group[0].borrowed for groups in ranked for group in groups.values()):
                pause()
                alone = alone or self._encode_alone(requests)
                ranked = self._without_doubtful(alone, ranked)
                left = [[a for a in own if a not in r] for own, r in zip(asks, ranked, strict=True)]
                if any(left):
                    unaided = self._candidates(alone, left, grounds, pause)
                    ranked = [r | u for r, u in zip(ranked, unaided, strict=True)]
            for chosen, groups in zip(choices, ranked, strict=True):
                chosen |= {ask: Choice(g[0].text, g[0].scored.score) for ask, g in groups.items()}
        return choices

    def _rounds(self, request: Request, features: Features) -> list[list[int]]:
        """Group the asks that are searched together.

        The summary goes alone, so that a hover and the docstring agree even in int8.
        """
        summaries = [i for i, ask in enumerate(request.asks) if ask.task is Task.SUMMARY]
        entries = [
            i
            for i, ask in enumerate(request.asks)
            if ask.task is not Task.SUMMARY and self._config.tasks
            # The model cannot describe a name that lies past the nodes it reads.
            if not ask.subject or features.subjects[i].any()
        ]
        return [summaries, *(entries[i : i + _ROUND] for i in range(0, len(entries), _ROUND))]

    def _encode_alone(self, requests: list[Request]) -> Any:
        bare = [encode(r._replace(examples=()), self._config, self._vocabulary) for r in requests]
        return self._backend.encode(collate(bare, self._config))

    def _candidates(
        self,
        memory: Any,
        asks: Sequence[list[int]],
        grounds: list[Grounds],
        pause: Callable[[], None],
    ) -> list[dict[int, list[_Candidate]]]:
        """Return the well-formed candidates of each request and ask, best first."""
        found = search(self._backend, memory, asks, self._config, pause)
        prose, ranked = self._vocabulary.prose, []
        for own, scored in zip(
            grounds, rescore(self._backend, memory, found, self._config), strict=True
        ):
            groups: dict[int, list[_Candidate]] = {}
            for one in sorted(scored, key=lambda one: -one.score):
                text: str | None = prose.decode(one.target.pieces, one.shapes)
                borrowed = []
                if text and self._config.guard:
                    text = own.polish(text)
                    borrowed = [i for i, w in prose.words(one.target.pieces) if own.is_borrowed(w)]
                if text:
                    groups.setdefault(one.target.ask, []).append(_Candidate(text, one, borrowed))
            ranked.append(groups)
        return ranked

    def _without_doubtful(
        self, alone: Any, ranked: list[dict[int, list[_Candidate]]]
    ) -> list[dict[int, list[_Candidate]]]:
        """Drop the candidates with a borrowed word that the model would not say unaided."""
        doubted = [[c for g in groups.values() for c in g if c.borrowed] for groups in ranked]
        targets = [[candidate.scored.target for candidate in own] for own in doubted]
        kept = []
        for groups, own, unaided in zip(
            ranked, doubted, rescore(self._backend, alone, targets, self._config), strict=True
        ):
            unlikely = {
                one.target
                for candidate, one in zip(own, unaided, strict=True)
                if one.chances[candidate.borrowed].min() < _LIKELY
            }
            sound = {
                a: [c for c in g if c.scored.target not in unlikely] for a, g in groups.items()
            }
            kept.append({ask: group for ask, group in sound.items() if group})
        return kept
