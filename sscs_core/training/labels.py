"""Undocumented functions whose summaries a reviewer has judged or written.

A file of labels has a JSON object a line: `id`, and `sentences`, which maps text to verdict.
"""

import json
from collections.abc import Collection, Hashable, Iterator, Mapping, Set
from functools import partial
from pathlib import Path

from sscs_core.features.graph import code_of
from sscs_core.inference.form import Form
from sscs_core.languages.base import Definition
from sscs_core.project.entries import entries_on_disk, own_source, profile_of
from sscs_core.project.index import ExampleIndex
from sscs_core.project.parallel import map_files
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY, Request, SscsError
from sscs_core.training.cleaning import fingerprints, is_description
from sscs_core.training.datasets import lines_of
from sscs_core.training.mining import EXAMPLES, source_paths
from sscs_core.training.samples import Labels, Sample, Verdict


def read_labels(path: Path) -> dict[str, Labels]:
    """Return the labels of each function by its id, which is PROJECT/PATH:LINE:NAME."""
    found = {}
    for number, line in enumerate(lines_of(path), 1):
        try:
            row = json.loads(line)
            found[row["id"]] = tuple((text, Verdict(v)) for text, v in row["sentences"].items())
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise SscsError(f"{path}:{number}: not a row of labels ({error!r})") from error
    return found


class Undocumented:
    """One project's undocumented definitions, and what the model would be shown of them."""

    def __init__(self, top: Path, languages: Collection[str]) -> None:
        self._top, self._paths = top, source_paths(top, Settings(top), languages)
        self._index = ExampleIndex()
        read = map_files(partial(entries_on_disk, top), self._paths)
        for path, entries in zip(self._paths, read, strict=True):
            self._index.put(path, entries)

    def __iter__(self) -> Iterator[tuple[str, Definition]]:
        """Yield each with its id."""
        for path in self._paths:
            file, place = own_source(self._top, path), path.relative_to(self._top.parent).as_posix()
            for each in file.definitions() if file else ():
                if each.doc is None and not each.is_broken:
                    yield f"{place}:{each.line}:{each.name}", each

    def request(self, definition: Definition) -> Request:
        """Return a definition's code and examples."""
        examples = self._index.examples(definition.file.path, profile_of(definition), EXAMPLES)
        return Request(code_of(definition), examples)


def mine_labelled(
    top: Path, languages: Collection[str], seen: Set[Hashable], labelled: Mapping[str, Labels]
) -> Iterator[Sample]:
    """Yield a project's labelled functions that have a true summary, but none in `seen`."""
    project = Undocumented(top, languages)
    for key, definition in project:
        if key not in labelled:
            continue
        request = project.request(definition)
        form, code = Form(request), request.code
        labels = tuple(
            (text, verdict)
            for text, verdict in labelled[key]
            if verdict is not Verdict.WRITTEN or is_description(SUMMARY, text, form)
        )
        is_new = seen.isdisjoint(fingerprints(code, str(code.lines)))
        if is_new and any(verdict.is_true for _, verdict in labels):
            yield Sample(request._replace(asks=()), (), top.name, labels=labels)
