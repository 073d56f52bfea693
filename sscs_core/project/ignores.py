"""Nested ignore files and the `exclude` setting, as they apply inside one folder."""

from __future__ import annotations

import re
import warnings
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sscs_core.project.settings import Settings, is_repository

_FILES = (".ignore", ".gitignore")  # the stronger first
_LONGEST_PATTERN = 4096  # as for a path
# In pathspec's regex: a star, and what stands between it and the next star of the same name.
_INNER_STAR = re.compile(r"\[\^/\]\*((?:\[\^/\](?!\*)|[^/])*?)(?=\[\^/\]\*)")


class _Rules(NamedTuple):
    lines: tuple[str, ...]
    prefix: str  # the way from the rules' folder down to the current one

    @classmethod
    def reaching(cls, folder: Path, home: Path, lines: tuple[str, ...]) -> _Rules:
        if not folder.is_relative_to(home):
            return cls((), "")
        return cls(lines, "".join(f"{part}/" for part in folder.relative_to(home).parts))

    def inside(self, name: str) -> _Rules:
        return _Rules(self.lines, f"{self.prefix}{name}/")

    def verdict(self, name: str) -> bool | None:
        path = self.prefix + name
        return next((hides for regex, hides in _compile(self.lines) if regex.search(path)), None)


@dataclass(frozen=True)
class Ignores:
    """The rules in force in a folder."""

    folder: Path
    excluded: _Rules
    ignored: tuple[_Rules, ...]  # the strongest first

    @classmethod
    def above(cls, folder: Path, settings: Settings) -> Ignores:
        """Gather the rules that reach a folder from above. It is entered even if they hide it."""
        folder, root = folder.resolve(), settings.root.resolve()
        top = next((each for each in (folder, *folder.parents) if is_repository(each)), root)
        homes = [home for home in folder.parents if home.is_relative_to(top)]
        files = [(home, name) for home in homes for name in _FILES] + [(top, ".git/info/exclude")]
        ignored = (_Rules.reaching(folder, home, _lines(home / name)) for home, name in files)
        excluded = _Rules.reaching(folder, root, settings.exclude)
        return cls(folder, excluded, tuple(each for each in ignored if each.lines))

    def with_files(self, names: Container[str]) -> Ignores:
        """Add the folder's own ignore files, given the names it holds."""
        own = (_Rules(_lines(self.folder / name), "") for name in _FILES if name in names)
        return Ignores(self.folder, self.excluded, (*own, *self.ignored))

    def inside(self, name: str) -> Ignores:
        """Carry the rules into a subfolder."""
        ignored = tuple(each.inside(name) for each in self.ignored)
        return Ignores(self.folder / name, self.excluded.inside(name), ignored)

    def hides(self, name: str) -> bool:
        """Tell whether an entry is left out; a folder's name ends with a slash."""
        verdicts = (each.verdict(name) for each in (self.excluded, *self.ignored))
        return next((verdict for verdict in verdicts if verdict is not None), False)


def is_excluded(path: Path, settings: Settings) -> bool:
    """Tell whether the `exclude` setting covers a file, or a folder that holds it."""
    if not settings.exclude:
        return False
    root, folder = settings.root.resolve(), path.parent.resolve()
    if not folder.is_relative_to(root):
        return False
    rules = _Rules(settings.exclude, "")
    for name in folder.relative_to(root).parts:
        if rules.verdict(f"{name}/"):
            return True
        rules = rules.inside(name)
    return bool(rules.verdict(path.name))


def _lines(path: Path) -> tuple[str, ...]:
    with suppress(OSError):  # git, too, goes on without an ignore file that it cannot read
        if path.is_file():
            return tuple(path.read_text("utf-8-sig", "surrogateescape").split("\n"))
    return ()


@cache
def _compile(lines: tuple[str, ...]) -> list[tuple[re.Pattern[str], bool]]:
    """Return each pattern, the last first, with whether it hides what it matches."""
    patterns = []
    for line in (line for line in reversed(lines) if len(line) <= _LONGEST_PATTERN):
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        # As in git, a malformed pattern matches nothing, and in silence.
        with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
            regex, hides = GitIgnoreSpecPattern.pattern_to_regex(line)
            if regex is not None:
                # pathspec's also match all below a folder, where git asks of each entry anew.
                regex = regex.replace("(?P<ps_d>/)", "/$")
                # Its first match is as good as any, and trying them all takes exponential time.
                regex = _INNER_STAR.sub(r"(?>[^/]*?\1)", regex)
                patterns.append((re.compile(regex + "." * regex.endswith("/")), bool(hides)))
    return patterns
