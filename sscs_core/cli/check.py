"""`sscs check`."""

import json
from pathlib import Path

import click

from sscs_core.cli.console import Console
from sscs_core.cli.formats import as_github, as_record, as_text
from sscs_core.cli.options import paths_argument, root_option, since_option
from sscs_core.cli.report import Report, counted
from sscs_core.service.check_run import check_project
from sscs_core.service.targets import projects


@click.command()
@paths_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="Lines, one JSON array, or annotations for GitHub Actions.",
)
@since_option
@root_option
def check(paths: tuple[str, ...], form: str, since: str | None, root: Path | None) -> None:
    """Report docstrings that contradict their code.

    Loads no model. `sscs doc --update` mends what it reports.

    \b
    Examples:
      sscs check src
      sscs check . --since origin/main --format github
    """
    console = Console()
    report = Report(console)
    records, findings = [], 0
    for outcome in report.run(projects(paths, root, {}, console.refuse), since, check_project):
        findings += len(outcome.problems)
        for problem in outcome.problems:
            if form == "json":
                records.append(as_record(outcome.path, problem))
            else:
                console.print((as_text if form == "text" else as_github)(outcome.path, problem))
    if form == "json":
        console.print(json.dumps(records, indent=2).encode() + b"\n")
    report.conclude(f"{counted(findings, 'finding{s}')} in {counted(report.files, 'file{s}')}.")
    report.note_skipped()
    console.exit(due=findings > 0)
