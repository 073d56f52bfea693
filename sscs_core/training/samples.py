"""Training samples, and the prepared corpus: one SQLite file that is read a row at a time."""

import json
import os
import sqlite3
import zlib
from collections.abc import Collection, Iterable
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from sscs_core.records import Ask, Code, Example, Kind, Request, SscsError, Task

_FORMAT = 1
_UNDOCUMENTED, _LABELLED = 2, 3  # further parts, beside training (0) and validation (1)


class Verdict(StrEnum):
    """What a reviewer says of a summary, the best first."""

    WRITTEN = "written"  # by the reviewer
    USEFUL = "useful"
    TRUE = "true"  # but it tells no more than the name
    UNSUPPORTED = "unsupported"
    CONTRADICTS = "contradicts"

    @property
    def is_true(self) -> bool:
        """Whether the summary holds of the code."""
        return self not in (Verdict.UNSUPPORTED, Verdict.CONTRADICTS)


Labels = tuple[tuple[str, Verdict], ...]  # of one function's summaries


class Sample(NamedTuple):
    """A request with the author's own sentence for each ask.

    Undocumented code has no asks. It may have labels, of which one at least is true.
    """

    request: Request
    answers: tuple[str, ...]
    project: str = ""
    held_out: bool = False
    labels: Labels = ()


def write_corpus(path: Path, samples: Iterable[Sample], description: str) -> None:
    """Write a prepared corpus, whole or not at all."""
    draft = path.with_name(path.name + ".draft")
    draft.unlink(missing_ok=True)
    rows = ((_part_of(s), s.request.code.language, _packed(s)) for s in samples)
    try:
        with closing(sqlite3.connect(draft)) as database, database:
            database.execute("CREATE TABLE about (format, description)")
            database.execute("INSERT INTO about VALUES (?, ?)", (_FORMAT, description))
            database.execute("CREATE TABLE samples (held_out, language, body)")
            database.executemany("INSERT INTO samples VALUES (?, ?, ?)", rows)
            database.execute("CREATE INDEX parts ON samples (held_out, language)")
        draft.replace(path)
    except sqlite3.Error as error:
        raise SscsError(f"{path}: {error}") from error
    finally:
        draft.unlink(missing_ok=True)


class Corpus:
    """A prepared corpus. Each process opens its own connection."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._connections: dict[int, sqlite3.Connection] = {}
        [(version, self.description)] = self._query("SELECT format, description FROM about")
        if version != _FORMAT:
            raise SscsError(f"{path}: prepared by another release; prepare it again")

    def __reduce__(self) -> tuple[type["Corpus"], tuple[Path]]:
        return Corpus, (self.path,)

    def close(self) -> None:
        """Let go of the file."""
        if connection := self._connections.pop(os.getpid(), None):
            connection.close()

    def rows(self, held_out: bool, languages: Collection[str] = ()) -> dict[str, list[int]]:
        """Return the row numbers of the training or the validation part, by language."""
        return self._part(held_out, languages)

    def undocumented(self, languages: Collection[str]) -> list[int]:
        """Return the row numbers of the training projects' undocumented functions."""
        return [row for own in self._part(_UNDOCUMENTED, languages).values() for row in own]

    def labelled(self, languages: Collection[str]) -> list[int]:
        """Return the row numbers of the undocumented functions that have labels."""
        return [row for own in self._part(_LABELLED, languages).values() for row in own]

    def _part(self, part: int, languages: Collection[str]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        query = "SELECT rowid, language FROM samples WHERE held_out = ? ORDER BY language, rowid"
        for row, language in self._query(query, part):
            if not languages or language in languages:
                found.setdefault(language, []).append(row)
        return found

    def __getitem__(self, row: int) -> Sample:
        [(body,)] = self._query("SELECT body FROM samples WHERE rowid = ?", row)
        return _unpacked(body)

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            if os.getpid() not in self._connections:
                uri = f"{self.path.as_uri()}?mode=ro"
                self._connections[os.getpid()] = sqlite3.connect(uri, uri=True)
            return self._connections[os.getpid()].execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise SscsError(f"{self.path}: not a prepared corpus ({error})") from error


def _part_of(sample: Sample) -> int:
    if sample.answers:
        return sample.held_out
    return _LABELLED if sample.labels else _UNDOCUMENTED


def _packed(sample: Sample) -> bytes:
    return zlib.compress(json.dumps(sample, default=sorted, separators=(",", ":")).encode(), 1)


def _unpacked(body: bytes) -> Sample:
    (code, examples, asks, *_), answers, *rest = json.loads(zlib.decompress(body))
    language, kind, name, owner, labels, roles, parents, flows, lines = code
    nodes = (tuple(labels), tuple(roles), tuple(parents))
    request = Request(
        Code(
            language,
            Kind(kind),
            name,
            owner,
            *nodes,
            tuple(map(tuple, flows)),
            tuple(map(tuple, lines)),
        ),
        tuple(Example(*texts, frozenset(words)) for *texts, words in examples),  # type: ignore[call-arg]
        tuple(Ask(Task(task), subject) for task, subject in asks),
    )
    sample = Sample(request, tuple(answers), *rest)
    return sample._replace(labels=tuple((text, Verdict(word)) for text, word in sample.labels))
