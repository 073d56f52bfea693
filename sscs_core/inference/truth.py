"""The guard's last part: how likely is a whole sentence to be true?"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sscs_core.features.words import FUNCTION_WORDS, roots, stem, stems
from sscs_core.inference.grounds import Evidence, logistic, trust
from sscs_core.records import Ask, Request, Task


class Signs(NamedTuple):
    """What is known of one candidate sentence."""

    bias: float
    log_surprise: float  # the model's, at the whole sentence: every word is a claim
    glue_doubt: float  # how much of that falls on function words, which claim little
    log_extra: float  # how many content words the name has not
    unnamed: float  # how many of the name's words it omits
    log_name: float  # the name's length, as a long name says what the code does
    in_signature: float  # its other words that the signature has
    code_pairs: float  # its pairs of words that an identifier has too
    repeated: float
    neighbours: float  # its words that name another parameter
    copied: float  # it is an example's sentence
    distrust: float  # of its most doubtful borrowed word
    unsaid: float  # see `Evidence`
    their_code: float  # its borrowed words that speak of an example's code
    doubt: float  # the critic's; about zero on average, and zero where the model has none


# Logistic fits to model-labelled verdicts on the validation projects: see train/fit_guard.py.
SUMMARY_WEIGHTS = Signs(
    6.34, -2.47, 0.02, -0.6, -0.26, 0.3, 0.2, 0.02, -0.56, 0.0, -1.79, 0.18, -0.48, -0.11, -0.59
)
ENTRY_WEIGHTS = Signs(
    5.19, -2.64, 0.48, -0.24, -0.33, 0.62, 0.06, 0.11, -0.93, -0.7, -0.2, -0.59, 0.32, 0.72, -0.4
)


def chance_true(signs: Signs, ask: Ask) -> float:
    """Return the chance that a reviewer finds the sentence true of the code."""
    return logistic(SUMMARY_WEIGHTS if ask.task is Task.SUMMARY else ENTRY_WEIGHTS, signs)


class Witness:
    """Reads the signs of one request's candidates."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._signature = stems(*request.code.lines[0])
        self._told = [roots(example.summary) for example in request.examples]

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        code = self._request.code
        tokens = {code.owner}.union(*code.lines)
        return {pair for token in tokens for pair in pairwise(roots(token))}

    def signs(
        self,
        ask: Ask,
        words: Sequence[tuple[str, float]],
        surprise: float,
        doubt: float,
        borrowed: Sequence[tuple[str, Evidence]],
    ) -> Signs:
        """Describe a sentence, given as its words with their chances."""
        request = self._request
        chances = [(stem(word), chance) for word, chance in words if word[:1].isalnum()]
        said = [root for root, _ in chances]
        content = [root for root in said if root not in FUNCTION_WORDS]
        spelled = roots(ask.subject if ask.task is Task.PARAM else request.code.name)
        name = set(spelled) - FUNCTION_WORDS
        extra = set(content) - name
        others = request.params if ask.task in (Task.PARAM, Task.RETURN) else ()
        neighbours = extra & stems(*others) - stems(request.code.name)
        return Signs(
            1,
            math.log1p(surprise),
            sum(1 - float(chance) for root, chance in chances if root in FUNCTION_WORDS),
            math.log1p(len(extra)),
            len(name.difference(said)),
            math.log(len(spelled) or 1),
            len(extra & self._signature - neighbours),
            sum(p in self._pairs for p in pairwise(said) if FUNCTION_WORDS.isdisjoint(p)),
            len(content) - len(set(content)),
            len(neighbours),
            said in self._told,
            1 - min((trust(evidence) for _, evidence in borrowed), default=1),
            max((evidence.unsaid for _, evidence in borrowed), default=0),
            sum(any(root in words for words in self._their_words) for root, _ in borrowed),
            doubt,
        )

    @cached_property
    def _their_words(self) -> list[frozenset[str]]:
        return [stems(e.summary) & set(map(stem, e.words)) for e in self._request.examples]
