"""Summaries of the definitions in a project's targets."""

from collections.abc import Iterator
from typing import NamedTuple

from sscs_core.docstrings.wording import summary_for
from sscs_core.languages.base import Definition
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY
from sscs_core.service.author import Author
from sscs_core.service.outcome import Outcome
from sscs_core.service.selection import note_broken, open_target
from sscs_core.service.targets import Project, Target, on_lines

_CHUNK = 128  # definitions; enough to keep every core busy across small files


class Summary(NamedTuple):
    """One row of `sscs summarize --json`."""

    path: str
    line: int
    name: str
    summary: str
    confidence: float
    source: str


def summarize_project(project: Project) -> Iterator[tuple[Outcome, list[Summary]]]:
    """Yield each target's faults and summaries, in order."""
    author, styles = Author(project.root, project.settings), Styles(project.root, project.settings)
    author.index_project()
    waiting: list[tuple[Outcome, list[Definition]]] = []
    for target in project.targets:
        waiting.append(_definitions(target, project))
        jobs = [(definition, (SUMMARY,)) for _, own in waiting for definition in own]
        if len(jobs) < _CHUNK and target is not project.targets[-1]:
            continue
        answers = iter(author.write_all(jobs))
        for outcome, definitions in waiting:
            rows = []
            for definition in definitions:
                text, confidence, source = next(answers)[SUMMARY]
                text = summary_for(definition, styles.for_file(definition.file), text)
                where = str(outcome.path), definition.line, definition.name
                rows.append(Summary(*where, text, round(confidence, 3), source))
            yield outcome, rows
        waiting.clear()


def _definitions(target: Target, project: Project) -> tuple[Outcome, list[Definition]]:
    outcome = Outcome(target.path)
    with outcome.guarded():
        if opened := open_target(target, project.settings, (), outcome):
            file = opened[0].file
            picked = on_lines(file, target, outcome.errors.append)
            return outcome, note_broken(file.definitions() if target.whole else picked, outcome)
    return outcome, []
