"""Running over projects, and telling the user what came of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from sscs_core.cli.console import Console
from sscs_core.records import SscsError
from sscs_core.service.outcome import Outcome
from sscs_core.service.targets import Project

_SKIPPED = {
    "test": "test file{s}",
    "generated": "generated file{s}",
    "vendored": "vendored file{s}",
    "in tests": "undocumented definition{s} in tests",
    "private": "private definition{s}",
    "runtime": "definition{s} whose docstring is read at run time",
    "untrusted": "definition{s} with no trustworthy summary",
}


def counted(number: int, phrase: str) -> str:
    """Put a number before a phrase whose `{s}` marks the plural."""
    return f"{number:,} {phrase.format(s='' if number == 1 else 's')}"


class Report:
    """Prints each file's notes and refusals as they come, and keeps the totals."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.files = 0
        self._skipped: Counter[str] = Counter()
        self._excluded = 0

    def run(
        self,
        projects: Iterable[Project],
        since: str | None,
        work: Callable[[Project], Iterable[Outcome]],
    ) -> Iterator[Outcome]:
        """Yield the outcome of each file of each project, under a progress bar."""
        console = self.console
        for project in projects:
            if since is not None:
                from sscs_core.service.since import narrowed

                project = narrowed(project, since, console.refuse)
            self._excluded += project.excluded
            try:
                with console.progress("Files", len(project.targets), "files") as step:
                    for outcome in work(project):
                        self._take(outcome)
                        yield outcome
                        step()
            except SscsError as error:
                console.refuse(error)

    def conclude(self, totals: str) -> None:
        """Print the totals, unless the errors have said all there is."""
        if self.files or not self.console.refused:
            self.console.note(totals)

    def note_skipped(self, advice: str = "") -> None:
        """Count what was passed over, by reason."""
        parts = [
            counted(self._skipped[key], _SKIPPED[key]) for key in _SKIPPED if self._skipped[key]
        ]
        if parts:
            self.console.note(f"Skipped {', '.join(parts)}.{advice}")
        if self._excluded:
            files = counted(self._excluded, "named file{s}")
            self.console.note(f"Left out {files} under the exclude setting.")

    def _take(self, outcome: Outcome) -> None:
        self.files += bool(
            not outcome.errors or outcome.added or outcome.updated or outcome.problems
        )
        self._skipped.update(outcome.skipped)
        for note in outcome.notes:
            self.console.note(note)
        for error in outcome.errors:
            self.console.refuse(error)
