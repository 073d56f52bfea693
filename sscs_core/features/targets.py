"""Sentences packed into one decoder row, for training and for rescoring alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sscs_core.features.config import Config, Direction
from sscs_core.features.encoding import Ints, Mask, padded
from sscs_core.features.vocabulary import BACKWARD, END, FORWARD, PAD

START: dict[Direction, int] = {"forward": FORWARD, "backward": BACKWARD}


class Target(NamedTuple):
    """A sentence that answers one of a request's asks, in reading order."""

    ask: int
    pieces: Sequence[int]


class Steps(NamedTuple):
    """The decoder's arguments. Many sentences share a row; the mask keeps them apart."""

    tokens: Ints  # [B, T]
    positions: Ints  # [B, T]
    asks: Ints  # [B, T]
    visible: Mask  # [B, T, cached + T]
    following: Ints  # [B, T], the tokens whose probability is wanted


def first_position(direction: Direction, config: Config) -> int:
    """Return where a direction's own range of positions starts."""
    return (config.max_summary + 1) * (direction == "backward")


def ordered(pieces: Sequence[int], direction: Direction) -> Sequence[int]:
    """Turn reading order into a direction's order, or back."""
    return pieces if direction == "forward" else pieces[::-1]


def pack(batch: Sequence[Sequence[Target]], config: Config, grain: int = 1) -> Steps:
    """Lay out each request's sentences one after another, each once in every direction."""
    rows = []
    for targets in batch:
        tokens: list[int] = []
        positions: list[int] = []
        asks: list[int] = []
        starts: list[int] = []
        following: list[int] = []
        for ask, pieces in targets:
            for direction in config.directions:
                first, length = first_position(direction, config), len(pieces) + 1
                starts += [len(tokens)] * length
                tokens += [START[direction], *ordered(pieces, direction)]
                following += [*ordered(pieces, direction), END]
                positions += range(first, first + length)
                asks += [ask] * length
        rows.append((tokens, positions, asks, starts, following))
    token, position, ask_of, start, after = (padded(c, PAD, grain) for c in zip(*rows, strict=True))
    order = np.arange(token.shape[1])
    visible = (order <= order[:, None]) & (order >= start[:, :, None])
    return Steps(token, position, ask_of, visible, after)
