"""The flags of sscs-train that say what to learn from."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from sscs_core.records import SscsError

if TYPE_CHECKING:
    from sscs_core.training.run import Run
    from sscs_core.training.samples import Sample


@dataclass(frozen=True)
class DataFlags:
    """Imports the parser only when asked for samples, as a prepared corpus needs none."""

    languages: tuple[str, ...]
    source: Path | None
    data: Path | None
    valid: Path | None
    prepared: Path | None
    manifest: Path | None
    exclude: tuple[Path, ...]

    def __post_init__(self) -> None:
        if sum(map(bool, (self.source, self.data, self.prepared))) > 1:
            raise SscsError("pass only one of --source, --data and --prepared")
        for flag, needed in (("manifest", "source"), ("valid", "data"), ("exclude", "manifest")):
            if getattr(self, flag) and not getattr(self, needed):
                raise SscsError(f"--{flag} goes with --{needed}")
        named = (self.source, self.data, self.valid, self.prepared, self.manifest, *self.exclude)
        for path in filter(None, named):
            path.stat()
        if self.source and not self.source.is_dir():
            raise SscsError(f"{self.source}: --source takes a folder")

    def samples(self) -> tuple[Iterable["Sample"], str]:
        """Return the samples, and a name for where they come from."""
        from sscs_core.languages.registry import LANGUAGES
        from sscs_core.training import corpus

        if self.prepared:
            raise SscsError(f"{self.prepared} is prepared already")
        if unknown := set(self.languages) - LANGUAGES.keys():
            raise SscsError(f"unsupported language {min(unknown)}; use {', '.join(LANGUAGES)}")
        if self.data:
            language = self.languages[0] if len(self.languages) == 1 else None
            rows = corpus.from_data(self.data, language, False if self.valid else None)
            held_out = corpus.from_data(self.valid, language, True) if self.valid else ()
            return chain(rows, held_out), self.data.name
        if self.source and self.manifest:
            found = corpus.from_manifest(self.manifest, self.source, self.languages, self.exclude)
            return found, self.manifest.name
        if self.source:
            return corpus.from_source(self.source, self.languages), self.source.resolve().name
        return corpus.from_project(self.root(), self.languages), self.root().name

    def check_against(self, run: "Run") -> None:
        """Refuse flags that name other data than a checkpoint's, which it would ignore."""
        differs = bool(self.languages) and set(self.languages) != set(run.languages)
        if self.source or self.data:
            with closing(run.open_corpus()) as corpus:
                differs |= self.samples()[1] != corpus.description
        if differs:
            raise SscsError("the checkpoint was started on other data, and can only go on with it")

    def root(self) -> Path:
        """Return the project that the model is for."""
        from sscs_core.project.settings import find_root

        return find_root(self.source or Path.cwd())
