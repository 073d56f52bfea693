"""Nested ignore files and the `exclude` setting, as they apply inside one folder."""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sscs_core.project.settings import Settings, is_repository

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_FILES = (".gitignore", ".ignore")


class _Rules(NamedTuple):
    spec: GitIgnoreSpec
    prefix: str  # the way from the rules' folder down to the current one


@dataclass(frozen=True)
class Ignores:
    """The rules in force in a folder, the strongest first."""

    folder: Path
    excluded: tuple[_Rules, ...]
    ignored: tuple[_Rules, ...]

    @classmethod
    def above(cls, folder: Path, settings: Settings) -> Ignores:
        """Gather the rules that reach a folder from above, but for any that hide all of it."""
        folder, root = folder.resolve(), settings.root.resolve()
        chain = (folder, *folder.parents)
        top = next((each for each in chain if is_repository(each)), root)
        ignored: list[_Rules] = []
        if folder.is_relative_to(top):
            for parent in chain[1 : chain.index(top) + 1]:
                for name in reversed(_FILES):
                    ignored += _read(parent / name, _prefix(folder, parent))
            ignored += _read(top / ".git" / "info" / "exclude", _prefix(folder, top))
        excluded = []
        if settings.exclude and folder.is_relative_to(root):
            excluded = [_Rules(_compile(settings.exclude), _prefix(folder, root))]
        return cls(folder, _not_hiding(excluded), _not_hiding(ignored))

    def with_files(self, names: Container[str]) -> Ignores:
        """Add the folder's own ignore files, given the names it holds."""
        ignored = self.ignored
        for name in _FILES:
            if name in names:
                ignored = (*_read(self.folder / name, ""), *ignored)
        return Ignores(self.folder, self.excluded, ignored)

    def inside(self, name: str) -> Ignores:
        """Carry the rules into a subfolder."""
        excluded, ignored = (
            tuple(_Rules(spec, f"{prefix}{name}/") for spec, prefix in group)
            for group in (self.excluded, self.ignored)
        )
        return Ignores(self.folder / name, excluded, ignored)

    def hides(self, name: str) -> bool:
        """Tell whether an entry is left out; a folder's name ends with a slash."""
        for spec, prefix in (*self.excluded, *self.ignored):
            if (verdict := spec.check_file(prefix + name).include) is not None:
                return verdict
        return False


def is_excluded(path: Path, settings: Settings) -> bool:
    """Tell whether the `exclude` setting covers a file."""
    if not settings.exclude:
        return False
    root, whole = settings.root.resolve(), path.parent.resolve() / path.name
    if not whole.is_relative_to(root):
        return False
    return _compile(settings.exclude).match_file(whole.relative_to(root))


def _prefix(folder: Path, top: Path) -> str:
    return "".join(part + "/" for part in folder.relative_to(top).parts)


def _not_hiding(group: Iterable[_Rules]) -> tuple[_Rules, ...]:
    return tuple(each for each in group if not (each.prefix and each.spec.match_file(each.prefix)))


def _read(path: Path, prefix: str) -> list[_Rules]:
    with suppress(OSError):  # git, too, goes on without an ignore file that it cannot read
        if path.is_file():
            lines = path.read_text("utf-8-sig", "surrogateescape").split("\n")
            return [_Rules(_compile(tuple(lines)), prefix)]
    return []


@cache
def _compile(lines: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns = []
    for line in lines:
        with suppress(ValueError):  # as in git, a malformed pattern matches nothing
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(patterns, backend="simple")
