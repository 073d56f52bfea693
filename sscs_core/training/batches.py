"""Each step's arrays, as a pure function of the step's number, so that a run resumes exactly."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sscs_core.features.config import Config
from sscs_core.features.encoding import Features, Floats, Inputs, Ints, collate, encode, padded
from sscs_core.features.targets import Steps, Target, ordered, pack
from sscs_core.features.vocabulary import CONTINUED, Vocabulary
from sscs_core.records import SUMMARY
from sscs_core.training.augment import varied
from sscs_core.training.recipe import Recipe
from sscs_core.training.samples import Corpus, Sample

POOL = 16  # steps whose samples are sorted together
_BAND = 8
_GRAIN = 8  # lengths are rounded up, as the CPU kernels are compiled for each new shape


class Batch(NamedTuple):
    """One pass's arguments to the loss."""

    inputs: Inputs
    steps: Steps
    shapes: Ints  # [B, T], of the token that each step is fed
    weights: Floats  # [B, T], zero on padding
    summary_steps: Floats  # [B, T], one where the step is part of a summary
    sentences: Ints  # [B, T], the number of the step's sentence, from 1
    verdicts: Floats  # [B, S], each sentence's weight: above zero if true, below if false

    @property
    def wanted(self) -> tuple[Ints, Floats, Ints, Floats]:
        """The loss's arguments after the inputs and the steps."""
        return self.shapes, self.weights, self.sentences, self.verdicts


class _Sentence(NamedTuple):
    ask: int
    text: str
    weight: float
    is_summary: bool
    verdict: float = 0


class _Row(NamedTuple):
    features: Features
    sentences: list[_Sentence]
    targets: list[Target]
    shapes: list[int]
    numbers: list[int]  # of each step's sentence, from 1


class Batches:
    """Turns samples into batches of about equal length."""

    def __init__(self, config: Config, vocabulary: Vocabulary, recipe: Recipe) -> None:
        self.config, self.vocabulary, self.recipe = config, vocabulary, recipe

    def of(self, samples: Sequence[Sample], count: int) -> list[Batch]:
        """Return `count` batches of equal size, each much like the next in shape."""
        rows = sorted(map(self._row, samples), key=lambda row: len(row.features.nodes))
        # Bands by input length, each in order of output length, so that both sides pad little.
        band = _BAND * -(-len(rows) // count)
        for start in range(0, len(rows), band):
            rows[start : start + band] = sorted(rows[start : start + band], key=_output_length)
        bounds = [len(rows) * i // count for i in range(count + 1)]
        return [self._batch(rows[start:end]) for start, end in pairwise(bounds)]

    def _row(self, sample: Sample) -> _Row:
        config = self.config
        features = encode(sample.request, config, self.vocabulary)
        row = _Row(features, [*self._sentences(sample, features)], [], [], [])
        for number, sentence in enumerate(row.sentences, 1):
            pieces = self.vocabulary.prose.encode(sentence.text)[: config.max_summary]
            row.targets.append(Target(sentence.ask, [piece for piece, _, _ in pieces]))
            for way in config.directions:
                row.shapes.extend([CONTINUED, *ordered([shape for _, shape, _ in pieces], way)])
                row.numbers.extend([number] * (len(pieces) + 1))
        return row

    def _sentences(self, sample: Sample, features: Features) -> Iterator[_Sentence]:
        recipe = self.recipe
        if sample.labels:
            for i, (text, verdict) in enumerate(sample.labels):
                signed = recipe.verdict_weight * (1 if verdict.is_true else -1)
                yield _Sentence(0, text, 0 if i else recipe.label_weight, False, signed)
            return
        for i, (ask, text) in enumerate(zip(sample.request.asks, sample.answers, strict=True)):
            is_summary = ask == SUMMARY
            if (is_summary or self.config.tasks) and features.shows(i, ask):
                yield _Sentence(i, text, 1 if is_summary else recipe.entry_weight, is_summary)

    def _batch(self, rows: list[_Row]) -> Batch:
        numbers = padded([row.numbers for row in rows], 0, _GRAIN)
        table = np.zeros((3, len(rows), 1 + numbers.max()), np.float32)
        for i, row in enumerate(rows):
            for number, sentence in enumerate(row.sentences, 1):
                table[:, i, number] = sentence.weight, sentence.is_summary, sentence.verdict
        weights, summaries, verdicts = table
        return Batch(
            collate([row.features for row in rows], self.config, _GRAIN),
            pack([row.targets for row in rows], self.config, _GRAIN),
            padded([row.shapes for row in rows], CONTINUED, _GRAIN),
            np.take_along_axis(weights, numbers, 1),
            np.take_along_axis(summaries, numbers, 1),
            numbers,
            verdicts,
        )


def _output_length(row: _Row) -> int:
    return len(row.numbers)


class Stream:
    """The endless, shuffled training part of a corpus."""

    def __init__(
        self, corpus: Corpus, rows: dict[str, list[int]], batches: Batches, processes: int
    ) -> None:
        self._corpus, self._batches, self._processes = corpus, batches, processes
        self._recipe = recipe = batches.recipe
        self._rows = [np.array(own) for own in rows.values()]
        most = max(map(len, self._rows))
        self._shares = [round(len(own) * (most / len(own)) ** recipe.balance) for own in self._rows]
        documented = sum(self._shares)
        if recipe.undocumented and (bare := corpus.undocumented(rows)):
            self._rows.append(np.array(bare))
            self._shares.append(min(round(recipe.undocumented * documented), len(bare)))
        if recipe.labelled and (labelled := corpus.labelled(rows)):
            self._rows.append(np.array(labelled))
            self._shares.append(round(recipe.labelled * documented))
        self.epoch_size = sum(self._shares)

    def _order(self, epoch: int) -> Ints:
        chance = np.random.default_rng([self._recipe.seed, epoch])
        drawn = [
            np.resize(chance.permutation(own), share)
            for own, share in zip(self._rows, self._shares, strict=True)
        ]
        return chance.permutation(np.concatenate(drawn))

    def __getitem__(self, pool: int) -> list[list[Batch]]:
        """Return the batches of each of a pool's steps."""
        recipe = self._recipe
        samples: list[Sample] = []
        chance = random.Random(f"{recipe.seed} {pool}")
        wanted = POOL * recipe.batch
        while len(samples) < wanted:
            epoch, offset = divmod(pool * wanted + len(samples), self.epoch_size)
            rows = self._order(epoch)[offset:][: wanted - len(samples)].tolist()
            samples += [varied(self._corpus[row], recipe, chance) for row in rows]
        passes = max(-(-recipe.batch // recipe.micro_batch), self._processes)
        batches = self._batches.of(samples, POOL * passes)
        # Neighbours stay in pairs where they can, so that two processes get equal work.
        size = 2 - passes % 2
        groups = [batches[start : start + size] for start in range(0, len(batches), size)]
        chance.shuffle(groups)
        return [[batch for group in groups[i::POOL] for batch in group] for i in range(POOL)]
