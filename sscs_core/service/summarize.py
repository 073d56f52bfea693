"""Summaries of the definitions in a project's targets."""

from collections.abc import Iterator
from typing import NamedTuple

from sscs_core.docstrings.style import Style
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


class _Plan(NamedTuple):
    outcome: Outcome
    picks: list[tuple[Definition, Style]]


def summarize_project(project: Project) -> Iterator[tuple[Outcome, list[Summary]]]:
    """Yield each target's faults and summaries, in order."""
    author, styles = Author(project.root, project.settings), Styles(project.settings)
    author.index_project()
    waiting: list[_Plan] = []
    for target in project.targets:
        waiting.append(_plan(target, project, styles))
        jobs = [(definition, (SUMMARY,)) for plan in waiting for definition, _ in plan.picks]
        if len(jobs) < _CHUNK and target is not project.targets[-1]:
            continue
        answers = iter(author.write_all(jobs))
        for outcome, picks in waiting:
            rows = []
            for definition, style in picks:
                text, confidence, source = next(answers)[SUMMARY]
                where = str(outcome.path), definition.line, definition.name
                inserted = summary_for(definition, style, text)
                rows.append(Summary(*where, inserted, round(confidence, 3), source))
            yield outcome, rows
        waiting.clear()


def _plan(target: Target, project: Project, styles: Styles) -> _Plan:
    plan = _Plan(outcome := Outcome(target.path), [])
    with outcome.guarded():
        if opened := open_target(target, project.settings, (), outcome):
            file = opened[0].file
            picked = on_lines(file, target, outcome.errors.append)
            definitions = note_broken(file.definitions() if target.whole else picked, outcome)
            if definitions:
                style = styles.for_file(file)
                plan.picks.extend((definition, style) for definition in definitions)
    return plan
