"""Scores the candidates of both beams in both directions (§3.7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from sscs_core.features.config import Config, Direction
from sscs_core.features.encoding import Floats, Ints, padded
from sscs_core.features.targets import START, Steps, Target, first_position, ordered
from sscs_core.features.vocabulary import END, PAD
from sscs_core.inference.backend import Backend
from sscs_core.inference.search import logs


@dataclass(frozen=True)
class Scored:
    """A candidate with the model's opinion of it."""

    target: Target
    score: float  # log-probability a token, averaged over the directions
    chances: Floats  # of each piece, in the direction that expects it most
    shapes: list[int]  # each piece's likeliest case and spacing
    doubt: float = 0  # the critic's, if there is one, averaged over the directions


class _Trie:
    """One request's decoder row, in which candidates that start alike share their steps."""

    def __init__(self, targets: Sequence[Target], config: Config) -> None:
        self.steps: dict[tuple[int, ...], int] = {}  # in pre-order, each with its place
        self.ends: dict[int, int] = {}  # a step is seen by those from it up to here
        self.paths: dict[Direction, list[list[int]]] = {}  # each target's steps
        for way in config.directions:
            runs = [(ask, START[way], *ordered(pieces, way), END) for ask, pieces in targets]
            paths = {run: self._add(run, first_position(way, config)) for run in sorted(runs)}
            self.paths[way] = [paths[run] for run in runs]

    def _add(self, run: tuple[int, ...], origin: int) -> list[int]:
        steps, path = self.steps, [-1]
        for position, (token, following) in enumerate(pairwise(run[1:]), origin):
            step = (token, position, run[0], following, path[-1])
            path.append(steps.setdefault(step, len(steps)))
        self.ends |= dict.fromkeys(path[1:], len(steps))
        return path[1:]

    def at_pieces(self, part: slice) -> Ints:
        """Return a part of each path in reading order, joined: [directions, all the pieces]."""
        paths = self.paths.items()
        return padded([[i for p in own for i in ordered(p[part], way)] for way, own in paths], 0)


def rescore(
    backend: Backend, memory: Any, batch: Sequence[Sequence[Target]], config: Config
) -> list[list[Scored]]:
    """Score each request's candidates, keeping their order."""
    tries = [_Trie(targets, config) for targets in batch]
    tokens, positions, asks, following = (
        padded([[step[i] for step in trie.steps] for trie in tries], PAD) for i in range(4)
    )
    order, ends = np.arange(tokens.shape[1]), padded([[*t.ends.values()] for t in tries], 0)
    visible = (order <= order[:, None]) & (order[:, None] < ends[:, None])
    scores, _ = backend.decode(memory, Steps(tokens, positions, asks, visible, following), 0, None)
    results = []
    for i, (targets, trie) in enumerate(zip(batch, tries, strict=True)):
        chances, shapes = scores.following[i], scores.shapes[i]
        log_chances = logs(chances).tolist()
        doubts = None if scores.doubts is None else scores.doubts[i].tolist()
        # One step foretells a piece, and the next is fed it and gives its shape.
        expected = chances[trie.at_pieces(slice(-1))].max(0)
        likeliest = shapes[trie.at_pieces(slice(1, None))].sum(0).argmax(1).tolist()
        end, scored = 0, []
        for target, *paths in zip(targets, *trie.paths.values(), strict=True):
            start, end = end, end + len(target.pieces)
            own = [step for path in paths for step in path]
            mean = sum(log_chances[step] for step in own) / len(own)
            doubt = sum(doubts[step] for step in own) / len(paths) if doubts else 0
            scored.append(Scored(target, mean, expected[start:end], likeliest[start:end], doubt))
        results.append(scored)
    return results
