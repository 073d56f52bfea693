"""Which model bundle a project uses."""

import hashlib
import os
from pathlib import Path

import platformdirs

from sscs_core.inference.bundle import MANIFEST, SHIPPED
from sscs_core.project.settings import Settings


def tuned_folder(root: Path) -> Path:
    """Return where the model tuned on this project, and used for it alone, is kept."""
    root = root.resolve()
    digest = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    return platformdirs.user_data_path("sscs") / "models" / f"{root.name}-{digest}"


def unset_folder(root: Path) -> Path:
    """Return the project's tuned model if it has one, else the shipped one."""
    tuned = tuned_folder(root)
    return tuned if (tuned / MANIFEST).is_file() else SHIPPED


def active_folder(root: Path, settings: Settings) -> Path:
    """Return the bundle in use, which the `model` setting can name outright."""
    return settings.model or unset_folder(root)
