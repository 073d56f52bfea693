"""The training objective (Eq. 20 and 21), and a term for sentences that a reviewer has judged."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from sscs_core.features.vocabulary import CONTINUED
from sscs_core.model.network import Network

_SHAPE_WEIGHT = 0.3
_EVEN_ODDS = 10.0  # about the surprise, in nats, at which half of a model's sentences are true
_STEEPNESS = 3.0


class Loss(nn.Module):
    """Sums negative log-likelihoods. A row holds both directions, which makes λ one half."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        inputs: list[Tensor],
        steps: list[Tensor],
        shapes: Tensor,
        weights: Tensor,
        sentences: Tensor,
        verdicts: Tensor,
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

        def by_sentence(values: Tensor) -> Tensor:
            sums = torch.zeros_like(verdicts).scatter_add(1, sentences, values)
            return sums / len(network.config.directions)

        # The odds that a sentence is false, read from its surprise and doubts as the guard does.
        log_odds = _STEEPNESS * (by_sentence(surprise).log1p() - math.log1p(_EVEN_ODDS))
        if network.critic:
            log_odds = log_odds + by_sentence(network.critic(states))
        misjudged = (verdicts.abs() * functional.softplus(verdicts.sign() * log_odds)).sum()
        return (total * weights).sum() + misjudged, surprise.detach() * (weights > 0)
