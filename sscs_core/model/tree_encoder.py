"""The AST encoder (§3.4): three views of the nodes, fused."""

from typing import get_args

import torch
from torch import Tensor, nn

from sscs_core.features.config import Config, View
from sscs_core.model.layers import Projections, affinities, bias_of, feed_forward, mix


class TreeLayer(nn.Module):
    """Attention under each view's mask with shared Q, K and V, then fusion and Eq. 10."""

    def __init__(self, config: Config, depth: int) -> None:
        super().__init__()
        views = config.views
        if config.fusion == "alternate":
            views = (views[depth % len(views)],)
        self.views = [get_args(View).index(view) for view in views]
        self.fusion = config.fusion
        self.attention = Projections(config.width, config.heads, config.dropout)
        self.feed_forward = feed_forward(config.width, config.hidden, config.dropout)
        if self.fusion == "adaptive":
            self.view_weights = nn.Parameter(torch.zeros(len(views)))

    def forward(self, x: Tensor, biases: list[Tensor], pooling: Tensor) -> Tensor:
        query, key, value = self.attention(x)
        scores, value = affinities(query, key), value.contiguous()
        views = [mix(scores + biases[view], value) for view in self.views]  # Eq. 1, 3 and 5
        x = x + self.attention.out(self.fuse(views, pooling))
        out: Tensor = x + self.feed_forward(x)
        return out

    def fuse(self, views: list[Tensor], pooling: Tensor) -> Tensor:
        """Combine the views, each [B, N, D], in one of Table 6's ways."""
        if self.fusion == "adaptive":
            pooled = torch.cat([pooling @ view for view in views], 1)  # Eq. 6, [B, 3, D]
            related = (pooled @ pooled.transpose(1, 2)).sum(2) / pooled.shape[2]  # Eq. 7
            weights = torch.sigmoid(related * self.view_weights).to(pooled.dtype)  # Eq. 8
            views = [view * weights[:, i, None, None] for i, view in enumerate(views)]  # Eq. 9
        fused = views[0]
        for view in views[1:]:
            fused = fused * view if self.fusion == "product" else fused + view
        return fused / len(views) if self.fusion == "mean" else fused


class TreeEncoder(nn.Module):
    """Embedded nodes [B, N, D] and their masks [B, 3, N, N] to node states."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.layers = nn.ModuleList(TreeLayer(config, i) for i in range(config.encoder_layers))

    def forward(self, x: Tensor, masks: Tensor) -> Tensor:
        real = masks[:, 0, :1].to(x.dtype)  # [B, 1, N]
        pooling = real / real.sum(2, keepdim=True)
        # Every row of the global mask is the same, so one row serves.
        biases = [bias_of(m, x) for m in (masks[:, :1, :1], masks[:, 1:2], masks[:, 2:])]
        for layer in self.layers:
            x = layer(x, biases, pooling)
        return x
