"""Chooses between "a" and "an", where a word's spelling settles it."""

import re

_ARTICLE = re.compile(r"\b([Aa])n?(?= (\w+))")
_VOWEL_SOUND = re.compile(
    r"""(?i:(?:[ai]|o(?!ne|nce)|e(?!u))[a-z]{2}|u(?:n[^i]|nin|p[a-z]))
      | [AEIO][A-Z] | [FHLMNRSX][B-DF-HJ-NP-TV-XZ]{2}(?![AEIOUY])  # spoken letter by letter
      | (?:http|html|xml|ssl|io|id)$""",
    re.VERBOSE,
)
_CONSONANT_SOUND = re.compile(r"[bcdfgjklmnpqrstvwy][aeiou][a-z]{3}")


def with_right_articles(text: str) -> str:
    """Correct each indefinite article, and leave those that could be either."""
    return _ARTICLE.sub(_corrected, text)


def _corrected(found: re.Match[str]) -> str:
    if _VOWEL_SOUND.match(found[2]):
        return found[1] + "n"
    return found[1] if _CONSONANT_SOUND.match(found[2]) else found[0]
