"""The runs that only look: `check`, and `doc --check`. Neither loads the model."""

from collections.abc import Iterator
from functools import partial

from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings
from sscs_core.service.check import Finding, check, check_definition, missing_doc
from sscs_core.service.outcome import Outcome, Problem
from sscs_core.service.selection import (
    UNCHECKED,
    Scope,
    note_broken,
    open_target,
    reason_to_skip,
    to_document,
)
from sscs_core.service.since import change_test
from sscs_core.service.targets import Project, Target, on_lines


def check_project(project: Project) -> Iterator[Outcome]:
    """Find the docstrings that contradict their code, file by file."""
    return map_files(partial(_check_file, project.settings), project.targets)


def survey_project(project: Project, scope: Scope) -> Iterator[Outcome]:
    """Find what `doc` has to do, file by file."""
    return map_files(partial(_survey_file, project.settings, scope), project.targets)


def _check_file(settings: Settings, target: Target) -> Outcome:
    outcome = Outcome(target.path)
    with outcome.guarded():
        if opened := open_target(target, settings, UNCHECKED, outcome):
            file, whole = opened.stored.file, opened.whole
            picked = on_lines(file, target, outcome.errors.append)
            starts = {each.name_node.start_byte for each in picked}
            is_changed = change_test(target)
            if file.source.has_error:
                note_broken(filter(is_changed, file.definitions()) if whole else picked, outcome)
            skipped = {}
            for finding in check(file, settings):
                definition = finding.definition
                if definition.name_node.start_byte not in starts:
                    if not (whole and is_changed(definition)):
                        continue
                    if reason := reason_to_skip(definition, settings, opened.origin):
                        skipped[definition] = reason
                        continue
                outcome.problems.append(_problem(finding))
            outcome.skipped.update(skipped.values())
    return outcome


def _survey_file(settings: Settings, scope: Scope, target: Target) -> Outcome:
    outcome = Outcome(target.path)
    with outcome.guarded():
        if chosen := to_document(target, settings, scope, outcome):
            for definition, _ in chosen.picks:
                if definition.doc:
                    found = check_definition(definition, settings)
                    outcome.problems += [_problem(each) for each in found if each.mendable]
                else:
                    outcome.problems.append(_problem(missing_doc(definition)))
    return outcome


def _problem(finding: Finding) -> Problem:
    return Problem(finding.line, finding.definition.name, finding.code, finding.message)
