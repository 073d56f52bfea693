"""From requests to sentences: the one path of training, evaluation and serving."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from sscs_core.features.config import Config
from sscs_core.features.encoding import Features, collate, encode
from sscs_core.features.vocabulary import Vocabulary
from sscs_core.inference.backend import Backend
from sscs_core.inference.fallback import spelled_out
from sscs_core.inference.guard import Candidate, Guard
from sscs_core.inference.ranking import Scored, rescore
from sscs_core.inference.search import search
from sscs_core.records import Ask, Request, Sentence, Task

_ROUND = 3  # asks share a decoder row, whose attention grows with the square of their number


class Writer:
    """Searches, ranks and guards, over any back end."""

    def __init__(self, backend: Backend, config: Config, vocabulary: Vocabulary) -> None:
        self.backend = backend.name
        self._backend = backend
        self._config = config
        self._vocabulary = vocabulary

    def write(
        self, requests: Sequence[Request], between_steps: Callable[[], None] | None = None
    ) -> list[tuple[Sentence, ...]]:
        """Answer every ask, with the name spelled out where the model cannot be trusted."""
        requests = [r._replace(examples=r.examples[: self._config.examples]) for r in requests]
        features = self._features(requests)
        asking = (i for i, request in enumerate(requests) if request.asks)
        by_length = sorted(asking, key=lambda i: len(features[i].nodes))
        choices: list[dict[int, Sentence]] = [{} for _ in requests]
        for start in range(0, len(by_length), self._backend.capacity):
            batch = by_length[start : start + self._backend.capacity]
            chosen = self._choose_batch(
                [requests[i] for i in batch],
                [features[i] for i in batch],
                between_steps or (lambda: None),
            )
            for i, choice in zip(batch, chosen, strict=True):
                choices[i] = choice
        return [
            tuple(
                own.get(i) or spelled_out(request.code, ask) for i, ask in enumerate(request.asks)
            )
            for request, own in zip(requests, choices, strict=True)
        ]

    def candidates(self, request: Request) -> dict[Ask, list[Candidate]]:
        """Return what the guard would choose among in a first search, for fitting it."""
        features = self._features([request])
        found = self._find([request], features, [self._rounds(request, *features)], lambda: None)
        return {request.asks[ask]: guard.candidates(scored) for _, ask, guard, scored in found}

    def _choose_batch(
        self, requests: list[Request], features: list[Features], pause: Callable[[], None]
    ) -> list[dict[int, Sentence]]:
        rounds = [self._rounds(r, f) for r, f in zip(requests, features, strict=True)]
        choices = self._search(requests, features, rounds, pause)
        # Where the examples led only to doubtful summaries, the model tries again without them.
        unmet = (i for i, own in enumerate(rounds) if set(own[0]) - choices[i].keys())
        if again := [i for i in unmet if requests[i].examples]:
            bare = [requests[i]._replace(examples=()) for i in again]
            unaided = self._search(
                bare, self._features(bare), [rounds[i][:1] for i in again], pause
            )
            for i, chosen in zip(again, unaided, strict=True):
                choices[i] |= chosen
        return choices

    def _features(self, requests: Sequence[Request]) -> list[Features]:
        return [encode(request, self._config, self._vocabulary) for request in requests]

    def _rounds(self, request: Request, features: Features) -> list[list[int]]:
        """Group the asks that are searched together.

        The summary goes alone, so that a hover and the docstring agree even in int8.
        """
        summaries = [i for i, ask in enumerate(request.asks) if ask.task is Task.SUMMARY]
        entries = [
            i
            for i, ask in enumerate(request.asks)
            if ask.task is not Task.SUMMARY and self._config.tasks and features.shows(i, ask)
        ]
        return [summaries, *(entries[i : i + _ROUND] for i in range(0, len(entries), _ROUND))]

    def _search(
        self,
        requests: list[Request],
        features: list[Features],
        rounds: list[list[list[int]]],
        pause: Callable[[], None],
    ) -> list[dict[int, Sentence]]:
        choices: list[dict[int, Sentence]] = [{} for _ in requests]
        for i, ask, guard, scored in self._find(requests, features, rounds, pause):
            if choice := guard.choose(scored) if self._config.guard else self._likeliest(scored):
                choices[i][ask] = choice
        return choices

    def _find(
        self,
        requests: list[Request],
        features: list[Features],
        rounds: list[list[list[int]]],
        pause: Callable[[], None],
    ) -> Iterator[tuple[int, int, Guard, list[Scored]]]:
        """Yield the number of each request and ask, with its guard and scored candidates."""
        pause()
        backend, config = self._backend, self._config
        memory = backend.encode(collate(features, config))
        guards = [Guard(request, self._vocabulary.prose) for request in requests]
        handicaps = np.stack([guard.handicaps() for guard in guards]) if config.guard else None
        for asks in filter(any, zip_longest(*rounds, fillvalue=[])):
            found = search(backend, memory, asks, config, pause, handicaps)
            for i, scored in enumerate(rescore(backend, memory, found, config)):
                for ask in asks[i]:
                    yield i, ask, guards[i], [one for one in scored if one.target.ask == ask]

    def _likeliest(self, scored: Sequence[Scored]) -> Sentence | None:
        if not scored:
            return None
        best = max(scored, key=lambda one: one.score)
        text = self._vocabulary.prose.decode(best.target.pieces, best.shapes)
        return Sentence(text, min(math.exp(best.score), 1), "model")
