"""A model's predictions for the rows of a data set, made as they are for users."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from sscs_core.docstrings.style import Style
from sscs_core.docstrings.wording import summary_for
from sscs_core.languages.base import Definition
from sscs_core.languages.registry import LANGUAGES
from sscs_core.records import SUMMARY, SscsError
from sscs_core.service.author import Author
from sscs_core.training.datasets import Row
from sscs_core.training.evaluation import tokenized

_CHUNK = 256


class Predictor:
    """Adds a model's predictions to rows, and counts those that the model did not write."""

    def __init__(self, author: Author, system: str) -> None:
        self._author = author
        self._system = system
        self.from_name = 0
        self.unparsed = 0

    def predicted(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield every row. One that does not parse gets an empty prediction, and so counts."""
        remaining = iter(rows)
        while chunk := list(islice(remaining, _CHUNK)):
            definitions = [definition_of(row) for row in chunk]
            jobs = [(definition, (SUMMARY,)) for definition in definitions if definition]
            written = iter(self._author.write_all(jobs))
            for row, definition in zip(chunk, definitions, strict=True):
                text = ""
                if definition:
                    sentence = next(written)[SUMMARY]
                    text = tokenized(_as_written(definition, sentence.text))
                    self.from_name += sentence.source == "name"
                else:
                    self.unparsed += 1
                yield replace(row, predictions={**row.predictions, self._system: text})


def _as_written(definition: Definition, text: str) -> str:
    # A bare function has no project whose mood to take, so the model keeps its own.
    language = definition.file.language
    if not language.summary_starts_with_name:
        return text
    return summary_for(definition, Style(language.styles[0]), text)


def definition_of(row: Row) -> Definition | None:
    """Parse a row's function, or return None if it holds none."""
    language = LANGUAGES.get(row.language)
    if language is None:
        raise SscsError(f"unsupported language {row.language!r}; known: {', '.join(LANGUAGES)}")
    try:
        return language.parse_snippet(row.code)
    except SscsError:  # past one of the parser's limits
        return None
