"""The run behind `sscs doc`: choose, ask the model, edit, then save or diff."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sscs_core.docstrings.style import Style
from sscs_core.languages.base import Definition
from sscs_core.project.files import Stored
from sscs_core.project.saving import save
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY, Ask, Edit, Prose, Sentence, SscsError
from sscs_core.service.check import reported
from sscs_core.service.diffs import touched_lines, unified
from sscs_core.service.document import asks_for, insertion
from sscs_core.service.outcome import Outcome, all_at_once
from sscs_core.service.rewrite import can_hold, rewritten
from sscs_core.service.selection import Pick, Scope, to_document
from sscs_core.service.targets import Project, Target
from sscs_core.service.update import asks_to_update, update

if TYPE_CHECKING:
    from sscs_core.service.author import Author

# From a label, a total and a unit to a function that marks one step.
Progress = Callable[[str, int | None, str], AbstractContextManager[Callable[[], None]]]

# A chunk is enough to keep every core busy, and little enough that files are saved as we go.
_CHUNK_JOBS = 200
_CHUNK_BYTES = 2_000_000
_CHUNK_FILES = 100


class _Job(NamedTuple):
    pick: Pick
    style: Style
    asks: tuple[Ask, ...]
    answers: dict[Ask, Sentence]


@dataclass
class _Plan:
    outcome: Outcome
    stored: Stored | None = None
    jobs: list[_Job] = field(default_factory=list)


class DocRun:
    """Documents one project's targets, a chunk of files at a time."""

    def __init__(self, project: Project, scope: Scope, progress: Progress, *, write: bool) -> None:
        self._project = project
        self._scope = scope
        self._progress = progress
        self._write = write
        self._styles = Styles(project.settings)
        self._author: Author | None = None

    def __iter__(self) -> Iterator[Outcome]:
        for chunk in self._chunks():
            with all_at_once():
                self._ask([job for plan in chunk for job in plan.jobs])
            for plan in chunk:
                if plan.stored:
                    with plan.outcome.guarded():
                        self._ask(plan.jobs)
                        self._finish(plan.stored, plan.jobs, plan.outcome)
                yield plan.outcome

    def _indexed(self) -> Author:
        """Read the project's examples, once and only if there is work."""
        if self._author is None:
            from sscs_core.service.author import Author

            author = Author(self._project.settings)
            with self._progress("Finding examples", None, "files") as step:
                author.index_project((each.path for each in self._project.targets), step)
            self._author = author
        return self._author

    def _chunks(self) -> Iterator[list[_Plan]]:
        chunk: list[_Plan] = []
        jobs = size = 0
        for target in self._project.targets:
            chunk.append(plan := self._plan(target))
            jobs += sum(1 for job in plan.jobs if job.asks)
            size += len(plan.stored.raw) if plan.stored else 0
            if jobs >= _CHUNK_JOBS or size >= _CHUNK_BYTES or len(chunk) >= _CHUNK_FILES:
                yield chunk
                chunk, jobs, size = [], 0, 0
        yield chunk

    def _plan(self, target: Target) -> _Plan:
        plan, settings = _Plan(Outcome(target.path)), self._project.settings
        with plan.outcome.guarded():
            chosen = to_document(target, settings, self._scope, plan.outcome)
            if chosen and chosen.picks:
                style = self._styles.for_file(chosen.stored.file)
                for pick in chosen.picks:
                    if pick.definition.doc:
                        if not reported(pick.definition, settings)[1]:
                            continue
                        asks = asks_to_update(pick.definition, settings)
                    else:
                        asks = asks_for(pick.definition, style)
                    plan.jobs.append(_Job(pick, style, asks, {}))
                plan.stored = chosen.stored
        return plan

    def _ask(self, jobs: list[_Job]) -> None:
        if jobs := [job for job in jobs if job.asks and not job.answers]:
            author = self._indexed()
            with self._progress("Writing", len(jobs), "docstrings") as step:
                found = author.write_all([(job.pick.definition, job.asks) for job in jobs], step)
            for job, answers in zip(jobs, found, strict=True):
                job.answers.update(answers)

    def _finish(self, stored: Stored, jobs: list[_Job], outcome: Outcome) -> None:
        edits: list[Edit] = []
        added = updated = 0
        dropped = []
        for (definition, insist), style, _, answers in jobs:
            answers = {ask: _holdable(stored, definition, ask, answers[ask]) for ask in answers}
            prose = Prose.of(answers)
            if definition.doc:
                try:
                    mended = update(definition, style, prose, self._project.settings)
                except SscsError as error:
                    outcome.note(definition.line, f"skipped {definition.name}: {error}")
                    continue
                edits += mended.edits
                updated += bool(mended.edits)
                dropped += [(definition, entry) for entry in mended.dropped]
            elif insist or answers[SUMMARY].source != "name":
                edits.append(insertion(definition, style, prose))
                added += 1
            else:
                outcome.skipped["untrusted"] += 1
        if not edits:
            return
        edits.sort(key=lambda edit: edit[:2])
        raw = rewritten(stored, edits)
        if self._write:
            if stored.path != self._project.targets[-1].path:
                self._indexed()  # later files learn from this one as it stood
            save(stored.path, stored.raw, raw)
        else:
            touched = touched_lines(stored.file.source.data, edits)
            outcome.diff = unified(self._diff_name(stored.path), stored.raw, raw, touched)
        outcome.added, outcome.updated = added, updated
        for definition, entry in dropped:
            outcome.note(definition.line, f"dropped from {definition.name}: {entry}")

    def _diff_name(self, path: Path) -> Path:
        """Name a file as a patch must: by its real path, and without leaving the folder."""
        real = path.resolve()
        bases = (Path.cwd().resolve(), self._project.root, real.parent)
        return next(real.relative_to(base) for base in bases if real.is_relative_to(base))


def _holdable(stored: Stored, definition: Definition, ask: Ask, sentence: Sentence) -> Sentence:
    """Fall back on the name, which is the file's own text, if its encoding lacks a character."""
    if can_hold(stored, sentence.text):
        return sentence
    from sscs_core.features.graph import code_of
    from sscs_core.inference.fallback import spelled_out

    return spelled_out(code_of(definition), ask)
