"""Summaries of the definitions in a project's targets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sscs_core.docstrings.style import Style
from sscs_core.docstrings.wording import summary_for
from sscs_core.languages.base import Definition
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY, Sentence
from sscs_core.service.author import Author
from sscs_core.service.outcome import Outcome, all_at_once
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
    author, styles = Author(project.settings), Styles(project.settings)
    author.index_project(target.path for target in project.targets)
    waiting: list[_Plan] = []
    for target in project.targets:
        waiting.append(_plan(target, project, styles))
        if sum(len(plan.picks) for plan in waiting) >= _CHUNK or target is project.targets[-1]:
            yield from _finished(author, waiting)
            waiting.clear()


def _finished(author: Author, plans: list[_Plan]) -> Iterator[tuple[Outcome, list[Summary]]]:
    written: dict[Definition, Sentence] = {}

    def ask(picks: Iterable[tuple[Definition, Style]]) -> None:
        left = [definition for definition, _ in picks if definition not in written]
        answers = author.write_all([(definition, (SUMMARY,)) for definition in left])
        written.update(zip(left, (each[SUMMARY] for each in answers), strict=True))

    with all_at_once():
        ask(pick for plan in plans for pick in plan.picks)
    for outcome, picks in plans:
        rows = []
        with outcome.guarded():
            ask(picks)
            for definition, style in picks:
                text, confidence, source = written[definition]
                where = str(outcome.path), definition.line, definition.name
                inserted = summary_for(definition, style, text)
                rows.append(Summary(*where, inserted, round(confidence, 3), source))
        yield outcome, rows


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
