"""Beam search in every direction at once, over any back end.

All of a request's beams share one decoder row. The key-value cache only grows: a hypothesis
is the set of cached steps that it may see, so nothing is ever reordered.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sscs_core.features.config import Config
from sscs_core.features.encoding import Floats, Ints, Mask
from sscs_core.features.targets import START, Steps, Target, first_position, ordered
from sscs_core.features.vocabulary import BACKWARD, END
from sscs_core.inference.backend import Backend

_NEVER = np.float32(-1e9)
_TINY = np.float32(1e-20)


def logs(chances: Floats) -> Floats:
    """Take logarithms of probabilities, some of which may be zero."""
    return np.asarray(np.log(chances + _TINY))


def search(
    backend: Backend,
    memory: Any,
    asks: Sequence[Sequence[int]],
    config: Config,
    between_steps: Callable[[], None],
    handicaps: Floats | None = None,
) -> list[list[Target]]:
    """Find the distinct candidates for some asks of each request in a batch.

    `handicaps` [B, vocabulary] is taken off a piece's log-probability wherever it comes.
    Shapes: B requests, G beams (an ask in one direction), K hypotheses in a beam.
    """
    size, ways = config.beam, config.directions
    slots = max(map(len, asks))
    beams = np.arange(slots * len(ways))  # those still running for any request
    ask_of = np.array([[*own, *[-1] * (slots - len(own))] for own in asks]).repeat(len(ways), 1)
    origins = np.array([first_position(way, config) for way in ways] * slots)
    shape = (len(asks), len(beams), size)

    tokens = np.broadcast_to(np.array([START[way] for way in ways] * slots)[:, None], shape)
    history = np.zeros((*shape, 0), np.int64)
    seen = np.zeros((*shape, 0), bool)
    totals = np.full(shape, _NEVER)
    totals[:, :, 0] = np.where(ask_of >= 0, 0, _NEVER)
    ended = np.zeros(shape[:2], np.int64)
    best_mean = np.full(shape[:2], _NEVER)
    found: list[dict[Target, float]] = [{} for _ in asks]
    batch, cache = np.arange(len(asks))[:, None, None], None
    own: Mask = np.zeros(0, bool)

    for length in range(config.max_summary + 1):
        between_steps()
        shape = totals.shape
        rows = shape[1] * size
        if own.shape[:3] != shape:  # these change only when a beam stops
            own = np.tile(np.eye(rows, dtype=bool).reshape(-1, size, rows), (len(asks), 1, 1, 1))
            firsts = np.tile(origins[beams].repeat(size), (len(asks), 1))
            asked, beam = ask_of[:, beams].clip(0).repeat(size, 1), np.arange(shape[1])[:, None]
        seen = np.concatenate([seen, own], 3)
        fed = tokens.reshape(len(asks), rows)
        steps = Steps(fed, firsts + length, asked, seen.reshape(len(asks), rows, -1), fed)
        scores, cache = backend.decode(memory, steps, size + 1, cache)
        options = scores.tokens.reshape(*shape[:2], -1)
        extended = (totals[..., None] + logs(scores.chances).reshape(*shape, -1)).reshape(
            options.shape
        )
        if handicaps is not None:
            extended -= handicaps[batch, options]
        is_end = (options == END) | (length == config.max_summary)
        extended[(options <= BACKWARD) & ((options != END) | (length == 0))] = _NEVER

        # A sentence ends only if its end is among the beam's best continuations.
        cutoff = np.maximum(np.sort(extended, 2)[:, :, -size, None], _NEVER / 2)
        ending = (is_end & (extended >= cutoff)).nonzero()
        for b, g, option in zip(*(axis.tolist() for axis in ending), strict=True):
            pieces = history[b, g, option // (size + 1)].tolist()
            way = ways[beams[g] % len(ways)]
            target = Target(int(ask_of[b, beams[g]]), tuple(ordered(pieces, way)))
            mean = float(extended[b, g, option]) / (length + 1)
            found[b][target] = max(mean, found[b].get(target, mean))
            ended[b, g] += 1
            best_mean[b, g] = max(best_mean[b, g], mean)

        extended[is_end] = _NEVER
        chosen: Ints = (-extended).argsort(2, kind="stable")[:, :, :size]
        totals, tokens = extended[batch, beam, chosen], options[batch, beam, chosen]
        parents = chosen // (size + 1)
        history = np.concatenate([history[batch, beam, parents], tokens[..., None]], 3)
        seen = seen[batch, beam, parents]

        lead = totals[:, :, 0] / (length + 1) - best_mean
        done = (
            ((ended >= size) & (lead <= 0))
            | (lead < -config.beam_margin)
            | (totals[:, :, 0] < _NEVER / 2)
        )
        totals[done] = _NEVER
        if not (running := ~done.all(0)).all():
            if not running.any():
                break
            beams, tokens, totals = beams[running], tokens[:, running], totals[:, running]
            history, seen = history[:, running], seen[:, running]
            ended, best_mean = ended[:, running], best_mean[:, running]
    return [_shortlist(means, config.shortlist) for means in found]


def _shortlist(means: dict[Target, float], count: int) -> list[Target]:
    """Keep each ask's best few, since scoring them again costs as much as finding them."""
    by_ask: dict[int, list[Target]] = {}
    for target in sorted(means, key=lambda target: -means[target]):
        by_ask.setdefault(target.ask, []).append(target)
    return [target for targets in by_ask.values() for target in targets[:count]]
