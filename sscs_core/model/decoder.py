"""The decoder (§3.7). One set of weights writes in both directions."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sscs_core.features.config import Config
from sscs_core.model.layers import Dropout, Projections, attend, feed_forward, split_heads


class DecoderLayer(nn.Module):
    """Attention over a sentence's own past (Eq. 17, 18) and the memory, then Eq. 19."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.width
        self.heads = config.heads
        self.attention = Projections(width, config.heads, config.dropout)
        self.query = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width, bias=False))
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.out = nn.Sequential(nn.Linear(width, width, bias=False), Dropout(config.dropout))
        self.feed_forward = feed_forward(width, config.hidden, config.dropout)

    def read(self, memory: Tensor) -> list[Tensor]:
        """Compute the memory's keys and values, once for all beams and steps."""
        return [split_heads(part(memory), self.heads) for part in (self.key, self.value)]

    def forward(
        self,
        x: Tensor,
        bias: Tensor,
        past: Sequence[Tensor],
        memory: Sequence[Tensor],
        memory_bias: Tensor,
    ) -> tuple[Tensor, list[Tensor]]:
        query, key, value = self.attention(x)
        if past:
            key, value = torch.cat([past[0], key], 2), torch.cat([past[1], value], 2)
        x = x + self.attention.out(attend(query, key, value, bias))
        query = split_heads(self.query(x), self.heads)
        x = x + self.out(attend(query, memory[0], memory[1], memory_bias))
        return x + self.feed_forward(x), [key, value]
