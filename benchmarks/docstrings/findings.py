"""Draw `sscs check` findings at random from some projects, each with the code to judge it by.

python -m benchmarks.docstrings.findings --count 100 --seed 1 PROJECT...
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sscs_core.languages.base import SourceFile
from sscs_core.project import files
from sscs_core.project.settings import Settings
from sscs_core.records import Span, SscsError
from sscs_core.service.check import Finding, check


def sources(root: Path) -> Iterator[SourceFile]:
    """Read a project's own files, without tests and generated or vendored code."""
    for path in files.walk([root], Settings(root)):
        try:
            raw = files.read_bytes(path)
            if files.origin(path, root, raw) == "source":
                yield files.decode(path, raw).file
        except SscsError:
            continue


def excerpt(finding: Finding) -> str:
    """Give the doc and the code of a finding's definition."""
    definition = finding.definition
    start = min(definition.span.start, (definition.doc or definition.span).start)
    return definition.file.source.text(Span(start, definition.span.end))


def main() -> None:
    """Print the count of each code, then the sample."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found = []
    for root in sorted(project.resolve() for project in options.projects):
        for file in sources(root):
            path = file.path.relative_to(root.parent)
            found += [
                (each.code, f"{path}:{each.line}: {each.code} {each.message}", excerpt(each))
                for each in check(file, Settings(root))
            ]
    print(len(found), "findings:", dict(sorted(Counter(code for code, *_ in found).items())))
    for _, title, text in random.Random(options.seed).sample(found, min(options.count, len(found))):
        print(f"\n=== {title}\n{text}")


if __name__ == "__main__":
    main()
