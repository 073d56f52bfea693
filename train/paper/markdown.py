"""Tables and their cells."""

import re
from collections.abc import Iterable, Sequence

from sscs_core.training.significance import Comparison, Estimate

HEADINGS = {
    "bleu": "BLEU",
    "rouge_l": "ROUGE-L",
    "meteor": "METEOR (NLTK)",
    "codexglue_bleu": "CodeXGLUE BLEU",
    "split_alike_bleu": "BLEU, split alike",
    "prefix_accuracy": "Prefix",
    "suffix_accuracy": "Suffix",
}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out a table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def page(blocks: Iterable[str]) -> bytes:
    """Join paragraphs, headings and tables."""
    return ("\n\n".join(blocks) + "\n").encode()


def escaped(text: str) -> str:
    """Keep a data set's text from being read as markup."""
    return re.sub(r"[\\`*_|<>\[\]&~$]", r"\\\g<0>", " ".join(text.split()))


def fenced(code: str) -> str:
    """Quote code, whatever fences it holds itself."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def interval(score: Estimate) -> str:
    """Write a mean with its interval."""
    return f"{score.mean:.2f} ({score.low:.2f} to {score.high:.2f})"


def lead(comparison: Comparison) -> str:
    """Write a gap with its interval and test."""
    (mean, low, high), p = comparison
    return f"{mean:+.2f} ({low:+.2f} to {high:+.2f}), p = {p:.4f}"
