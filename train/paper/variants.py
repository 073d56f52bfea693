"""The models that the paper compares, what it reports for them, and what it claims."""

from pathlib import Path
from typing import NamedTuple

RECIPES = Path(__file__).with_name("recipes")
FULL = "fusion_adaptive"


class Variant(NamedTuple):
    """A model, with the BLEU and ROUGE-L that Tables 3, 5 and 6 give it in each language."""

    label: str
    published: dict[str, tuple[float, float]]


def _reported(label: str, *scores: float) -> Variant:
    return Variant(label, {"java": (scores[0], scores[1]), "python": (scores[2], scores[3])})


# By the name of the recipe, the costliest first, so that the cores finish together.
VARIANTS = {
    FULL: _reported("SSCS", 49.78, 60.34, 37.48, 52.39),
    "fusion_add": _reported("Addition", 49.20, 59.70, 36.70, 50.46),
    "fusion_product": _reported("Element-wise product", 47.50, 58.60, 34.25, 48.82),
    "fusion_mean": _reported("Average", 48.83, 59.42, 36.90, 50.82),
    "no_bidecoder": _reported("w/o Bi-decoder", 46.70, 57.75, 35.24, 50.82),
    "no_bidecoder_no_lines": _reported("w/o Bi-decoder and Hi-encoder", 46.10, 57.20, 34.64, 49.72),
    "structure_induced": _reported("Structure-induced", 45.70, 55.54, 33.46, 47.50),
    # Table 3's Transformer also copies and has relative positions, so its scores are not these.
    "transformer_l2r": Variant("Transformer, L2R", {}),
    "transformer_r2l": Variant("Transformer, R2L", {}),
}
BASELINES = ("structure_induced", "transformer_l2r", "transformer_r2l")
TABLES = {
    "Table 3 and §4.7: baselines": (FULL, *BASELINES),
    "Table 5: ablations": (FULL, "no_bidecoder", "no_bidecoder_no_lines"),
    "Table 6: fusions": (FULL, "fusion_add", "fusion_product", "fusion_mean"),
}


class Claim(NamedTuple):
    """That one variant scores more than another."""

    text: str
    better: str
    worse: str
    metric: str = "bleu"


CLAIMS = (
    Claim("Table 5: the bidirectional decoder helps", FULL, "no_bidecoder"),
    Claim("Table 5: the hierarchical encoder helps", "no_bidecoder", "no_bidecoder_no_lines"),
    Claim("§3.4: fused views beat alternating ones", "no_bidecoder_no_lines", "structure_induced"),
    Claim("Table 6: adaptive weights beat addition", FULL, "fusion_add"),
    Claim("Table 6: adaptive weights beat the average", FULL, "fusion_mean"),
    Claim("Table 6: adaptive weights beat the product", FULL, "fusion_product"),
    Claim("Table 6: addition beats the product", "fusion_add", "fusion_product"),
    Claim("Table 6: the average beats the product", "fusion_mean", "fusion_product"),
    Claim("Table 3: SSCS beats the structure-induced Transformer", FULL, "structure_induced"),
    Claim("Table 3: SSCS beats the L2R Transformer", FULL, "transformer_l2r"),
    Claim("§4.7: SSCS beats the R2L Transformer", FULL, "transformer_r2l"),
    Claim(
        "§4.8: L2R writes better prefixes than R2L",
        "transformer_l2r",
        "transformer_r2l",
        "prefix_accuracy",
    ),
    Claim(
        "§4.8: R2L writes better suffixes than L2R",
        "transformer_r2l",
        "transformer_l2r",
        "suffix_accuracy",
    ),
    Claim("§3.7: the second direction mends suffixes", FULL, "no_bidecoder", "suffix_accuracy"),
)
