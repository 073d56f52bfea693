"""Update every docstring of some projects in memory, and count whatever went wrong.

python -m benchmarks.docstrings.updates PROJECT...

New entries get their names spelled out, as the wording is not what is measured.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.docstrings.findings import sources
from sscs_core.docstrings.style import Style
from sscs_core.features.graph import code_of
from sscs_core.inference.fallback import spelled_out
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.registry import parse
from sscs_core.project.settings import Settings
from sscs_core.project.style import Styles
from sscs_core.records import Prose, SscsError
from sscs_core.service.check import check_definition
from sscs_core.service.rewrite import spliced
from sscs_core.service.update import Update, asks_to_update, update

_RENAMED = ("SSCS101", "SSCS106", "SSCS107")
_HEADING = re.compile(r"(?i)args|arguments|parameters|params?|other|keyword|attributes|returns?")


def words(text: str) -> Counter[str]:
    """Count the words of a text, but for those of a heading that may go with its last entry."""
    return Counter(word for word in re.findall(r"\w+", text) if not _HEADING.fullmatch(word))


def mended(definition: Definition, style: Style, settings: Settings) -> Update:
    """Update one docstring without the model."""
    asks = asks_to_update(definition, settings)
    prose = Prose.of({ask: spelled_out(code_of(definition), ask) for ask in asks})
    return update(definition, style, prose, settings)


def _unless_refused(definition: Definition, style: Style, settings: Settings) -> Update:
    try:
        return mended(definition, style, settings)
    except SscsError as error:
        print(f"{definition.file.path}:{definition.line}: left alone: {error}")
        return Update()


def measure(file: SourceFile, styles: Styles, settings: Settings) -> Counter[str]:
    """Update one file, and compare each docstring before and after."""
    counts: Counter[str] = Counter()
    before, style = file.definitions(), styles.for_file(file)
    updates = [_unless_refused(definition, style, settings) for definition in before]
    edits = sorted(edit for each in updates for edit in each.edits)
    after = parse(file.path, spliced(file.source.data, edits)) if edits else file
    counts["FAULT: code changed"] += bool(edits) and not file.same_code(after)
    for old, new, done in zip(before, after.definitions(), updates, strict=True):
        if not old.doc or not new.doc:
            continue
        was, now = file.source.text(old.doc), after.source.text(new.doc)
        found = check_definition(old, settings)
        faults = {"FAULT: accepted but changed": not found and was != now}
        if found:
            # An extra name may have been renamed, which is all that can go without a trace.
            lost = words(was) - words(now) - words(" ".join(done.dropped))
            extra = words(" ".join(f.message for f in found if f.code in _RENAMED))
            faults["FAULT: text lost"] = bool(lost.keys() - extra.keys())
            faults["FAULT: not mended"] = bool(done.edits and check_definition(new, settings))
            counts["left alone"] += not done.edits
        counts.update({"reported" if found else "accepted": 1, "dropped": len(done.dropped)})
        for fault in filter(faults.get, faults):
            counts[fault] += 1
            print(f"{file.path}:{old.line}: {fault}")
    return counts


def main() -> None:
    """Print a line a project, and exit with 1 on any fault."""
    failed = False
    for root in (Path(each).resolve() for each in sys.argv[1:]):
        settings = Settings(root)
        styles = Styles(settings)
        counts = sum((measure(file, styles, settings) for file in sources(root)), Counter[str]())
        print(root.name, dict(sorted(counts.items())))
        failed |= any(key.startswith("FAULT") for key in counts)
    sys.exit(failed)


if __name__ == "__main__":
    main()
