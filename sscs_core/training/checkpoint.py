"""A run's whole state in one safetensors file, replaced atomically."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from sscs_core.records import SscsError
from sscs_core.training.storage import replace_file


@dataclass
class Progress:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0
    best: float = float("-inf")  # the best validation figure, where higher is better
    misses: int = 0  # validations since then


Tensors = dict[str, Tensor]


def save_checkpoint(path: Path, parts: dict[str, Tensors], progress: Progress) -> None:
    """Write named groups of tensors; a failure leaves the previous file in place."""
    flat = {f"{part}/{k}": v.cpu() for part, tensors in parts.items() for k, v in tensors.items()}
    replace_file(path, safetensors.torch.save(flat, {"progress": json.dumps(asdict(progress))}))


def load_checkpoint(path: Path) -> tuple[dict[str, Tensors], Progress]:
    """Undo `save_checkpoint`."""
    parts: dict[str, Tensors] = {}
    try:
        with safetensors.safe_open(path, "pt") as file:
            for key in file.keys():  # noqa: SIM118
                part, _, name = key.partition("/")
                parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
            return parts, Progress(**json.loads(file.metadata()["progress"]))
    except safetensors.SafetensorError as error:
        raise SscsError(f"{path}: damaged checkpoint ({error})") from error


def optimizer_tensors(optimizer: torch.optim.Optimizer) -> Tensors:
    """Flatten an optimizer's state. Its settings come from the recipe."""
    state = optimizer.state_dict()["state"]
    return {f"{i}/{name}": value for i, own in state.items() for name, value in own.items()}


def restore_optimizer(optimizer: torch.optim.Optimizer, tensors: Tensors) -> None:
    """Undo `optimizer_tensors`."""
    state: dict[int, dict[str, Any]] = {}
    for key, value in tensors.items():
        index, _, name = key.partition("/")
        state.setdefault(int(index), {})[name] = value
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
