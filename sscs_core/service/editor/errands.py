"""What the sidecar is asked to do. It imports this module, and so none of the model's."""

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from sscs_core.languages.registry import LANGUAGES, parse
from sscs_core.project.files import walk
from sscs_core.project.settings import Settings
from sscs_core.project.style import Styles

MAX_FILES = 5_000  # of a project: the nearest, so that memory is bounded
_MAX_LISTED = 100_000


def nearest_first(paths: Iterable[str], focus: str) -> list[str]:
    """Order files by the steps up from the focus to a common folder, then by the steps down."""
    above = [str(folder).rstrip(os.sep) + os.sep for folder in Path(focus).parents]

    def distance(path: str) -> tuple[int, int, bool, str]:
        up = next((i for i, folder in enumerate(above) if path.startswith(folder)), len(above))
        return up, path.count(os.sep), path != focus, path

    return sorted(paths, key=distance)


def source_files(folders: list[Path], settings: Settings, focus: str) -> set[str]:
    """List the files to index."""
    found = islice(walk([each for each in folders if each.is_dir()], settings), _MAX_LISTED)
    return set(nearest_first(map(str, found), focus)[:MAX_FILES])


def sampled(settings: Settings, language: str) -> Styles:
    """Return a project's styles, with its habits in one language already read."""
    styles = Styles(settings)
    styles.for_file(parse("", b"", LANGUAGES[language]))
    return styles
