"""The projects that an editor has open. Each has its own settings, examples and model."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from sscs_core.project.settings import Settings, enclosing_project, load_settings
from sscs_core.records import SscsError
from sscs_core.service.batcher import Batcher
from sscs_core.service.editor.assistant import Assistant
from sscs_core.service.editor.idle import Idle
from sscs_core.service.editor.indexer import Indexer, Progress
from sscs_core.service.editor.sidecar import Sidecar
from sscs_core.service.targets import vet_codes

NOWHERE = Path(os.devnull).absolute()  # the root of unsaved files when no folder is open


class Projects:
    """Finds each file's assistant, and has the workspace's part of each project indexed."""

    def __init__(
        self,
        idle: Idle,
        warn: Callable[[str], None],
        begin_progress: Callable[[], Progress],
        on_indexed: Callable[[], None],
    ) -> None:
        self.batcher = Batcher()
        self.by_root: dict[Path, Assistant] = {}
        self._warn = warn
        self._sidecar = Sidecar()
        self._new_indexer: Callable[[Settings], Indexer] = lambda settings: Indexer(
            settings, idle, self._sidecar, begin_progress, on_indexed
        )
        self._folders: list[Path] = []
        self._overrides: Mapping[str, object] = {}
        self._is_trusted = True

    def configure(
        self, folders: list[Path], overrides: Mapping[str, object], trusted: bool
    ) -> None:
        """Set the workspace, and read every project's settings again."""
        self._folders, self._overrides, self._is_trusted = folders, overrides, trusted
        for root in {*self.by_root, *map(self.root_of, folders)}:
            self._open(root)

    def root_of(self, path: Path | None) -> Path:
        """Find the project of a file or folder, or the one that takes unsaved files."""
        if path is None:
            return self.root_of(self._folders[0]) if self._folders else NOWHERE
        around = [folder for folder in self._folders if path.is_relative_to(folder)]
        return enclosing_project(path) or max(around, default=path.parent)

    def assistant(self, root: Path) -> Assistant:
        """Return a project's assistant, opening the project if need be."""
        return self.by_root.get(root) or self._open(root)

    def keep_only(self, in_use: Iterable[Path]) -> None:
        """Forget the projects that have no open file and no part in the workspace."""
        for root in self.by_root.keys() - set(in_use):
            if not self._workspace_in(root):
                assistant = self.by_root.pop(root)
                assistant.indexer.stop()

    def _open(self, root: Path) -> Assistant:
        settings, before = self._settings(root), self.by_root.get(root)
        indexer = before.indexer if before else self._new_indexer(settings)
        folders = self._workspace_in(root)
        if not self._folders and enclosing_project(root) == root:
            folders = [root]
        indexer.cover(folders, settings)
        self.by_root[root] = Assistant(settings, indexer, self.batcher, self._sidecar)
        return self.by_root[root]

    def _workspace_in(self, root: Path) -> list[Path]:
        """List a project's parts that are open: a library visited in passing is not indexed."""
        if any(root.is_relative_to(folder) for folder in self._folders):
            return [root]
        return [folder for folder in self._folders if self.root_of(folder) == root]

    def _settings(self, root: Path) -> Settings:
        for overrides in (self._overrides, {}):
            try:
                settings = load_settings(root, overrides)
                vet_codes(settings)
            except SscsError as error:
                self._warn(str(error))
                continue
            # A relative path would be looked up in the project.
            is_users_own = Path(str(overrides.get("model"))).expanduser().is_absolute()
            return settings if self._is_trusted or is_users_own else replace(settings, model=None)
        return Settings(root)
