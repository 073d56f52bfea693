"""Judges a model on held-out samples, through the search that users run."""

import random
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sscs_core.features.words import subtokens
from sscs_core.inference.writer import Writer
from sscs_core.records import SUMMARY
from sscs_core.training.evaluation import comparable
from sscs_core.training.metrics import bleu, rouge_l
from sscs_core.training.samples import Corpus, Sample

Table = NDArray[np.float64]

UNCALIBRATED = (1.2, -1.2)
_NEAR_ENOUGH = 30  # the ROUGE-L from which a sentence counts as agreeing with the author's


def drawn(corpus: Corpus, rows: dict[str, list[int]], count: int) -> list[Sample]:
    """Draw a fixed sample of rows, from each language in turn."""
    shuffled = [random.Random(0).sample(own, len(own)) for own in rows.values()]
    return [corpus[row] for row in islice(filter(None, chain(*zip_longest(*shuffled))), count)]


def summaries_only(samples: Sequence[Sample]) -> list[Sample]:
    """Keep the samples that have a summary, and ask them for nothing else."""
    return [
        s._replace(request=s.request._replace(asks=(SUMMARY,)), answers=s.answers[:1])
        for s in samples
        if s.request.asks[0] == SUMMARY
    ]


def half_unaided(samples: Sequence[Sample]) -> list[Sample]:
    """Take the examples from every other sample, as the model must also work without them."""
    chance = random.Random(0)
    return [
        s._replace(request=s.request._replace(examples=())) if chance.random() < 0.5 else s
        for s in samples
    ]


def scores(writer: Writer, samples: Sequence[Sample]) -> dict[str, float]:
    """Return the mean BLEU and ROUGE-L of the summaries, as `sscs eval` computes them."""
    samples = summaries_only(samples)
    written = writer.write([sample.request for sample in samples])
    pairs = [comparable(w[0].text, s.answers[0]) for w, s in zip(written, samples, strict=True)]
    return {
        name: fmean([metric(*pair) for pair in pairs] or [0])
        for name, metric in (("bleu", bleu), ("rouge_l", rouge_l))
    }


def calibrate(writer: Writer, samples: Sequence[Sample]) -> tuple[float, float]:
    """Fit the logistic curve from a sentence's merit to its chance of agreeing with the author."""
    points = [
        (merit, 1.0, rouge_l(_plain(text), _plain(sample.answers[ask])) >= _NEAR_ENOUGH)
        for sample, chosen in zip(samples, writer.choose([s.request for s in samples]), strict=True)
        for ask, (text, merit) in chosen.items()
    ]
    table = np.array(points).reshape(-1, 3)
    slope, offset = fit_logistic(table[:, :2], table[:, 2], UNCALIBRATED)
    return slope, offset


def fit_logistic(x: Table, happened: Table, start: Sequence[float]) -> list[float]:
    """Fit a logistic regression, which stays near `start` when there are few points."""
    fit = prior = np.array(start)
    for _ in range(200):  # Newton steps under a bound on the curvature
        chances = 0.5 + np.tanh(x @ fit / 2) / 2
        gradient = x.T @ (chances - happened) + (fit - prior)
        fit = fit - np.linalg.solve(x.T @ x / 4 + np.eye(len(prior)), gradient)
    return list(fit.round(3).tolist())


def _plain(text: str) -> str:
    return " ".join(subtokens(text))
