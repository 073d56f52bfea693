"""A run's folder: made once, and opened by every process that starts or resumes it."""

import json
import random
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from sscs_core.features.config import PRESETS
from sscs_core.features.vocabulary import Vocabulary
from sscs_core.inference.bundle import Bundle
from sscs_core.model.network import Network
from sscs_core.model.weights import load_network
from sscs_core.records import SscsError
from sscs_core.training.checkpoint import Progress, save_checkpoint
from sscs_core.training.lexicon import learn_vocabulary
from sscs_core.training.recipe import Recipe, changed
from sscs_core.training.samples import Corpus, Sample, write_corpus
from sscs_core.training.storage import replace_file, save_bundle

CHECKPOINT = "checkpoint"
_PLAN, _STATE, _CORPUS = "run.json", "state.safetensors", "corpus.db"
_FEWEST_SAMPLES = 20
_VOCABULARY_SAMPLES = 100_000


@dataclass(frozen=True)
class Run:
    """What stays the same through a run. The folder also holds a bundle without weights."""

    folder: Path
    recipe: Recipe
    corpus: str  # a prepared file, absolute or in the folder
    languages: tuple[str, ...]

    @classmethod
    def open(cls, out: Path) -> "Run":
        """Find the run that was left in a model's folder."""
        folder = out / CHECKPOINT
        try:
            plan = json.loads((folder / _PLAN).read_bytes())
            return cls(folder, Recipe(**plan["recipe"]), plan["corpus"], tuple(plan["languages"]))
        except FileNotFoundError:
            raise SscsError(f"{out}: no checkpoint here; --model trains a bundle further") from None
        except (ValueError, KeyError, TypeError) as error:
            raise SscsError(f"{folder}: damaged checkpoint ({error})") from None

    @property
    def state(self) -> Path:
        """The file of weights and optimizer state."""
        return self.folder / _STATE

    def open_corpus(self) -> Corpus:
        """Open the run's samples."""
        return Corpus(self.folder / self.corpus)

    def save(self) -> None:
        """Write the plan, whose presence makes the folder a checkpoint."""
        plan = {key: value for key, value in asdict(self).items() if key != "folder"}
        replace_file(self.folder / _PLAN, json.dumps(plan, indent=1).encode())


@dataclass(frozen=True)
class Start:
    """The model that a new run begins with."""

    preset: str
    bundle: Path | None  # None is from scratch
    changes: dict[str, Any]  # to the config


def create_run(
    out: Path,
    data: Path | tuple[Iterable[Sample], str],
    languages: tuple[str, ...],
    start: Start,
    recipe: Recipe,
) -> None:
    """Write the checkpoint of step 0, from a prepared file or from described samples."""
    folder = out / CHECKPOINT
    if (folder / _PLAN).exists():
        raise SscsError(f"{folder} holds an unfinished run; pass --resume, or delete it")
    if folder.exists():
        raise SscsError(f"{folder} is in the way of the checkpoint; move it, or pass another --out")
    base = Bundle.open(start.bundle) if start.bundle else None
    config = changed(base.config if base else PRESETS[start.preset], start.changes)
    folder.mkdir(parents=True)
    run = Run(folder, recipe, str(data.resolve()) if isinstance(data, Path) else _CORPUS, languages)
    try:
        if not isinstance(data, Path):
            write_corpus(folder / _CORPUS, *data)
        corpus = run.open_corpus()
        rows = _training_rows(corpus, languages)
        torch.manual_seed(recipe.seed)
        if base:
            bundle = replace(base, folder=folder, config=config)
            vocabulary, network = base.vocabulary, load_network(replace(base, config=config))
        else:
            bundle = Bundle(folder, config, (), {}, 0, 0, "")
            drawn = random.Random(0).sample(rows, min(len(rows), _VOCABULARY_SAMPLES))
            vocabulary = learn_vocabulary((corpus[row] for row in sorted(drawn)), config)
            network = Network(config, vocabulary)
            if recipe.embeddings:
                _seed_embeddings(network, vocabulary, Path(recipe.embeddings))
        history = dict.fromkeys([*filter(None, bundle.corpus.split("; ")), corpus.description])
        corpus.close()
        save_bundle(replace(bundle, corpus="; ".join(history)), vocabulary, {})
        save_checkpoint(run.state, {"live": network.state_dict()}, Progress())
        run.save()
    except BaseException:
        remove_run(run)
        raise


def remove_run(run: Run) -> None:
    """Delete a checkpoint, and the model's folder if that leaves it empty."""
    shutil.rmtree(run.folder)
    if not any(run.folder.parent.iterdir()):
        run.folder.parent.rmdir()


def _training_rows(corpus: Corpus, languages: tuple[str, ...]) -> list[int]:
    rows = [row for own in corpus.rows(False, languages).values() for row in own]
    if len(rows) < _FEWEST_SAMPLES or not corpus.rows(True, languages):
        raise SscsError(
            f"too little training data: {len(rows)} documented {'/'.join(languages) or 'source'}"
            f" definitions in {corpus.description}, and {_FEWEST_SAMPLES} are needed besides a file"
            " to validate on; pass --source with a better documented folder"
        )
    return rows


def _seed_embeddings(network: Network, vocabulary: Vocabulary, path: Path) -> None:
    with np.load(path) as file:
        known = dict(zip(file["pieces"].tolist(), file["vectors"], strict=True))
    table = network.words.weight.data
    scale = float(table.std())
    for i, piece in enumerate(vocabulary.prose.texts):
        if piece in known:
            table[i] = torch.tensor(known[piece][: table.shape[1]]) * scale
