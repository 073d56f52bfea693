"""Finding the style that a file's new docs should follow."""

import zlib
from itertools import islice

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.habits import Habits, Tally, styled
from sscs_core.docstrings.style import Style
from sscs_core.languages.base import Language, SourceFile
from sscs_core.languages.registry import language_for
from sscs_core.project import files
from sscs_core.project.linters import linter_habits
from sscs_core.project.settings import Settings

# A sample settles a habit, and an editor is waiting for it.
_MOST_PATHS = 5000
_MOST_BYTES = 1_500_000
_MOST_DOCS = 300
_DOCS_A_FILE = 100
_DOCS_A_SAMPLED_FILE = 20


class Styles:
    """The styles of one project. Its linters and other files are read once a language."""

    def __init__(self, settings: Settings) -> None:
        self._root = settings.root
        self._settings = settings
        self._projects: dict[str, tuple[Habits, Tally]] = {}

    def for_file(self, file: SourceFile) -> Style:
        """Take each habit from our settings, else the file, the linters or the other files."""
        language, settings = file.language, self._settings
        if language.name not in self._projects:
            found = (linter_habits(self._root, language), self._sample(language))
            self._projects[language.name] = found
        linters, others = self._projects[language.name]
        own = Tally()
        _count(own, file, _DOCS_A_FILE)
        names = (settings.style, *(h.get("name") for h in (own.habits(), linters, others.habits())))
        name = next((name for name in names if name in language.styles), language.styles[0])
        habits = {**others.habits(name), **linters, **own.habits(name)}
        # The widths of lines only hint at a limit, so a stated one wins.
        if limit := settings.line_length or linters.get("line_length"):
            habits["line_length"] = limit
        if "line_length" in habits:
            habits["wraps_summary"] = True
        if settings.types is not None:
            habits["types"] = settings.types
        return styled(CONVENTIONS[name].default, habits)

    def _sample(self, language: Language) -> Tally:
        found = islice(files.walk([self._root], self._settings), _MOST_PATHS)
        paths = [path for path in found if language_for(path) is language]
        # Spread over the whole project, and the same on every run.
        paths.sort(key=lambda path: zlib.crc32(bytes(path.relative_to(self._root))))
        tally, budget = Tally(), _MOST_BYTES
        for path in paths:
            if budget <= 0 or tally.docs >= _MOST_DOCS:
                break
            try:
                raw = files.read_bytes(path)
                if len(raw) <= _MOST_BYTES and files.origin(path, self._root, raw) == "source":
                    budget -= len(raw)
                    _count(tally, files.decode(path, raw).file, _DOCS_A_SAMPLED_FILE)
            except Exception:
                continue  # it is refused by name if it is ever a target
        return tally


def _count(tally: Tally, file: SourceFile, most: int) -> None:
    documented = [definition for definition in file.definitions() if definition.doc]
    for definition in documented[:: len(documented) // most + 1]:
        tally.count(definition)
