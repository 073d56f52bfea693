"""Keeps a project's example index in step with its saved files and open buffers."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from sscs_core.languages.registry import language_for
from sscs_core.project.entries import Entry, entries_on_disk
from sscs_core.project.index import ExampleIndex
from sscs_core.project.settings import Settings
from sscs_core.records import SscsError
from sscs_core.service.editor.errands import nearest_first, source_files
from sscs_core.service.editor.idle import Idle
from sscs_core.service.editor.sidecar import Sidecar

log = logging.getLogger(__name__)


# One thread, so that changes land in order and a large one does not stall the event loop.
_writing = ThreadPoolExecutor(1, "sscs-index")


class Progress(Protocol):
    """Where a pass over a project's files is shown."""

    def report(self, done: int, total: int) -> None:
        """Show how many files have been read."""

    def end(self) -> None:
        """Take the display away."""


class Indexer:
    """Reads files in idle time, nearest first. An open buffer stands in for its saved file."""

    def __init__(
        self,
        settings: Settings,
        idle: Idle,
        sidecar: Sidecar,
        begin_progress: Callable[[], Progress],
        on_settled: Callable[[], None],
    ) -> None:
        self.index = ExampleIndex()
        self.epoch = 0  # moves when answers may differ, but not for each file of a pass
        self._settings = settings
        self._idle = idle
        self._sidecar = sidecar
        self._begin_progress = begin_progress
        self._on_settled = on_settled
        self._folders: list[Path] = []
        self._listed: set[str] = set()
        self._holders: set[str] = set()  # the folders above the listed files
        self._buffers: dict[str, Sequence[Entry] | None] = {}  # None until first read
        self._pending: dict[str, None] = {}  # the nearest last
        self._focus = str(settings.root / "_")
        self._must_list = self._must_sort = self._must_show = False
        self._progress: Progress | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        """Whether files are still to be read."""
        return self._task is not None

    @property
    def files(self) -> int:
        """How many saved files have been read."""
        return len(self._listed.difference(self._pending))

    def cover(self, folders: Iterable[Path], settings: Settings) -> None:
        """Choose the folders to read, and the settings to read them by."""
        folders = sorted(folders) if settings.examples else []
        self._must_show |= not set(folders) <= set(self._folders)
        must_list = folders != self._folders or settings.exclude != self._settings.exclude
        self._folders, self._settings = folders, settings
        if must_list:
            self.list_again()

    def list_again(self) -> None:
        """Look for files that have come or gone."""
        self._must_list = True
        self._start()

    def changed(self, path: Path) -> None:
        """Take note of a file or folder that was saved, made or removed."""
        if str(path) in self._listed:
            self._pending[str(path)] = None
            self._start()
            if path.exists():
                return
        # A new file counts only if the ignore rules let a walk find it.
        may_hold_sources = language_for(path) or path.is_dir() or str(path) in self._holders
        if may_hold_sources and any(path.is_relative_to(each) for each in self._folders):
            self.list_again()

    def opened(self, path: Path) -> None:
        """Read the files around this one next."""
        self._buffers.setdefault(str(path), None)
        self._focus, self._must_sort = str(path), True

    async def put_buffer(self, path: Path, entries: Sequence[Entry]) -> None:
        """Replace an open file's entries."""
        if (key := str(path)) in self._buffers:
            landing = self._put(key, entries)
            if self._buffers[key] != entries:
                landing.add_done_callback(self._advance)
            self._buffers[key] = entries
            await asyncio.shield(landing)

    def closed(self, path: Path) -> None:
        """Go back to the saved file, if there is one."""
        if self._buffers.pop(str(path), None) is not None:
            self._pending[str(path)] = None
            self._start()

    def stop(self) -> None:
        """Give up the files that are left."""
        if self._task:
            self._task.cancel()

    def _start(self) -> None:
        self._task = self._task or asyncio.create_task(self._work())

    async def _work(self) -> None:
        try:
            while self._must_list or self._pending:
                await self._idle.wait()
                try:
                    await (self._list() if self._must_list else self._read_next())
                except SscsError as error:
                    log.warning("Indexing %s: %s", self._settings.root, error)
        finally:
            if self._progress:
                self._progress.end()
            self._task = self._progress = None
        self._advance()
        self._on_settled()

    def _advance(self, _: object = None) -> None:
        self.epoch += 1

    async def _list(self) -> None:
        if self._must_show:
            self._progress = self._progress or self._begin_progress()
        self._must_list = self._must_show = False
        found: set[str] = set()
        if self._folders:
            found = await self._sidecar.call(
                source_files, self._folders, self._settings, self._focus
            )
        self._pending |= dict.fromkeys(found ^ self._listed)
        self._listed, self._must_sort = found, True
        parents = {path.rpartition(os.sep)[0] for path in found}
        self._holders = parents.union(*(map(str, Path(each).parents) for each in parents))

    async def _read_next(self) -> None:
        if self._must_sort:
            self._must_sort = False
            self._pending = dict.fromkeys(nearest_first(self._pending, self._focus)[::-1])
        path, _ = self._pending.popitem()
        entries: list[Entry] = []
        if path in self._listed:
            entries = await self._sidecar.call(entries_on_disk, self._settings.root, Path(path))
        if self._buffers.get(path) is None:
            await self._put(path, entries)
        if self._progress and self._listed:
            self._progress.report(len(self._listed) - len(self._pending), len(self._listed))

    def _put(self, path: str, entries: Sequence[Entry]) -> asyncio.Future[None]:
        return asyncio.wrap_future(_writing.submit(self.index.put, Path(path), entries))
