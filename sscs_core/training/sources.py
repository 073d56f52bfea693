"""The manifest that pins the projects of a corpus."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from sscs_core.records import SscsError

Registry = Literal["pypi", "sdist", "npm", "debian", "installed"]
Split = Literal["train", "validation", "test"]


@dataclass(frozen=True, slots=True)
class Origin:
    """One project: where it comes from, and which of its files are its own source."""

    name: str  # its folder in the corpus
    package: str  # its name in the registry
    registry: Registry
    version: str
    licence: str
    split: Split
    languages: tuple[str, ...]
    include: tuple[str, ...]  # gitignore patterns, from the top of the package
    exclude: tuple[str, ...]
    suite: str  # the Debian release
    # The most that it may give a corpus. Not in the repr, which stamps the fetched files.
    samples: int = field(repr=False)
    labels: Path | None = field(default=None, repr=False)  # a file that all projects share


def read_manifest(path: Path) -> list[Origin]:
    """Read the projects in their order, each with the manifest's common exclusions."""
    try:
        manifest = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        projects = manifest["projects"].items()
        return [_origin(name, table, manifest, path.parent) for name, table in projects]
    except KeyError as error:
        raise SscsError(f"{path}: the key {error} is missing") from error
    except (OSError, ValueError) as error:
        raise SscsError(f"{path}: {error}") from error


def _origin(name: str, table: dict[str, Any], manifest: dict[str, Any], folder: Path) -> Origin:
    # A mistyped split would move a held-out project without anyone noticing.
    for key, allowed in (("registry", get_args(Registry)), ("split", get_args(Split))):
        if table[key] not in allowed:
            raise ValueError(f"the {key} of {name} must be one of {', '.join(allowed)}")
    return Origin(
        name=name,
        package=table.get("package", name),
        registry=table["registry"],
        version=table["version"],
        licence=table["licence"],
        split=table["split"],
        languages=tuple(table["languages"]),
        include=tuple(table.get("include", ["*"])),
        exclude=(*manifest.get("exclude", ()), *table.get("exclude", ())),
        suite=table.get("suite", manifest.get("suite", "")),
        samples=table.get("samples", 16000 if table["split"] == "train" else 600),
        labels=folder / manifest["labels"] if "labels" in manifest else None,
    )
