"""What the search needs of whatever runs the network."""

from typing import Any, NamedTuple, Protocol

from sscs_core.features.encoding import Floats, Inputs, Ints
from sscs_core.features.targets import Steps


class Scores(NamedTuple):
    """The decoder's answer at each step. Chances are probabilities."""

    tokens: Ints  # [B, T, ranks], the likeliest next tokens, best first
    chances: Floats  # [B, T, ranks]
    following: Floats  # [B, T], the chance of the token that was asked about
    shapes: Floats  # [B, T, shapes], log-probabilities for the token that was fed
    doubts: Floats | None = None  # [B, T], if the network has a critic


class Backend(Protocol):
    """Runs the network. Its memory and cache are opaque to the caller."""

    name: str
    capacity: int  # requests in one batch

    def encode(self, inputs: Inputs) -> Any:
        """Return the memory of a batch."""

    def decode(self, memory: Any, steps: Steps, ranks: int, cache: Any) -> tuple[Scores, Any]:
        """Score steps that follow those in `cache`, or None, and return the grown cache.

        With `ranks` 0, the likeliest tokens are not looked for.
        """


def ranks_shape(steps: Steps, ranks: int) -> tuple[int, int]:
    """Return how many steps the network is to rank, and how many tokens at each."""
    return (steps.tokens.shape[1], ranks) if ranks else (1, 1)
