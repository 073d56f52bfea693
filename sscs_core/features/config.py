"""The model's settings, which the featurizer, the network and the search share."""

from dataclasses import dataclass
from typing import Any, Literal

View = Literal["global", "structure", "local"]
Direction = Literal["forward", "backward"]


@dataclass(frozen=True)
class Config:
    """A network and its input format. The defaults are the `default` preset."""

    width: int = 256
    heads: int = 4
    hidden: int = 768  # of each feed-forward block
    encoder_layers: int = 4
    decoder_layers: int = 3
    dropout: float = 0.0

    # The AST encoder. "alternate" gives each layer one view, as SiT does.
    views: tuple[View, ...] = ("global", "structure", "local")
    fusion: Literal["adaptive", "add", "product", "mean", "alternate"] = "adaptive"
    window: int = 4
    inner_nodes: bool = True  # off, the input is a plain token sequence
    max_nodes: int = 128

    # The line encoder, which a width of 0 switches off.
    line_width: int = 128
    max_lines: int = 16
    max_line_tokens: int = 12

    directions: tuple[Direction, ...] = ("forward", "backward")
    max_summary: int = 40
    beam: int = 4
    beam_margin: float = 0.25  # a beam stops once it trails its best sentence by this much a token
    shortlist: int = 8  # of both beams' sentences, how many are scored in both directions

    # What the paper does not have.
    vocabulary: int = 6144
    subwords: bool = True  # off, code and prose each get a vocabulary of words
    traits: bool = True  # each node's case, role and overlap with the examples
    copy: bool = True
    class_context: bool = True
    examples: int = 3
    tasks: bool = True  # off, the model writes only summaries
    guard: bool = True
    critic: bool = False  # a head that tells the guard its doubts; it learns only from labels


PRESETS = {
    "default": Config(),
    "paper": Config(
        width=512,
        heads=8,
        hidden=2048,
        encoder_layers=3,
        decoder_layers=6,
        dropout=0.1,
        max_nodes=300,
        line_width=512,
        max_lines=40,
        max_line_tokens=30,
        max_summary=100,
        beam_margin=0.5,
        vocabulary=30000,
        subwords=False,
        traits=False,
        copy=False,
        class_context=False,
        examples=0,
        tasks=False,
        guard=False,
    ),
}


def with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    """Turn the lists of JSON or TOML fields into the tuples that frozen settings hold."""
    return {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}
