"""Scores of one summary against its reference, from 0 to 100. A set's score is their mean.

The BLEUs and ROUGE-L keep the quirks of the field's scorers, so that figures can be compared.
"""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence

from sscs_core.features.words import stem

Metric = Callable[[str, str], float]

END_TOKENS = 4  # the length of a prefix or suffix
_ORDERS = (1, 2, 3, 4)
_RECALL_WEIGHT = 1.2**2
_CODEXGLUE_TOKEN = re.compile(r"[^\W_]+|\S")


def bleu(hypothesis: str, reference: str) -> float:
    """NeuralCodeSum's BLEU-4: every order is smoothed, so no match at all still scores."""
    said, wanted = hypothesis.split(), reference.split()
    if not said:
        return 0.0
    log_brevity = min(0.0, 1 - len(wanted) / len(said))
    return _smoothed_bleu(said, wanted, 1.0, log_brevity)


def codexglue_bleu(hypothesis: str, reference: str) -> float:
    """CodeXGLUE's BLEU-4, which lower-cases, splits off punctuation and needs a matching word."""
    said = _CODEXGLUE_TOKEN.findall(hypothesis.lower())
    wanted = _CODEXGLUE_TOKEN.findall(reference.lower())
    log_brevity = min(0.0, 1 - (len(wanted) + 1) / (len(said) + 1))
    return _smoothed_bleu(said, wanted, sys.float_info.min, log_brevity)


def rouge_l(hypothesis: str, reference: str) -> float:
    """NeuralCodeSum's ROUGE-L, an F-score of the longest common subsequence."""
    said, wanted = hypothesis.split(" "), reference.split(" ")
    common = _longest_common(said, wanted)
    if not common:
        return 0.0
    precision, recall = common / len(said), common / len(wanted)
    return 100 * (1 + _RECALL_WEIGHT) * precision * recall / (recall + _RECALL_WEIGHT * precision)


def prefix_accuracy(hypothesis: str, reference: str) -> float:
    """The share of the reference's first four words that the hypothesis has in the same place."""
    return _leading_matches(_words(hypothesis), _words(reference))


def suffix_accuracy(hypothesis: str, reference: str) -> float:
    """The same for the last four words, counting from the end."""
    return _leading_matches(_words(hypothesis)[::-1], _words(reference)[::-1])


def cleaned(summary: str) -> str:
    """Make every number one symbol and cut off word endings, as for the paper's Table 4."""
    return " ".join("<number>" if token.isdigit() else stem(token) for token in summary.split())


METRICS: dict[str, Metric] = {
    metric.__name__: metric
    for metric in (bleu, rouge_l, codexglue_bleu, prefix_accuracy, suffix_accuracy)
}


def _smoothed_bleu(
    said: Sequence[str], wanted: Sequence[str], unigram_smoothing: float, log_brevity: float
) -> float:
    log_precision = 0.0
    for order in _ORDERS:
        grams = _ngrams(said, order)
        matches = (grams & _ngrams(wanted, order)).total()
        smoothing = unigram_smoothing if order == 1 else 1.0
        log_precision += math.log(matches + smoothing) - math.log(grams.total() + smoothing)
    return 100 * math.exp(log_brevity + log_precision / len(_ORDERS))


def _ngrams(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[shift:] for shift in range(order)), strict=False))


def _longest_common(left: Sequence[str], right: Sequence[str]) -> int:
    above = [0] * (len(right) + 1)
    for token in left:
        row = [0]
        for column, other in enumerate(right):
            row.append(above[column] + 1 if token == other else max(above[column + 1], row[-1]))
        above = row
    return above[-1]


def _words(text: str) -> list[str]:
    # With punctuation, the final full stop would be a free match for every suffix.
    return [token for token in text.split() if any(map(str.isalnum, token))]


def _leading_matches(said: Sequence[str], wanted: Sequence[str]) -> float:
    lead = wanted[:END_TOKENS]
    matches = sum(ours == theirs for ours, theirs in zip(said, lead, strict=False))
    return 100 * matches / len(lead) if lead else 0.0
