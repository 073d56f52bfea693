"""Text as lower-cased subtokens, with case and spacing kept on the side."""

import re
from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from typing import NamedTuple

_SUBTOKEN = re.compile(
    r"(\s+|(?<=[^\W_])_(?=[^\W_]))?"
    r"([A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|[=!<>&|+]{2,3}|\S)"
)
_JOINTS = (" ", "", "_")
_CASES: tuple[Callable[[str], str], ...] = (
    str.lower,
    str.capitalize,
    str.upper,
    lambda word: word[:-1].upper() + word[-1:],  # URLs
)
SHAPES = len(_CASES) * len(_JOINTS)


class Word(NamedTuple):
    """A subtoken, and the number of its case and of what joins it to the one before."""

    text: str
    shape: int


@lru_cache(maxsize=16384)
def split(text: str) -> tuple[Word, ...]:
    """Split code or prose at spaces, punctuation, underscores and changes of case."""
    words: list[Word] = []
    for gap, part in _SUBTOKEN.findall(text):
        lower = part.lower()
        joint = 2 if gap == "_" else 0 if gap or not words else 1
        case = next((i for i, cased in enumerate(_CASES) if cased(lower) == part), 0)
        words.append(Word(lower, case * len(_JOINTS) + joint))
    return tuple(words)


def join(words: Iterable[Word]) -> str:
    """Undo `split`."""
    parts = []
    for text, shape in words:
        case, joint = divmod(shape, len(_JOINTS))
        parts += [_JOINTS[joint], _CASES[case](text)]
    return "".join(parts[1:])


@lru_cache(maxsize=32768)
def subtokens(text: str) -> tuple[str, ...]:
    """Return the lower-cased subtokens, without punctuation."""
    return tuple(part.lower() for _, part in _SUBTOKEN.findall(text) if part[0].isalnum())


@lru_cache(maxsize=32768)
def stem(word: str) -> str:
    """Cut off common endings, so that "closes", "closing" and "close" compare equal."""
    for ending, replacement in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending) + replacement
            break
    if len(word) > 3:
        word = word.removesuffix("e")
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def roots(text: str) -> list[str]:
    """Return the stems of a text's subtokens, in order."""
    return [stem(word) for word in subtokens(text)]


def stems(*texts: str) -> frozenset[str]:
    """Return the stems of all the subtokens of some texts."""
    return frozenset(stem(word) for text in texts for word in subtokens(text))


def jaccard(first: Set[object], second: Set[object]) -> float:
    """Return the share of two sets' members that both hold."""
    shared = len(first & second)
    return shared / max(len(first) + len(second) - shared, 1)


FUNCTION_WORDS = stems(
    "a an the this that these those it its of to for from in into on at by with as and or if is are"
    " be been being was has have will which whether when given specified return get"
)
