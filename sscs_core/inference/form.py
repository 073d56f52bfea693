"""The guard's first part: is a sentence well formed, and are its identifiers real?"""

import re
from functools import cached_property
from itertools import pairwise

from sscs_core.features.encoding import is_inner
from sscs_core.features.words import FUNCTION_WORDS, stem, subtokens
from sscs_core.inference.articles import with_right_articles
from sscs_core.records import Request

_WORD = re.compile(r"[^\W\d]\w*")
_IDENTIFIER = re.compile(r"\w*(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_)\w*")
_SPLIT_IDENTIFIER = re.compile(r"(?<= )([A-Z]\w*) ([a-z]+)\b")
_MARKUP = re.compile(
    r">>>|[@`{}\\\ufffd\u2047]|(?:^|\s):\w|::|%%|</?\w+>|\*/|/\*|\"\"\"|\b(?:TODO|FIXME)\b"
)
_DANGLING = re.compile(r"\b(?:the|an) (?:the|an?|and|or|of|to|is)\b|\b(?:the|an|and|or|if)\W*$")


class Form:
    """Tidies the candidates of one request."""

    def __init__(self, request: Request) -> None:
        self._request = request

    @cached_property
    def _names(self) -> dict[str, str]:
        """Each identifier of the function and of its class's examples, by its letters alone."""
        code, examples = self._request.code, self._request.examples
        texts = [code.owner, *(label for label in code.labels if not is_inner(label))]
        siblings = (example for example in examples if example.owner == code.owner != "")
        texts += [text for example in siblings for text in (example.name, example.summary)]
        return {_letters(name): name for name in reversed(_WORD.findall(" ".join(texts)))}

    def polish(self, text: str) -> str | None:
        """Give identifiers their real case, or return None for a sentence to drop."""
        words = [stem(word) for word in subtokens(text)]
        if not words or _repeats(words) or _is_malformed(text):
            return None
        text = _SPLIT_IDENTIFIER.sub(self._rejoined, text)
        for written in _IDENTIFIER.findall(text):
            letters = _letters(written)
            real = self._names.get(letters) or self._names.get(letters.removesuffix("s"))
            if real is None:
                return None
            if letters in self._names and written not in (real, real.strip("_")):
                text = re.sub(rf"\b{re.escape(written)}\b", real, text)
        if "a" not in self._request.code.labels:  # or it may be a variable, and no article
            text = with_right_articles(text)
        if not _IDENTIFIER.match(text):
            text = text[0].upper() + text[1:]
        return text.rstrip(".,;: ") + "."

    def _rejoined(self, found: re.Match[str]) -> str:
        """Turn "Log event" back into LogEvent."""
        whole = found[1] + found[2].capitalize()
        return whole if self._names.get(_letters(whole)) == whole else found[0]


def _letters(name: str) -> str:
    return "".join(subtokens(name))


def _is_malformed(text: str) -> bool:
    count = text.count
    unbalanced = count('"') % 2 or count("(") != count(")") or count("[") != count("]")
    return bool(unbalanced or _MARKUP.search(text) or _DANGLING.search(text))


def _repeats(words: list[str]) -> bool:
    pairs = list(pairwise(words))
    triples = list(zip(words, words[1:], words[2:], strict=False))
    phrases = [pair for pair in pairs if FUNCTION_WORDS.isdisjoint(pair)]
    return (
        any(first == second for first, second in pairs)
        or any(a == c and joint in ("and", "or", "of") for a, joint, c in triples)
        or any(pair == later for pair, later in zip(pairs, pairs[2:], strict=False))
        or len(set(triples)) < len(triples)
        or len(set(phrases)) < len(phrases)
    )
