"""From requests to sentences: the one path of training, evaluation and serving."""

import math
from collections.abc import Callable, Sequence
from itertools import zip_longest

import numpy as np

from sscs_core.features.config import Config
from sscs_core.features.encoding import Features, collate, encode
from sscs_core.features.vocabulary import Vocabulary
from sscs_core.inference.backend import Backend
from sscs_core.inference.fallback import spelled_out
from sscs_core.inference.guard import Guard
from sscs_core.inference.ranking import Scored, rescore
from sscs_core.inference.search import search
from sscs_core.records import Request, Sentence, Task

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

    def _choose_batch(
        self, requests: list[Request], features: list[Features], pause: Callable[[], None]
    ) -> list[dict[int, Sentence]]:
        rounds = [self._rounds(r, f) for r, f in zip(requests, features, strict=True)]
        choices = self._search(requests, features, rounds, pause)
        # Where the examples led only to doubtful summaries, the model tries again without them.
        left = [
            [[ask for ask in own[0] if ask not in chosen]] if request.examples else []
            for request, own, chosen in zip(requests, rounds, choices, strict=True)
        ]
        if again := [i for i, own in enumerate(left) if any(own)]:
            bare = [requests[i]._replace(examples=()) for i in again]
            unaided = self._search(bare, self._features(bare), [left[i] for i in again], pause)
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
        pause()
        backend, config = self._backend, self._config
        memory = backend.encode(collate(features, config))
        guards = [Guard(request, self._vocabulary.prose) for request in requests]
        pick = [guard.choose if config.guard else self._likeliest for guard in guards]
        handicaps = np.stack([guard.handicaps() for guard in guards]) if config.guard else None
        choices: list[dict[int, Sentence]] = [{} for _ in requests]
        for asks in filter(any, zip_longest(*rounds, fillvalue=[])):
            found = search(backend, memory, asks, config, pause, handicaps)
            for i, scored in enumerate(rescore(backend, memory, found, config)):
                for ask in asks[i]:
                    if choice := pick[i]([one for one in scored if one.target.ask == ask]):
                        choices[i][ask] = choice
        return choices

    def _likeliest(self, scored: Sequence[Scored]) -> Sentence | None:
        if not scored:
            return None
        best = max(scored, key=lambda one: one.score)
        text = self._vocabulary.prose.decode(best.target.pieces, best.shapes)
        return Sentence(text, min(math.exp(best.score), 1), "model")
