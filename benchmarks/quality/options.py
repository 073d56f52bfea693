"""The arguments that choose the sample."""

from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.quality.sample import PER_COLUMN

_OPTIONS = (
    click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path)),
    click.option(
        "--split",
        type=click.Choice(["validation", "test"]),
        default="validation",
        show_default=True,
    ),
    click.option("--per-column", type=click.IntRange(min=1), default=PER_COLUMN, show_default=True),
)


def sample_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add CORPUS, --split and --per-column to a command."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
