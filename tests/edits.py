"""Docstring edits on texts with a `$0` cursor, with fixed prose in place of the model's."""

from pathlib import Path

import hypothesis
from marked import innermost

from sscs_core.languages.registry import parse
from sscs_core.project.settings import load_settings
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY, Prose, Task
from sscs_core.service.check import check
from sscs_core.service.document import asks_for, insertion
from sscs_core.service.update import asks_to_update, update

# The folder that the examples share is only read.
seeded = hypothesis.settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)

_SENTENCES = {Task.PARAM: "The {}.", Task.RETURN: "The outcome.", Task.RAISE: "If it fails."}


def at_cursor(name, text):
    """Parse a text, and find the definition at its `$0` or else its first one."""
    file = parse(Path(name), text.replace("$0", "").encode())
    if "$0" not in text:
        return file.definitions()[0]
    return innermost(file, len(text[: text.index("$0")].encode()))


def prose_for(asks, summary="Returns the thing.", entry=None):
    sentences = {
        ask: entry or _SENTENCES[ask.task].format(ask.subject) for ask in asks if ask != SUMMARY
    }
    return Prose(summary, sentences)


def applied(file, edits):
    after = file
    for edit in sorted(edits, reverse=True):
        after = after.edited(edit)
    assert file.same_code(after)
    return after.source.data.decode()


def documented(root, name, text, summary="Returns the thing.", entry=None, **overrides):
    definition = at_cursor(name, text)
    style = Styles(load_settings(root, overrides)).for_file(definition.file)
    prose = prose_for(asks_for(definition, style), summary, entry)
    return applied(definition.file, [insertion(definition, style, prose)])


def updated(root, name, text, entry=None, **overrides):
    """Return the text after an update, and the entries that were dropped."""
    definition, settings = at_cursor(name, text), load_settings(root, overrides)
    style = Styles(settings).for_file(definition.file)
    prose = prose_for(asks_to_update(definition, settings), entry=entry)
    result = update(definition, style, prose, settings)
    return applied(definition.file, result.edits), result.dropped


def findings(root, name, text, **overrides):
    return check(parse(Path(name), text.encode()), load_settings(root, overrides))
