"""The training objective (Eq. 20 and 21)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sscs_core.features.vocabulary import CONTINUED
from sscs_core.model.network import Network

_SHAPE_WEIGHT = 0.3


class Loss(nn.Module):
    """Sums negative log-likelihoods. A row holds both directions, which makes λ one half."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, inputs: list[Tensor], steps: list[Tensor], shapes: Tensor, weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the weighted loss, and each step's loss [B, T] for its word alone."""
        network = self.network
        tokens, positions, asks, visible, following = steps
        memory = network.encode(*inputs)
        states, _ = network.decode(memory, tokens, positions, asks, visible)
        chance = network.next_token(states, memory).chance_of(following)
        total = surprise = -torch.log(chance + 1e-12)
        if network.config.traits:
            total = total + _SHAPE_WEIGHT * functional.cross_entropy(
                network.shape_head(states).float().transpose(1, 2),
                shapes,
                ignore_index=CONTINUED,
                reduction="none",
            )
        return (total * weights).sum(), surprise.detach() * (weights > 0)
