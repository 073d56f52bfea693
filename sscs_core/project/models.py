"""Which model bundle a project uses."""

import hashlib
import os
from pathlib import Path

import platformdirs

from sscs_core.inference.bundle import MANIFEST, SHIPPED
from sscs_core.project.settings import Settings


def label_of(root: Path) -> str:
    """Return a file name that is this project's alone."""
    root = root.resolve()
    return f"{root.name}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}"


def tuned_folder(root: Path) -> Path:
    """Return where the model tuned on this project, and used for it alone, is kept."""
    return platformdirs.user_data_path("sscs") / "models" / label_of(root)


def unset_folder(root: Path) -> Path:
    """Return the project's tuned model if it has one, else the shipped one."""
    tuned = tuned_folder(root)
    return tuned if (tuned / MANIFEST).is_file() else SHIPPED


def active_folder(settings: Settings) -> Path:
    """Return the bundle in use, which the `model` setting can name outright."""
    return settings.model or unset_folder(settings.root)
