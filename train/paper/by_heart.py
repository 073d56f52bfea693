"""Whether a network can learn a small set by heart, searching in each direction alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from sscs_core.features.config import Config, Direction
from sscs_core.features.words import split
from sscs_core.inference.writer import Writer
from sscs_core.model.network import Network
from sscs_core.model.torch_backend import TorchBackend
from sscs_core.records import SscsError
from sscs_core.training.batches import Batches
from sscs_core.training.corpus import from_data
from sscs_core.training.hardware import Hardware
from sscs_core.training.lexicon import learn_vocabulary
from sscs_core.training.recipe import Recipe
from sscs_core.training.samples import Sample
from sscs_core.training.trainer import Trainer

_NODES, _WORDS = 40, 16  # short pairs keep the check within minutes on a CPU
_WORTH_SEARCHING = 0.1  # an epoch's loss
Tally = dict[Direction, int]


def small_set(path: Path, language: str | None, count: int) -> list[Sample]:
    """Take a data set's first short functions that differ in their names and summaries."""
    kept: list[Sample] = []
    for sample in from_data(path, language):
        code = sample.request.code
        is_short = len(code.labels) <= _NODES and len(split(sample.answers[0])) <= _WORDS
        if is_short and all(
            code.name != other.request.code.name and sample.answers != other.answers
            for other in kept
        ):
            kept.append(sample)
        if len(kept) == count:
            return kept
    raise SscsError(f"{path}: only {len(kept)} distinct short functions, and {count} are needed")


def learn(
    samples: Sequence[Sample], config: Config, recipe: Recipe, machine: Hardware
) -> Iterator[tuple[int, float, Tally]]:
    """Yield each epoch's last step, its loss and, once that is low, the exact summaries."""
    torch.manual_seed(recipe.seed)
    vocabulary = learn_vocabulary(samples, config)
    batches = Batches(config, vocabulary, recipe)
    trainer = Trainer(Network(config, vocabulary), batches, machine)
    chance, step = Random(recipe.seed), 0
    while step < recipe.steps:
        shuffled, losses = chance.sample(samples, len(samples)), []
        for start in range(0, len(samples), recipe.batch):
            batch = batches.of(shuffled[start : start + recipe.batch], 1)
            losses.append(trainer.step(step, step / recipe.steps, batch))
            step += 1
        loss, tally = sum(losses) / len(losses), Tally()
        if loss < _WORTH_SEARCHING or step >= recipe.steps:
            for way in config.directions:
                alone = replace(config, directions=(way,))
                writer = Writer(TorchBackend(trainer.average), alone, vocabulary)
                tally[way] = _exact(writer, samples)
        yield step, loss, tally


def _exact(writer: Writer, samples: Sequence[Sample]) -> int:
    written = writer.write([sample.request for sample in samples])
    return sum(
        said.source == "model" and said.text.split() == [w for w, _ in split(sample.answers[0])]
        for (said,), sample in zip(written, samples, strict=True)
    )
