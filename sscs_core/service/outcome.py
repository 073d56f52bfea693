"""What a run has to say about one file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sscs_core.project.files import named
from sscs_core.records import SscsError


class Problem(NamedTuple):
    """A finding as plain values; `name` is its definition's."""

    line: int
    name: str
    code: str
    message: str


@dataclass
class Outcome:
    """Plain values only, so that it can come back from a worker process."""

    path: Path
    errors: list[SscsError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    problems: list[Problem] = field(default_factory=list)
    added: int = 0
    updated: int = 0
    diff: bytes = b""

    def note(self, line: int, message: str) -> None:
        """Say something about a line that is neither a finding nor a fault."""
        self.notes.append(f"{self.path}:{line}: {message}")

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Record any fault as this file's refusal, so that it stops no other file."""
        try:
            yield
        except SscsError as error:
            self.errors.append(named(self.path, error))
        except Exception as error:
            self.errors.append(SscsError(f"{self.path}: left alone: internal error: {error!r}"))


@contextmanager
def all_at_once() -> Iterator[None]:
    """Try the model on many files together. What is left undone is then done file by file."""
    try:
        yield
    except SscsError:
        raise  # the model's fault, and the same for every file
    except Exception:
        pass  # one file's fault, which it meets again on its own
