"""`sscs summarize`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from sscs_core.cli import options
from sscs_core.cli.console import Console
from sscs_core.cli.report import Report
from sscs_core.service.outcome import Outcome
from sscs_core.service.targets import Project, projects


@click.command()
@options.paths_argument
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
@options.root_option
@options.no_examples_option
@options.model_option
def summarize(
    paths: tuple[str, ...], as_json: bool, root: Path | None, no_examples: bool, model: Path | None
) -> None:
    """Print a one-sentence summary of each definition. No file is changed.

    A PATH is a file or a folder. PATH:LINE picks the definition at that line.

    \b
    Examples:
      sscs summarize src/app.py:42
      sscs summarize src --json
    """
    from sscs_core.service.summarize import summarize_project

    console = Console()
    found = projects(paths, root, options.overrides(no_examples, model), console.refuse)
    rows = []

    def work(project: Project) -> Iterator[Outcome]:
        for outcome, summaries in summarize_project(project):
            for row in summaries:
                if as_json:
                    rows.append(row._asdict())
                else:
                    mark = " (from the name)" if row.source == "name" else ""
                    console.print(f"{row.path}:{row.line}: {row.name}: {row.summary}{mark}")
            yield outcome

    report = Report(console)
    for _ in report.run(found, None, work):
        pass
    if as_json:
        console.print(json.dumps(rows, indent=2).encode() + b"\n")
    report.note_skipped()
    console.exit()
