"""Reads what finished runs left behind."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sscs_core.features.words import split
from sscs_core.inference.bundle import WEIGHTS, Bundle
from sscs_core.records import SscsError
from sscs_core.training.datasets import Row, read_rows
from sscs_core.training.evaluation import comparable
from sscs_core.training.meteor import load_meteor
from sscs_core.training.metrics import METRICS, Metric, bleu
from train.paper.runs import Run

OURS = "ours"
Scores = dict[str, NDArray[np.float64]]  # by metric, one for each row
Curve = dict[int, float]  # by step


def split_alike_bleu(hypothesis: str, reference: str) -> float:
    """BLEU with both sides cut into our subtokens, whatever the set does with "file-like"."""
    return bleu(*(" ".join(word for word, _ in split(text)) for text in (hypothesis, reference)))


def metrics(with_meteor: bool) -> dict[str, Metric]:
    """Return the metrics of the tables; METEOR only where WordNet is installed."""
    found = METRICS | {"split_alike_bleu": split_alike_bleu}
    if with_meteor:
        with suppress(SscsError):
            found["meteor"] = load_meteor()
    return found


def scored(rows: Sequence[Row], system: str, metrics: Mapping[str, Metric]) -> Scores:
    """Score a system on every row, with NaN where it made no prediction."""
    pairs = [
        comparable(row.predictions[system], row.summary) if system in row.predictions else None
        for row in rows
    ]
    return {
        name: np.array([metric(*pair) if pair else math.nan for pair in pairs])
        for name, metric in metrics.items()
    }


def subsets(rows: Sequence[Row]) -> dict[str, NDArray[np.bool_]]:
    """Name the parts of a test set to report, the most telling first."""
    parts: dict[str, Callable[[Row], bool]] = {"de-duplicated": lambda r: bool(r.in_dedup_test)}
    if len(languages := sorted({row.language for row in rows})) > 1:
        parts |= {name: lambda row, name=name: row.language == name for name in languages}  # type: ignore[misc]
    masks = {name: np.array([*map(holds, rows)]) for name, holds in parts.items()}
    return {name: mask for name, mask in masks.items() if mask.any()} | {
        "all": np.ones(len(rows), bool)
    }


def evaluated(folder: Path) -> tuple[list[Row], dict[str, Any]]:
    """Return the rows with our predictions, and the report of `sscs eval`."""
    return list(read_rows(folder / f"{OURS}.jsonl")), json.loads(
        (folder / "eval.json").read_bytes()
    )


class Result(NamedTuple):
    """One run's predictions, scores, curves and cost."""

    predictions: list[str]
    scores: Scores
    curves: dict[str, Curve]  # of validation, by metric
    evaluation: dict[str, Any]
    parameters: int
    steps: int
    minutes: float
    step_seconds: float


def read_result(run: Run, metrics: Mapping[str, Metric]) -> Result:
    """Gather a finished run."""
    from safetensors import safe_open
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    rows, evaluation = evaluated(run.folder)
    bundle = Bundle.open(run.model)
    with safe_open(run.model / WEIGHTS, "np") as file:
        parameters = sum(math.prod(file.get_slice(key).get_shape()) for key in file.keys())  # noqa: SIM118
    log = EventAccumulator(str(run.model / "logs"), size_guidance={"scalars": 0}).Reload()
    curves = {
        name: {event.step: event.value for event in log.Scalars(f"validation/{name}")}
        for name in ("bleu", "rouge_l")
    }
    # The lower quartile leaves out validations, interruptions and spells of other work.
    gaps = np.diff([event.wall_time for event in log.Scalars("train/loss")]).tolist()
    return Result(
        [row.predictions[OURS] for row in rows],
        scored(rows, OURS, metrics),
        curves,
        evaluation,
        parameters,
        bundle.steps,
        bundle.minutes,
        float(np.quantile(gaps or [math.nan], 0.25)),
    )
