"""Go's convention: prose that starts with the name, and no entries."""

import re
from collections.abc import Sequence

from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.structure import Section


def read(lines: Sequence[Line]) -> list[Section]:
    """Find no sections, as the convention has none."""
    return []


def escape(text: str) -> str:
    """Avoid the doubled quotes that gofmt would rewrite as curly ones."""
    return re.sub(r"``|''", '""', text)
