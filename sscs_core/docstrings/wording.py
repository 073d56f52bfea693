"""Plain sentences put in a project's voice."""

import re

from sscs_core.docstrings.layout import flat
from sscs_core.docstrings.plain import capitalized
from sscs_core.docstrings.style import Style
from sscs_core.docstrings.verbs import in_mood, is_imperative
from sscs_core.languages.base import Definition
from sscs_core.records import Kind

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_A-Z]+|[A-Z][^\W_A-Z]*")
_PREDICATE = re.compile(r"(?:is|are|has|can|may|must|should|will|\w+[^su\W]s)\b")
_CONSTANTS = ("True", "False", "None")


def summary_for(definition: Definition, style: Style, text: str) -> str:
    """Return a summary as it is inserted: in the style's mood, and led by the name if need be."""
    text = capitalized(flat(text) or spelled(definition.name) or definition.name)
    if not text.endswith((".", "?", "!")):
        text += "."
    is_type = definition.kind is Kind.CLASS
    if not definition.file.language.summary_starts_with_name:
        # A type's "Cache entry." is a noun, whatever its first word could be.
        return text if is_type else in_mood(text, style.imperative)
    text = lowered(text if is_type else in_mood(text, imperative=False))
    if re.match(r"(?:an?|the) ", text):
        text = ("is " if is_type or not definition.facts.returns else "returns ") + text
    elif is_imperative(text) is not False and not _PREDICATE.match(text):
        text = ("represents " if is_type else "implements ") + text
    return f"{definition.name} {text}"


def entry_text(text: str, style: Style, verbatim: str = "") -> str:
    """Give a description the style's case and stop; a word found in `verbatim` keeps its case."""
    text = flat(text)
    first = re.split(r"\W", text, maxsplit=1)[0]
    is_constant = first in _CONSTANTS and style.spells_constants
    if style.lower_case and not is_constant and first not in re.findall(r"\w\w+", verbatim):
        text = lowered(text)
    return text if style.full_stop or ". " in text else text.removesuffix(".")


def lowered(text: str) -> str:
    """Lower the first letter, unless it opens an acronym or an identifier."""
    is_word = re.match(r"[^\W\d_][^\W\dA-Z_]*(?![\w(]|\.\w)", text)
    return text[0].lower() + text[1:] if is_word else text


def spelled(name: str) -> str:
    """Spell an identifier out as lower-case words; acronyms keep their case."""
    words = _WORD.findall(name)
    return " ".join(word if word.isupper() and word[1:] else word.lower() for word in words)
