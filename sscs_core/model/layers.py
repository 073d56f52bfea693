"""Blocks that the encoders and the decoder share. Shapes: B batch, T length, D width."""

import math

import torch
from torch import Tensor, nn


def split_heads(x: Tensor, heads: int) -> Tensor:
    """[B, T, D] to [B, heads, T, D / heads]."""
    return x.reshape(x.shape[0], x.shape[1], heads, -1).transpose(1, 2)


def affinities(query: Tensor, key: Tensor) -> Tensor:
    """Return each head's scaled products QKᵀ, [B, heads, T, keys]."""
    return (query / math.sqrt(query.shape[3])) @ key.transpose(2, 3)


def mix(scores: Tensor, value: Tensor) -> Tensor:
    """Finish attention (Eq. 1) and join the heads, giving [B, T, D].

    Written out, because torch's fused kernel trains four times slower on the CPU.
    """
    return (torch.softmax(scores, 3) @ value).transpose(1, 2).flatten(2)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """Attend where the bias allows."""
    return mix(affinities(query, key) + bias, value)


def bias_of(visible: Tensor, like: Tensor) -> Tensor:
    """Turn a boolean mask into what is added before the softmax."""
    device = like.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else like.dtype
    return (visible.to(dtype) - 1) * 1e4


class Dropout(nn.Module):
    """Takes eight masks' worth of chance from each random number, as the CPU draws them slowly."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.level = round(256 * share)

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.level):
            return x
        numbers = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device)
        chances = numbers.random_(-(2**63), None).view(torch.uint8)[: x.numel()].view(x.shape)
        kept = chances.to(x.dtype).sub_(self.level - 1).clamp_(0, 1)
        return x * kept.mul_(256 / (256 - self.level))


class Projections(nn.Module):
    """Pre-norm queries, keys and values (Eq. 2), and the projection of the result."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.out = nn.Sequential(nn.Linear(width, width, bias=False), Dropout(dropout))

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        parts: Tensor = self.qkv(self.norm(x))
        return split_heads(parts, 3 * self.heads).split(self.heads, dim=1)  # type: ignore[no-untyped-call,no-any-return]


def feed_forward(width: int, hidden: int, dropout: float) -> nn.Module:
    """Build the pre-norm block of Eq. 10 and 19."""
    return nn.Sequential(
        nn.LayerNorm(width),
        nn.Linear(width, hidden),
        nn.ReLU(inplace=True),
        nn.Linear(hidden, width),
        Dropout(dropout),
    )
