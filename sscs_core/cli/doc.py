"""`sscs doc`."""

from functools import partial
from pathlib import Path

import click

from sscs_core.cli import options
from sscs_core.cli.console import Console
from sscs_core.cli.formats import as_text
from sscs_core.cli.report import Report, counted
from sscs_core.project.settings import style_names
from sscs_core.service.selection import Scope
from sscs_core.service.targets import Project, projects


@click.command()
@options.paths_argument
@click.option("--diff", is_flag=True, help="Print the changes as a patch. [default]")
@click.option("--write", is_flag=True, help="Change the files.")
@click.option("--check", is_flag=True, help="List what is missing; load no model.")
@click.option("--update", is_flag=True, help="Also mend the docstrings that `sscs check` reports.")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Also take tests, generated and vendored files, private names, docstrings read at run "
    "time, and definitions for which the model has no trustworthy sentence.",
)
@click.option(
    "--style",
    type=click.Choice(style_names(), case_sensitive=False),
    help="The style of new docstrings, in the languages that have it. [default: the project's]",
)
@options.since_option
@options.root_option
@options.no_examples_option
@options.model_option
def doc(
    paths: tuple[str, ...],
    diff: bool,
    write: bool,
    check: bool,
    update: bool,
    everything: bool,
    style: str | None,
    since: str | None,
    root: Path | None,
    no_examples: bool,
    model: Path | None,
) -> None:
    """Add missing docstrings, and with --update mend stale ones.

    A PATH is a file or a folder. PATH:LINE documents the definition at that line, whatever it is.

    \b
    Examples:
      sscs doc src/app.py:42
      sscs doc src --write
      sscs doc . --update --write --since origin/main
    """
    if diff + write + check > 1:
        raise click.UsageError("choose one of --diff, --write and --check")
    console = Console()
    overrides = options.overrides(no_examples, model) | {"style": style}
    found = projects(paths, root, overrides, console.refuse)
    report, scope = Report(console), Scope(update, everything)
    if check:
        due = _list(report, found, since, scope)
    else:
        due = _document(report, found, since, scope, write)
    report.note_skipped(" --all takes them too.")
    console.exit(due)


def _list(report: Report, found: list[Project], since: str | None, scope: Scope) -> bool:
    from sscs_core.service.check_run import survey_project

    due = 0
    for outcome in report.run(found, since, partial(survey_project, scope=scope)):
        due += len(outcome.problems)
        for problem in outcome.problems:
            report.console.print(as_text(outcome.path, problem))
    report.conclude(f"{counted(due, 'change{s}')} due in {counted(report.files, 'file{s}')}.")
    return due > 0


def _document(
    report: Report, found: list[Project], since: str | None, scope: Scope, write: bool
) -> bool:
    from sscs_core.service.doc_run import DocRun

    work = partial(DocRun, scope=scope, progress=report.console.progress, write=write)
    added = updated = changed = 0
    for outcome in report.run(found, since, work):
        added += outcome.added
        updated += outcome.updated
        changed += bool(outcome.added or outcome.updated)
        if outcome.diff:
            report.console.print(outcome.diff)
    verb = "Added" if write else "Would add"
    also = f" and {'updated' if write else 'update'} {updated:,}" if scope.update else ""
    done = f"{verb} {counted(added, 'docstring{s}')}{also} in {counted(changed, 'file{s}')}."
    report.conclude(done if changed else f"No changes in {counted(report.files, 'file{s}')}.")
    return changed > 0 and not write
