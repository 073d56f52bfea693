"""Which files and definitions a run works on, and why it passes over the others."""

from collections.abc import Container, Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.registry import language_for
from sscs_core.project.files import Origin, Stored, decode, looks_generated, origin, read_bytes
from sscs_core.project.ignores import is_excluded
from sscs_core.project.settings import Settings
from sscs_core.service.document import is_left_out
from sscs_core.service.outcome import Outcome
from sscs_core.service.since import change_test
from sscs_core.service.targets import Target, on_lines

# What `check` reports, `doc --update` mends and the editor flags: all files but these.
UNCHECKED: tuple[Origin, ...] = ("generated", "vendored")


class Scope(NamedTuple):
    """How far `doc` reaches: `--update` and `--all`."""

    update: bool = False
    everything: bool = False


class Pick(NamedTuple):
    """A definition to document; `insist` means even without a trustworthy summary."""

    definition: Definition
    insist: bool


class Opened(NamedTuple):
    """A loaded target; `whole` unless only the definitions on its lines are wanted."""

    stored: Stored
    whole: bool
    origin: Origin


class Chosen(NamedTuple):
    """A file and the definitions to document in it."""

    stored: Stored
    picks: list[Pick]


def open_target(
    target: Target, settings: Settings, unwanted: Container[Origin], outcome: Outcome
) -> Opened | None:
    """Load a target, or return None if none of it is wanted."""
    path = target.path
    # By its path first, so that a file we would pass over is never refused for its size.
    raw, kind = None, origin(path, settings.root, b"") if language_for(path) else "source"
    if kind not in unwanted:
        raw = read_bytes(path)
        kind = "generated" if looks_generated(raw) else kind
    whole = target.whole and kind not in unwanted
    if target.whole and not whole:
        outcome.skipped[kind] += 1
    if not whole and not target.lines:
        return None
    stored = decode(path, read_bytes(path) if raw is None else raw)
    if whole and (line := _stray_error(stored.file)):
        outcome.note(line, "skipped code with a syntax error")
    return Opened(stored, whole, kind)


def checked_origin(file: SourceFile, settings: Settings) -> Origin | None:
    """Return the origin of an open file, or None if `check` would pass over it."""
    path = Path(file.path)
    kind = origin(path, settings.root, file.source.data)
    return None if kind in UNCHECKED or is_excluded(path, settings) else kind


def _stray_error(file: SourceFile) -> int | None:
    """Find the first line of a syntax error outside every definition; it may have hidden one."""
    root = file.source.root
    if not root.has_error:
        return None
    named = {each.outer.id for each in file.definitions()}
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_error:
            return node.start_point.row + 1
        if node.id not in named:
            stack += (child for child in reversed(node.children) if child.has_error)
    return None


def note_broken(definitions: Iterable[Definition], outcome: Outcome) -> list[Definition]:
    """Return the sound definitions, and name those that hold a syntax error."""
    sound = []
    for definition in definitions:
        if definition.is_broken:
            outcome.note(definition.line, f"skipped {definition.name}: it has a syntax error")
        else:
            sound.append(definition)
    return sound


def to_document(
    target: Target, settings: Settings, scope: Scope, outcome: Outcome
) -> Chosen | None:
    """Load a target and choose the definitions that `doc` may touch."""
    unwanted: tuple[Origin, ...] = UNCHECKED if scope.update else ("test", *UNCHECKED)
    if not (opened := open_target(target, settings, () if scope.everything else unwanted, outcome)):
        return None
    stored, whole, kind = opened
    picked = on_lines(stored.file, target, outcome.errors.append)
    chosen = []
    for definition in note_broken(picked, outcome):
        if definition.doc is None or scope.update:
            chosen.append(Pick(definition, insist=True))
        else:
            outcome.note(definition.line, f"{definition.name} already has a docstring")
    if whole:
        starts = {each.name_node.start_byte for each in picked}
        is_changed = change_test(target)
        candidates = (
            each
            for each in stored.file.definitions()
            if each.name_node.start_byte not in starts
            and (scope.update if each.doc else not is_left_out(each))
            and is_changed(each)
        )
        for definition in note_broken(candidates, outcome):
            if not scope.everything and (reason := reason_to_skip(definition, settings, kind)):
                outcome.skipped[reason] += 1
            else:
                chosen.append(Pick(definition, insist=scope.everything))
    return Chosen(stored, sorted(chosen, key=lambda each: each.definition.name_node.start_byte))


def is_wanted(definition: Definition, settings: Settings) -> bool:
    """Tell whether a definition lacks a docstring that documenting its file would add."""
    return not (definition.doc or is_left_out(definition) or reason_to_skip(definition, settings))


def reason_to_skip(
    definition: Definition, settings: Settings, kind: Origin = "source"
) -> str | None:
    """Tell why `doc` leaves a definition alone, and so `check` does not report it."""
    # A test or a private definition needs no docstring, but one that it has must be true.
    if definition.doc is None and kind == "test":
        return "in tests"
    if definition.doc is None and definition.is_private:
        return "private"
    if _any_listed(definition.decorators, settings.runtime_decorators) or _any_listed(
        definition.bases, settings.runtime_bases
    ):
        return "runtime"
    return None


def _any_listed(names: Iterable[str], patterns: Iterable[str]) -> bool:
    """Match patterns against the end of dotted names: "command" covers "cli.command"."""
    return any(fnmatchcase(f".{name}", f"*.{each}") for name in names for each in patterns)
