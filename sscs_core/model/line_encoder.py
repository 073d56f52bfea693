"""The hierarchical sequence encoder (§3.5): tokens to lines, lines to a document."""

import torch
from torch import Tensor, nn

from sscs_core.features.config import Config
from sscs_core.model.layers import Projections, attend, bias_of


class Level(nn.Module):
    """Self-attention (Eq. 11), then an LSTM (Eq. 12)."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        heads = max(1, config.heads * config.line_width // config.width)
        self.attention = Projections(config.line_width, heads, config.dropout)
        self.lstm = nn.LSTM(config.line_width, config.line_width, batch_first=True)

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        query, key, value = self.attention(x)
        x = x + self.attention.out(attend(query, key, value, bias_of(real[:, None, None], x)))
        states: Tensor = self.lstm(x)[0]
        return states


class LineEncoder(nn.Module):
    """Embedded lines [lines, T, D] to one state for each line of each function, [B, S, D]."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        narrow = config.line_width != config.width
        self.down = nn.Linear(config.width, config.line_width) if narrow else nn.Identity()
        self.up = nn.Linear(config.line_width, config.width) if narrow else nn.Identity()
        self.tokens = Level(config)
        self.lines = Level(config)

    def forward(self, x: Tensor, real: Tensor, rows: Tensor) -> Tensor:
        states = self.tokens(self.down(x), real)
        last = (real.sum(1) - 1).clamp(min=0)[:, None, None].expand(-1, 1, states.shape[2])
        lines = torch.gather(states, 1, last)[:, 0]  # Eq. 13
        out: Tensor = self.up(self.lines(lines[rows.clamp(min=0)], rows >= 0))
        return out
