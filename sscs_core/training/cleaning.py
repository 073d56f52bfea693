"""Which of an author's sentences are worth learning."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable

from sscs_core.features.encoding import is_inner
from sscs_core.features.words import subtokens
from sscs_core.inference.form import Form
from sscs_core.records import Ask, Code, Example, Task
from sscs_core.training.samples import Sample

_NO_DESCRIPTION = re.compile(
    r"""^(?:see|note|nb|warning|same\ as|like|alias|this\ is\ (?:a|an|the)\ (?:helper|internal)
          |as\ |from\ |only\ |do\ not|don't|default\ constructor|ignored|unused|not\ used
          |no\ |nothing|none\b|undocumented|document\ me|optional\W*$|required\W*$|true\W*$)
      | \b(?:deprecated|internal\ use|(?:auto|automatically)\W?generated|copyright|xxx|hack
          |for\ (?:more\ )?(?:details|information)|https?|www|jsr|rfc\W?\d|issue\W+\d|bug\W+\d)\b
      | \?$ | \bsee\ (?:also|the)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PREAMBLE = re.compile(r"This (?:function|method|class) (?!is |has |does |was )([a-z])(?=[a-z]+s )")
_LITERAL = frozenset({"_STR", "_NUM", "_BOOL", "true", "false"})  # as TL-CodeSum masks them
_REPEATS = {Task.SUMMARY: 2, Task.PARAM: 4, Task.RETURN: 6, Task.RAISE: 6}


def trimmed(text: str, examples: Iterable[Example]) -> str:
    """Drop an opening "This method", unless the examples show it to be the project's habit."""
    if (found := _PREAMBLE.match(text)) and not any(_PREAMBLE.match(e.summary) for e in examples):
        return found[1].upper() + text[found.end() :]
    return text


def is_description(ask: Ask, text: str, form: Form) -> bool:
    """Tell whether a sentence describes, in words that the guard would let us write."""
    words = subtokens(text)
    shortest = 3 if ask.task is Task.SUMMARY else 2
    return (
        shortest <= len(words) <= 30
        and text.isascii()
        and sum(not (c.isalpha() or c == " ") for c in text) <= 2 + len(text) // 8
        and not _NO_DESCRIPTION.search(text)
        and form.polish(text) is not None
    )


def fingerprints(code: Code, summary: str) -> set[Hashable]:
    """Return keys of which two copies of a function share at least one."""
    name = code.name.lower()
    leaves = (label for label in code.labels if not is_inner(label) and label not in _LITERAL)
    names = frozenset(label for label in leaves if label.isidentifier())
    return {hash((name, names)), hash((name, subtokens(summary)))}


class Boilerplate:
    """Lets each sentence of one project through only a few times."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[Task, str]] = Counter()

    def thinned(self, sample: Sample) -> Sample | None:
        """Return the sample without the sentences that have had their turns."""
        kept = []
        for ask, text in zip(sample.request.asks, sample.answers, strict=True):
            key = ask.task, text.lower()
            self._seen[key] += 1
            if self._seen[key] <= _REPEATS[ask.task]:
                kept.append((ask, text))
        if not kept:
            return None
        asks, answers = zip(*kept, strict=True)
        return sample._replace(request=sample.request._replace(asks=asks), answers=answers)
