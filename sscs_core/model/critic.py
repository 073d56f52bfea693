"""A head that reads a sentence as it is fed back, and doubts what the code does not bear out."""

from torch import Tensor, nn
from torch.nn import functional

from sscs_core.features.config import Config

_SCALE = 0.1  # a sentence sums many steps, which would overshoot at the network's learning rate


class Critic(nn.Module):
    """Starts with no opinion, so that it can be added to a trained network."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.hidden = nn.Linear(config.width, config.width // 2)
        self.doubt = nn.Linear(config.width // 2, 1, bias=False)
        nn.init.zeros_(self.doubt.weight)

    def forward(self, states: Tensor) -> Tensor:
        """Return what each step [B, T] adds to the log-odds that its sentence is false."""
        doubts: Tensor = self.doubt(functional.relu(self.hidden(states)))
        return doubts[:, :, 0].float() * _SCALE
