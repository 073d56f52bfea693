"""From PATH[:LINE] arguments to projects, files and definitions."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.project.files import is_borrowed, walk
from sscs_core.project.history import Blob
from sscs_core.project.ignores import is_excluded
from sscs_core.project.settings import (
    Settings,
    enclosing_project,
    find_root,
    load_settings,
    settings_file,
)
from sscs_core.records import SscsError
from sscs_core.service.check import CODES

Refuse = Callable[[SscsError], None]

_WITH_LINE = re.compile(r"(.+):([0-9]{1,12})", re.DOTALL)


@dataclass(frozen=True)
class Target:
    """A file to work on: all of it, the definitions on some lines, or both."""

    path: Path
    lines: tuple[int, ...] = ()
    whole: bool = True
    baseline: Blob | None = None  # definitions that this version has too are left out


@dataclass(frozen=True)
class Project:
    """The targets that share a root, and so its settings, style and examples."""

    settings: Settings
    targets: list[Target]
    excluded: int  # files that were named, but that the `exclude` setting covers

    @property
    def root(self) -> Path:
        """The folder that examples, style and settings come from."""
        return self.settings.root


def projects(
    arguments: Iterable[str], root: Path | None, overrides: Mapping[str, object], refuse: Refuse
) -> list[Project]:
    """Find each argument's files, once each, grouped by the project that encloses them.

    A bad argument, or a project with bad settings, goes to `refuse` and stops no other.
    """
    roots: dict[Path, Path] = {}
    groups: dict[Path, list[Target]] = {}
    for argument in arguments:
        try:
            target = _parse(argument)
        except SscsError as error:
            refuse(error)
            continue
        folder = target.path if target.path.is_dir() else target.path.parent
        if folder not in roots:
            roots[folder] = root or find_root(folder)
        groups.setdefault(roots[folder], []).append(target)

    found = {}
    waiting = list(groups)
    while waiting:
        # The outermost first, since its folders can hold more targets of the others.
        waiting.remove(top := min(waiting, key=lambda each: len(each.parts)))
        named = groups[top]
        try:
            settings = load_settings(top, overrides)
            vet_codes(settings)
        except SscsError as error:
            refuse(error)
            continue
        if not (root or enclosing_project(top) or any(each.path.is_dir() for each in named)):
            # A loose file learns from its neighbours, not from every project below its folder.
            settings = replace(settings, exclude=("*/",))
        project, inner = _expand(named, settings, refuse, is_one=root is not None)
        for folder in inner:
            waiting += {folder.resolve()} - groups.keys()
            groups.setdefault(folder.resolve(), []).append(Target(folder))
        if project.targets or project.excluded or not inner:
            found[top] = project
    return [found[top] for top in groups if top in found]


def on_lines(file: SourceFile, target: Target, refuse: Refuse) -> list[Definition]:
    """Find the definition that each of a target's lines picks, once each."""
    picked = {}
    for line in target.lines:
        if definition := file.definition_on(line):
            picked[definition.name_node.start_byte] = definition
        else:
            refuse(SscsError(f"{target.path}:{line}: no function or class on this line"))
    return list(picked.values())


def _parse(argument: str) -> Target:
    target = Target(Path(argument))
    if (found := _WITH_LINE.fullmatch(argument)) and not os.path.lexists(argument):
        target = Target(Path(found[1]), (int(found[2]),), whole=False)
    if not argument:
        raise SscsError("an empty PATH names no file; the current folder is '.'")
    try:
        target.path.stat()
    except OSError as error:
        raise SscsError(f"{target.path}: {error.strerror}") from error
    if target.lines == (0,):
        raise SscsError(f"{argument}: lines count from 1")
    if target.lines and target.path.is_dir():
        raise SscsError(f"{argument}: a folder has no lines")
    return target


def vet_codes(settings: Settings) -> None:
    """Refuse a code in `select` or `ignore` that no finding has."""
    for code in (*settings.select, *settings.ignore):
        if code not in CODES:
            where, known = settings_file(settings.root) or "settings", ", ".join(CODES)
            raise SscsError(f"{where}: unknown finding code {code!r}; the codes are {known}")


def _expand(
    named: list[Target], settings: Settings, refuse: Refuse, *, is_one: bool
) -> tuple[Project, list[Path]]:
    """List a project's files, and the folders among them that are projects of their own."""
    targets: dict[str, Target] = {}
    excluded, inner = 0, []

    def may_enter(folder: Path) -> bool:
        if is_one or is_borrowed(folder, settings.root):
            return True
        inner.append(folder)
        return False

    for target in named:
        # A commit hook names every staged file, so `exclude` holds for named files too.
        if target.whole and not target.path.is_dir() and is_excluded(target.path, settings):
            excluded += 1
            continue
        for path in walk([target.path], settings, refuse, may_enter):
            key = os.path.normcase(os.path.realpath(path))
            seen = targets.get(key, Target(path, whole=False))
            targets[key] = Target(seen.path, seen.lines + target.lines, seen.whole or target.whole)
    return Project(settings, list(targets.values()), excluded), inner
