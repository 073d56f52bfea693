"""The grounding guard: which candidates may be shown."""

import re
from functools import cached_property

from sscs_core.features.encoding import code_stems, is_inner
from sscs_core.features.words import stem, stems, subtokens
from sscs_core.records import Request

_WORD = re.compile(r"[^\W\d]\w*")
_IDENTIFIER = re.compile(r"\w*(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_)\w*")
_MARKUP = re.compile(
    r">>>|[@`{}\\\ufffd\u2047]|(?:^|\s):\w|::|</?\w+>|\*/|/\*|\"\"\"|\b(?:TODO|FIXME)\b"
)
FUNCTION_WORDS = stems(
    "a an the this that these those it its of to for from in into on at by with as and or if is are"
    " be been being was has have will which whether when given specified return get"
)


class Grounds:
    """What one request's code supports."""

    def __init__(self, request: Request) -> None:
        self._code = request.code
        self._siblings = [e for e in request.examples if e.owner == request.code.owner]
        self._supported = code_stems(request.code) | FUNCTION_WORDS
        self._told = stems(*(example.summary for example in request.examples))

    @cached_property
    def _names(self) -> dict[str, str]:
        """Each identifier of the function and its class, by its letters alone."""
        code = self._code
        labels = [code.owner, *(label for label in code.labels if not is_inner(label))]
        labels += [text for example in self._siblings for text in (example.name, example.summary)]
        names = _WORD.findall(" ".join(labels))
        return {"".join(subtokens(name)): name for name in reversed(names)}

    def polish(self, text: str) -> str | None:
        """Give identifiers their real case, or return None for a sentence to drop."""
        words = [stem(word) for word in subtokens(text)]
        if not words or _MARKUP.search(text) or _is_unbalanced(text) or _repeats(words):
            return None
        for written in _IDENTIFIER.findall(text):
            letters = "".join(subtokens(written))
            real = self._names.get(letters) or self._names.get(letters.removesuffix("s"))
            if real is None:
                return None
            if letters in self._names and real.strip("_") != written.strip("_"):
                text = re.sub(rf"\b{re.escape(written)}\b", real, text)
        if not _IDENTIFIER.match(text):
            text = text[0].upper() + text[1:]
        return text.rstrip(".,;: ") + "."

    def is_borrowed(self, word: str) -> bool:
        """Tell whether only an example, and not the code, has this content word."""
        root = stem(word)
        return root in self._told and root not in self._supported


def _is_unbalanced(text: str) -> bool:
    count = text.count
    return count('"') % 2 == 1 or count("(") != count(")") or count("[") != count("]")


def _repeats(words: list[str]) -> bool:
    pairs = list(zip(words, words[1:], strict=False))  # noqa: RUF007
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return (
        any(first == second for first, second in pairs)
        or any(a == c and joint in ("and", "or", "of") for a, joint, c in triples)
        or any(pair == later for pair, later in zip(pairs, pairs[2:], strict=False))
        or len(set(triples)) < len(triples)
    )
