"""Each command on real functions, and on every tenth of them."""

import random
from collections.abc import AsyncIterator, Iterator, Sequence
from itertools import islice
from pathlib import Path

from benchmarks.speed.bench import Bench, program, timed
from benchmarks.speed.rows import Row, Time, within
from sscs_core.project import files
from sscs_core.records import Kind

_PROJECTS = ("sphinx", "ipython", "django")
_FUNCTIONS_A_FILE = 2
# By the number of functions in the larger input: fewer where each one goes to the model.
_COMMANDS = {
    ("check", "."): 2000,
    ("doc", ".", "--check"): 2000,
    ("summarize", "0.py:1"): 2000,
    ("summarize", "."): 300,
    ("doc", ".", "--update"): 300,
}


async def scaling(bench: Bench) -> AsyncIterator[Row]:
    """Give each command ten times the files, then ten times the functions in one file."""
    texts = list(islice(_functions(bench), max(_COMMANDS.values())))
    random.Random(0).shuffle(texts)
    for arguments, count in _COMMANDS.items():
        many = texts[: bench.count(count // 10) * 10]
        for unit, per_file in (("files", _FUNCTIONS_A_FILE), ("functions in a file", len(many))):
            times = []
            for share in (many, many[::10]):
                root = _planted(bench.scratch / f"{len(share)}-by-{per_file}", share, per_file)
                seconds, _ = timed(program("sscs"), *arguments, cwd=root, worst=1)
                size = len(list(root.glob("*.py"))) if unit == "files" else len(share)
                times.append(Time(seconds, f" ({size:,})"))
            command = " ".join(arguments).replace(" .", "").replace("0.py:1", "FILE:LINE")
            yield within(f"`sscs {command}`, ten times the {unit}", times[0], times[1], 12)


def _functions(bench: Bench) -> Iterator[str]:
    for name in _PROJECTS:
        for file in map(files.read, bench.sources(name)):
            for each in file.definitions():
                if each.kind is Kind.FUNCTION and each.outer.start_point.column == 0:
                    yield file.source.text(each.span) + "\n"


def _planted(root: Path, texts: Sequence[str], per_file: int) -> Path:
    if not root.exists():
        root.mkdir()
        (root / "sscs.toml").touch()
        for at in range(0, len(texts), per_file):
            (root / f"{at}.py").write_text("\n\n".join(texts[at : at + per_file]), encoding="utf-8")
    return root
