"""`sscs info`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from sscs_core.cli import options
from sscs_core.cli.console import Console
from sscs_core.inference.bundle import SHIPPED, Bundle
from sscs_core.project.models import tuned_folder, unset_folder
from sscs_core.project.settings import KEYS, Settings, find_root, load_settings, settings_file
from sscs_core.records import SscsError


@click.command()
@options.root_option
@options.model_option
def info(root: Path | None, model: Path | None) -> None:
    """Show the active model, back end, settings and folders.

    \b
    Examples:
      sscs info
      sscs info --root ../other-project
    """
    console = Console()
    settings = load_settings(root or find_root(Path()), {"model": model})
    sections = {
        "Model": _model(settings, from_option=model is not None),
        "Folders": _folders(settings.root),
        "Settings": _settings(settings),
    }
    for title, rows in sections.items():
        console.print(title)
        try:
            for label, value in rows:
                console.print(f"  {label:<19} {value}")
        except SscsError as error:
            console.refuse(error)
    console.exit()


def _model(settings: Settings, from_option: bool) -> Iterator[tuple[str, object]]:
    from sscs_core.service.author import Author

    author, tuned = Author(settings), tuned_folder(settings.root)
    yield "folder", author.bundle
    if author.bundle == SHIPPED:
        yield "kind", "the shipped model"
    else:
        named = "--model" if from_option else "the model setting"
        yield "kind", f"named by {named}" if settings.model else "tuned on this project"
        steps = [f"remove {named}"] if settings.model else []
        steps += [f"delete {tuned}"] if unset_folder(settings.root) == tuned else []
        yield "back to shipped", " and ".join(steps)
    bundle = Bundle.open(author.bundle)
    config = bundle.config
    layers = f"{config.encoder_layers} + {config.decoder_layers} layers"
    yield "network", f"width {config.width}, {layers}, beam {config.beam}"
    yield "training", f"{bundle.steps:,} steps on {bundle.corpus}"
    yield "identity", bundle.identity
    writer = author.writer
    if writer.worker:
        writer.worker.settled.wait()
    yield "back end", writer.backend


def _folders(root: Path) -> Iterator[tuple[str, object]]:
    from sscs_core.project.cache import cache_folder

    tuned = tuned_folder(root)
    yield "project", root
    yield "settings file", settings_file(root) or "none"
    yield "tuned model", tuned if unset_folder(root) == tuned else f"{tuned} (none yet)"
    yield "shipped model", SHIPPED
    yield "cached examples", cache_folder()


def _settings(settings: Settings) -> Iterator[tuple[str, object]]:
    for key in KEYS:
        value = getattr(settings, key)
        shown = "not set" if value is None else json.dumps(value, default=str, ensure_ascii=False)
        yield key.replace("_", "-"), shown
