"""Runs the network in torch, on any device, for the one search."""

from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sscs_core.features.encoding import Inputs
from sscs_core.features.targets import Steps
from sscs_core.inference.backend import Scores, ranks_shape
from sscs_core.model.network import Memory, Network


def tensors(arrays: Iterable[NDArray[np.generic]], device: torch.device) -> list[Tensor]:
    """Move arrays to a device."""
    return [torch.from_numpy(np.require(array, None, ["C", "W"])).to(device) for array in arrays]


class TorchBackend:
    """Runs a network where, and in the precision that, its weights are."""

    def __init__(self, network: Network, capacity: int = 16) -> None:
        self._network = network.eval()
        self._device = network.words.weight.device
        self.name = f"torch ({self._device.type})"
        self.capacity = capacity

    @torch.inference_mode()
    def encode(self, inputs: Inputs) -> Memory:
        """Return the memory of a batch."""
        return self._network.encode(*tensors(inputs, self._device))

    @torch.inference_mode()
    def decode(
        self, memory: Memory, steps: Steps, ranks: int, cache: list[Tensor] | None
    ) -> tuple[Scores, list[Tensor]]:
        """Score steps that follow those in `cache`, or None, and return the grown cache."""
        tokens, positions, asks, visible, following = tensors(steps, self._device)
        states, grown = self._network.decode(memory, tokens, positions, asks, visible, cache or ())
        ranked = torch.empty(ranks_shape(steps, ranks))
        scores = self._network.predict(states, memory, following, ranked)
        return Scores(*(part.cpu().numpy() for part in scores)), grown
