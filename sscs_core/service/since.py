"""Narrowing a run to what has changed since a git revision."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from sscs_core.languages.base import Definition
from sscs_core.project.files import decode
from sscs_core.project.history import Revision
from sscs_core.records import SscsError
from sscs_core.service.targets import Project, Refuse, Target


def narrowed(project: Project, name: str, refuse: Refuse) -> Project:
    """Drop the files that are as they were, and give the others their version of then."""
    try:
        revision = Revision(project.root, name)
    except SscsError as error:
        refuse(error)
        return replace(project, targets=[])
    targets = []
    for target in project.targets:
        try:
            blob = revision.blob(target.path)
        except SscsError as error:
            refuse(error)
            continue
        if blob is None or target.lines or not blob.equals(target.path):
            targets.append(replace(target, baseline=blob))
    return replace(project, targets=targets)


def change_test(target: Target) -> Callable[[Definition], bool]:
    """Make a test for whether a definition's code or doc differs from the target's baseline.

    One that has only moved is unchanged.
    """
    if target.baseline is None:
        return lambda definition: True
    raw, before = target.baseline.read(), set()
    with suppress(SscsError):  # a version that we cannot read has nothing in common with this one
        before = {_identity(each) for each in decode(target.path, raw).file.definitions()}
    return lambda definition: _identity(definition) not in before


def _identity(definition: Definition) -> tuple[str, ...]:
    source, doc = definition.file.source, definition.doc
    text = f"{source.text(doc) if doc else ''}\n{source.text(definition.span)}"
    return definition.owner, *text.splitlines()
