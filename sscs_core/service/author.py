"""A project's author: its examples and its model, behind one object."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sscs_core.features.graph import code_of
from sscs_core.inference.bundle import Bundle
from sscs_core.languages.base import Definition
from sscs_core.languages.registry import language_for
from sscs_core.project.cache import project_entries
from sscs_core.project.entries import profile_of
from sscs_core.project.index import ExampleIndex
from sscs_core.project.models import active_folder
from sscs_core.project.parallel import cores
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY, Ask, Example, Kind, Request, Sentence, Task

if TYPE_CHECKING:
    from sscs_core.service.dispatcher import Dispatcher

Job = tuple[Definition, tuple[Ask, ...]]

_loading = threading.Lock()


class Prepared(NamedTuple):
    """A definition's asks: those answered already, and the model's whole input for the rest."""

    known: dict[Ask, Sentence]
    request: Request

    def answers(self, written: Sequence[Sentence]) -> dict[Ask, Sentence]:
        """Add the model's sentences to those known."""
        return self.known | dict(zip(self.request.asks, written, strict=True))


class Author:
    """Turns definitions into requests, and requests into sentences."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.index = ExampleIndex()
        self.bundle = active_folder(settings)

    @cached_property
    def _opened(self) -> Bundle:
        return Bundle.open(self.bundle)

    @property
    def writer(self) -> "Dispatcher":
        """The model, set up to answer one request soon."""
        return self._model(1)

    def _model(self, lanes: int) -> "Dispatcher":
        with _loading:
            return _load(self.bundle, self._opened.identity, self.settings.device, lanes)

    def index_project(
        self, targets: Iterable[Path], on_file: Callable[[], None] | None = None
    ) -> None:
        """Read the project's examples in the targets' languages; no other's would be used."""
        if not self.settings.examples:
            return
        for language in filter(None, dict.fromkeys(map(language_for, targets))):
            for path, entries in project_entries(self.settings, language):
                self.index.put(path, entries)
                if on_file:
                    on_file()

    def prepare(self, definition: Definition, asks: tuple[Ask, ...] = (SUMMARY,)) -> Prepared:
        """Answer what the project's own descriptions can, and put the rest to the model."""
        known: dict[Ask, Sentence] = {}
        examples: tuple[Example, ...] = ()
        if self.settings.examples:
            path, profile = definition.file.path, profile_of(definition)
            examples = self.index.examples(path, profile, self._opened.config.examples)
            known = {
                ask: Sentence(text, 1.0, "project")
                for param in profile.params
                if (ask := Ask(Task.PARAM, param.name or "")) in asks
                and (text := self.index.description(path, profile, param))
            }
        left = tuple(ask for ask in asks if ask not in known)
        params = tuple(param.name for param in definition.facts.params if param.name)
        request = Request(code_of(definition), examples, left, _gives_nothing(definition), params)
        return Prepared(known, request)

    def write_all(
        self, jobs: Sequence[Job], on_done: Callable[[], None] | None = None
    ) -> list[dict[Ask, Sentence]]:
        """Answer every ask of many definitions, on every core."""
        prepared = [self.prepare(*job) for job in jobs]
        requests = [each.request for each in prepared]
        written = self._model(cores()).stream(requests) if requests else []
        answers = []
        for each, sentences in zip(prepared, written, strict=True):
            answers.append(each.answers(sentences))
            if on_done:
                on_done()
        return answers


def _gives_nothing(definition: Definition) -> bool:
    facts = definition.facts
    if facts.returns or facts.yields or definition.kind is Kind.CLASS:
        return False
    return facts.return_type is not None or not definition.is_stub  # an override may return


@lru_cache(maxsize=4)
def _load(folder: Path, identity: str, device: str, lanes: int) -> "Dispatcher":
    from sscs_core.service.dispatcher import Dispatcher

    return Dispatcher(Bundle.open(folder), device, lanes)
