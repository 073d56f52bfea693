"""Judges a model on held-out samples, through the search that users run."""

import random
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from statistics import fmean

from sscs_core.inference.writer import Writer
from sscs_core.records import SUMMARY
from sscs_core.training.evaluation import comparable
from sscs_core.training.metrics import bleu, rouge_l
from sscs_core.training.samples import Corpus, Sample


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
