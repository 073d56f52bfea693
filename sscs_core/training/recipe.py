"""How to train: everything that is not part of the model itself."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from sscs_core.features.config import Config, with_tuples
from sscs_core.records import SscsError


@dataclass(frozen=True)
class Recipe:
    """The defaults train the `default` preset from scratch. A budget of 0 is no limit."""

    minutes: float = 0
    steps: int = 0
    epochs: int = 0
    seed: int = 0

    batch: int = 96  # samples in a step, over all processes
    micro_batch: int = 16  # samples in one pass; a step accumulates several
    optimizer: Literal["muon", "adam"] = "muon"
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    warmup: int = 60
    decay: float = 0.2  # the share of the budget over which the rate falls to zero
    averaging: float = 0.99  # the weights that are kept are this moving average
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    embeddings: str = ""  # a file of starting word vectors, from train/embeddings.py

    with_examples: float = 0.65
    exact_examples: float = 0.25  # how often one that gives the answer away is left in
    near_misses: float = 0.08
    hidden_names: float = 0.1
    undocumented: float = 0.0  # such functions for each documented one; see augment.py
    labelled: float = 0.0  # likewise, those with a reviewer's labels
    label_weight: float = 0.5  # of a token of their best summary, against one of an author's
    verdict_weight: float = 8.0  # of each verdict; see model/loss.py
    entries: int = 3  # parameter, return and exception sentences in a visit
    entry_weight: float = 0.6
    balance: float = 0.2  # 0 draws languages as they come, 1 draws them equally

    validate_every: int = 250  # steps, or each epoch if that is sooner; 0 is each epoch
    validation_samples: int = 512
    keep_best: Literal["loss", "bleu"] = "loss"
    patience: int = 20  # validations without a gain before the run ends
    checkpoint_minutes: float = 5


RECIPES = {
    "default": Recipe(),
    "paper": Recipe(
        epochs=200,
        batch=16,
        optimizer="adam",
        learning_rate=1e-4,
        weight_decay=0,
        warmup=4000,
        decay=0,
        averaging=0,
        with_examples=0,
        hidden_names=0,
        balance=0,
        validate_every=0,
        validation_samples=20000,
        keep_best="bleu",
    ),
}
TUNING = Recipe(batch=32, learning_rate=4e-4, warmup=10, validation_samples=128, patience=4)

_NEVER_ZERO = {"batch", "micro_batch", "validation_samples", "patience", "width", "heads"}
_NEVER_ZERO |= {"views", "directions", "beam", "shortlist"}
_NEVER_ZERO |= {"max_nodes", "max_summary", "vocabulary", "decoder_layers"}
_Settings = TypeVar("_Settings", Config, Recipe)


def read_changes(paths: Iterable[Path]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Merge the `[model]` and the `[training]` tables of recipe files; later files win."""
    merged: dict[str, dict[str, Any]] = {"model": {}, "training": {}}
    for path in paths:
        try:
            for name, table in tomllib.loads(path.read_text(encoding="utf-8-sig")).items():
                merged[name] |= table
        except KeyError as error:
            raise SscsError(f"{path}: {error} is neither [model] nor [training]") from None
        except (ValueError, TypeError) as error:
            raise SscsError(f"{path}: {error}") from None
    return merged["model"], merged["training"]


def changed(settings: _Settings, changes: dict[str, Any]) -> _Settings:
    """Apply a table of changes. A mistyped one would spoil a run in silence, so it is refused."""
    values, kinds = with_tuples(changes), get_type_hints(type(settings))
    for key, value in values.items():
        if key not in kinds:
            raise SscsError(f"unknown recipe key {key}")
        if not _fits(value, kinds[key]) or (key in _NEVER_ZERO and not value):
            raise SscsError(f"the recipe key {key} cannot be {value!r}")
    return replace(settings, **values)


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_origin(kind) is tuple:
        return isinstance(value, tuple) and all(_fits(each, get_args(kind)[0]) for each in value)
    if kind in (int, float):
        return type(value) in (int, kind) and bool(value >= 0)
    return type(value) is kind
