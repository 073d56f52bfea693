"""The optimizers and their learning rate."""

from typing import Any

import torch
from torch import nn

from sscs_core.training.recipe import Recipe


def build_optimizers(network: nn.Module, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Use Adam alone, or Muon for the hidden matrices and AdamW for the rest."""
    rate, decay = recipe.learning_rate, recipe.weight_decay
    tables = {id(m.weight) for m in network.modules() if isinstance(m, nn.Embedding)}
    hidden, embeddings, rest = [], [], []
    for parameter in network.parameters():
        if id(parameter) in tables:
            embeddings.append(parameter)
        elif parameter.ndim == 2 and min(parameter.shape) >= 16:
            hidden.append(parameter)
        else:
            rest.append(parameter)
    if recipe.optimizer == "adam":
        # The same as the Transformer's habit of multiplying embeddings by the root of the width.
        scaled = {"params": embeddings, "lr": rate * embeddings[0].shape[1] ** 0.5}
        all_groups: list[dict[str, Any]] = [scaled, {"params": hidden + rest}]
        return [torch.optim.AdamW(all_groups, rate, weight_decay=decay, fused=True)]
    # Embeddings are an order of magnitude larger than other weights, so their steps are too.
    groups: list[dict[str, Any]] = [{"params": embeddings, "lr": 4 * rate}, {"params": rest}]
    return [
        torch.optim.Muon(hidden, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, rate, (0.9, 0.98), weight_decay=0, fused=True),
    ]


def rate_factor(step: int, spent: float, recipe: Recipe) -> float:
    """Warm up, hold, and fall over the last part of the budget; `spent` runs from 0 to 1."""
    falling = (1 - spent) / recipe.decay if recipe.decay else 1
    return max(min((step + 1) / (recipe.warmup + 1), falling, 1), 0)
