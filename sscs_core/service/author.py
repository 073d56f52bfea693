"""A project's author: its examples and its model, behind one object."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sscs_core.features.graph import code_of
from sscs_core.inference.bundle import Bundle
from sscs_core.languages.base import Definition
from sscs_core.project.entries import entries_on_disk, profile_of
from sscs_core.project.files import walk
from sscs_core.project.index import ExampleIndex
from sscs_core.project.models import active_folder
from sscs_core.project.parallel import cores, map_files
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY, Ask, Example, Kind, Request, Sentence, Task

if TYPE_CHECKING:
    from sscs_core.service.dispatcher import Dispatcher

Job = tuple[Definition, tuple[Ask, ...]]

_loading = threading.Lock()


class Author:
    """Turns definitions into requests, and requests into sentences."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self.settings = settings
        self.index = ExampleIndex()
        self.bundle = active_folder(root, settings)

    @cached_property
    def _opened(self) -> Bundle:
        return Bundle.open(self.bundle)

    @property
    def writer(self) -> "Dispatcher":
        """The model, set up to answer one request soon."""
        return self._model(1, min(cores(), 2))  # its products are too small for more threads

    def _model(self, lanes: int, threads: int) -> "Dispatcher":
        with _loading:
            return _load(self.bundle, self._opened.identity, self.settings.device, lanes, threads)

    def index_project(self, on_file: Callable[[], None] | None = None) -> None:
        """Read the examples of every file under the root."""
        if not self.settings.examples:
            return
        paths = list(walk([self.root], self.settings))
        found = map_files(partial(entries_on_disk, self.root), paths)
        for path, entries in zip(paths, found, strict=True):
            self.index.put(path, entries)
            if on_file:
                on_file()

    def request(self, definition: Definition, asks: tuple[Ask, ...] = (SUMMARY,)) -> Request:
        """Return the model's whole input for a definition."""
        examples: tuple[Example, ...] = ()
        if self.settings.examples:
            count = self._opened.config.examples
            examples = self.index.examples(definition.file.path, profile_of(definition), count)
        return Request(code_of(definition), examples, asks, _gives_nothing(definition))

    def known(self, definition: Definition, asks: tuple[Ask, ...]) -> dict[Ask, Sentence]:
        """Return the project's own descriptions of parameters, where one fits."""
        if not self.settings.examples or all(ask.task is not Task.PARAM for ask in asks):
            return {}
        profile = profile_of(definition)
        return {
            ask: Sentence(text, 1.0, "project")
            for param in profile.params
            if (ask := Ask(Task.PARAM, param.name or "")) in asks
            and (text := self.index.description(definition.file.path, profile, param))
        }

    def write_all(
        self, jobs: Sequence[Job], on_done: Callable[[], None] | None = None
    ) -> list[dict[Ask, Sentence]]:
        """Answer every ask of many definitions, on every core."""
        answers, requests = [], []
        for definition, asks in jobs:
            answers.append(known := self.known(definition, asks))
            requests.append(self.request(definition, tuple(a for a in asks if a not in known)))
        written = self._model(cores(), 1).stream(requests) if requests else []
        for answer, request, sentences in zip(answers, requests, written, strict=True):
            answer.update(zip(request.asks, sentences, strict=True))
            if on_done:
                on_done()
        return answers


def _gives_nothing(definition: Definition) -> bool:
    facts = definition.facts
    if facts.returns or facts.yields or definition.kind is Kind.CLASS:
        return False
    return facts.return_type is not None or not definition.is_stub  # an override may return


@lru_cache(maxsize=4)
def _load(folder: Path, identity: str, device: str, lanes: int, threads: int) -> "Dispatcher":
    from sscs_core.service.dispatcher import Dispatcher

    return Dispatcher(Bundle.open(folder), device, lanes, threads)
