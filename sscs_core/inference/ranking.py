"""Scores the candidates of both beams in both directions (§3.7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sscs_core.features.config import Config
from sscs_core.features.encoding import Floats
from sscs_core.features.targets import Target, pack
from sscs_core.inference.backend import Backend
from sscs_core.inference.search import logs


@dataclass(frozen=True)
class Scored:
    """A candidate with the model's opinion of it."""

    target: Target
    score: float  # log-probability a token, averaged over the directions
    chances: Floats  # of each piece, in the direction that expects it most
    shapes: list[int]  # each piece's likeliest case and spacing


def rescore(
    backend: Backend, memory: Any, batch: Sequence[Sequence[Target]], config: Config
) -> list[list[Scored]]:
    """Score each request's candidates, keeping their order."""
    scores, _ = backend.decode(memory, pack(batch, config), 0, None)
    ways = len(config.directions)
    order = [1 if way == "forward" else -1 for way in config.directions]
    results = []
    for targets, chances, log_chances, shapes in zip(
        batch, scores.following, logs(scores.following), scores.shapes, strict=True
    ):
        start, scored = 0, []
        for target in targets:
            length = len(target.pieces)
            runs = [(start + i * (length + 1), step) for i, step in enumerate(order)]
            end = start + ways * (length + 1)
            expected = np.max([chances[at : at + length][::step] for at, step in runs], 0)
            shape = np.sum([shapes[at + 1 : at + 1 + length][::step] for at, step in runs], 0)
            mean = float(log_chances[start:end].mean())
            scored.append(Scored(target, mean, expected, shape.argmax(1).tolist()))
            start = end
        results.append(scored)
    return results
