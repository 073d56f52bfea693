"""The arguments and options that several commands share."""

from pathlib import Path

import click

paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH[:LINE]...")

root_option = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where examples, style and settings come from. [default: the enclosing project]",
)

no_examples_option = click.option(
    "--no-examples", is_flag=True, help="Show the model none of the project's own docstrings."
)

model_option = click.option(
    "--model",
    type=click.Path(resolve_path=True, path_type=Path),
    metavar="DIR",
    help="Use the model bundle in this folder.",
)

since_option = click.option(
    "--since", metavar="REF", help="Only definitions changed since this git revision."
)


def overrides(no_examples: bool, model: Path | None) -> dict[str, object]:
    """Turn the shared options into settings."""
    return {"examples": False if no_examples else None, "model": model}
