"""The output distribution: the vocabulary, mixed with a pointer into the input."""

from typing import NamedTuple

from torch import Tensor


class Pointer(NamedTuple):
    """The copying half of the mixture."""

    gate: Tensor  # [B, T, 1], the chance of using the vocabulary instead
    copies: Tensor  # [B, T, N], the chance of copying each node
    sources: Tensor  # [B, 1, N], the token that each node gives


class NextToken(NamedTuple):
    """Kept in parts, as most callers need one token's chance and not all V of them."""

    words: Tensor  # [B, T, V]
    pointer: Pointer | None

    def chance_of(self, tokens: Tensor) -> Tensor:
        """Return the probability [B, T] of one token at each step."""
        wanted = tokens[:, :, None]
        chance = self.words.gather(2, wanted).float()
        if self.pointer:
            gate, copies, sources = self.pointer
            chance = gate * chance + (copies * (sources == wanted)).sum(2, keepdim=True)
        return chance[:, :, 0]

    def likeliest(self, steps: int, count: int) -> tuple[Tensor, Tensor]:
        """Return the best chances and their tokens, each [B, steps, count]."""
        chances = self.words[:, :steps].float()
        if self.pointer:
            gate, copies = self.pointer.gate[:, :steps], self.pointer.copies[:, :steps]
            chances = (chances * gate).scatter_add(
                2, self.pointer.sources.expand_as(copies), copies
            )
        best, tokens = chances.topk(count, 2)
        return best, tokens
