"""The real inputs of one run, and what its sections share."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path

from benchmarks.quality.chat import conversation
from benchmarks.quality.projects import code_text
from benchmarks.quality.sample import Target
from benchmarks.speed.chat import time_a_summary
from benchmarks.speed.rows import Time
from sscs_core.languages.base import Definition
from sscs_core.project import files
from sscs_core.project.settings import Settings
from sscs_core.records import Kind, SscsError

SMALL = "click"
# One project a language, none of them trained on.
PROJECTS = ("sphinx", "jackson-databind", "containerd", "mongoose", "fabric")
LARGE_FILES = (
    "scipy/scipy/stats/_continuous_distns.py",
    "derby/java/drda/org/apache/derby/impl/drda/DRDAConnThread.java",
    "webpack/lib/javascript/JavascriptParser.js",
)
_WORKSPACE_FILES = 2000
_QUICK = 20


@dataclass
class Bench:
    """One run. A quick one uses a twentieth of each input, only to see that it works."""

    corpus: Path
    scratch: Path
    quick: bool = False
    device: str = "cuda"

    def count(self, full: int) -> int:
        """Scale the size of an input, or a number of repeats."""
        return max(full // _QUICK, 1) if self.quick else full

    def sources(self, name: str) -> list[Path]:
        """List the source files of one of the corpus's projects."""
        root = self.corpus / name
        if not root.is_dir():
            raise SscsError(f"{root} is missing: python train/fetch.py {self.corpus} {name}")
        paths = list(files.walk([root], Settings(root)))
        return paths[:: len(paths) // self.count(len(paths))]

    def copied(self, paths: Sequence[Path], folder: str) -> Path:
        """Make a project of some of the corpus's files, away from any settings around it."""
        root = self.scratch / folder
        if not root.exists():
            for path in paths:
                copy = root / path.relative_to(self.corpus)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
            (root / "sscs.toml").touch()
        return root

    def project(self, name: str) -> Path:
        """Return a copy of one project."""
        return self.copied(self.sources(name), name)

    @cached_property
    def workspace(self) -> Path:
        """A project of 2,000 files in five languages, the large files among them."""
        paths = chain(
            (self.corpus / each for each in LARGE_FILES[: self.count(len(LARGE_FILES))]),
            *map(self.sources, (*PROJECTS, "ipython")),
        )
        return self.copied(list(islice(paths, _WORKSPACE_FILES)), "workspace")

    @cached_property
    def all_python(self) -> Path:
        """A project of 2,000 files in one language."""
        return self.copied(self.sources("homeassistant")[: self.count(_WORKSPACE_FILES)], "python")

    @cached_property
    def bare_functions(self) -> list[Definition]:
        """One undocumented function from each of 20 of the workspace's files a language."""
        draws = [islice(_one_a_file(self.workspace / name), self.count(20)) for name in PROJECTS]
        return list(chain.from_iterable(zip(*draws, strict=False)))

    @cached_property
    def chat(self) -> Time:
        """The chat model's time for one function, in a process that then frees its threads."""
        functions = self.bare_functions[: self.count(15)]
        prompts = [conversation(Target("", f, code_text(f), "", {}), ()) for f in functions]
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(time_a_summary, prompts).result()


def _one_a_file(root: Path) -> Iterator[Definition]:
    rng, paths = random.Random(0), list(files.walk([root], Settings(root)))
    for path in rng.sample(paths, len(paths)):
        if functions := undocumented(path):
            yield rng.choice(functions)


def undocumented(path: Path) -> list[Definition]:
    """List the functions in a file that a hover would summarize."""
    definitions = files.read(path).definitions()
    return [d for d in definitions if d.kind is not Kind.CLASS and not (d.doc or d.is_broken)]


def spread(functions: Sequence[Definition], count: int) -> list[Definition]:
    """Pick functions evenly from a file's start to its end."""
    count = min(count, len(functions))
    return [functions[(2 * at + 1) * len(functions) // (2 * count)] for at in range(count)]


def lines_in(root: Path) -> int:
    """Count the lines of a project's source files."""
    return sum(path.read_bytes().count(b"\n") for path in files.walk([root], Settings(root)))


def program(name: str) -> str:
    """Find a command in this environment, or else on the path."""
    found = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    if found is None:
        raise SscsError(f"{name} is not installed: pip install '.[bench]'")
    return found


def timed(
    *command: str | Path, cwd: Path | None = None, worst: int = 0, cache: Path | None = None
) -> tuple[float, str]:
    """Run a command, and return its seconds and output if its status is at most `worst`.

    Without a `cache` folder, it starts with an empty one.
    """
    with tempfile.TemporaryDirectory() as empty:
        env = os.environ | {"XDG_CACHE_HOME": str(cache or empty)}
        start = time.perf_counter()
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if not 0 <= done.returncode <= worst or "Traceback (most recent" in done.stderr:
        words = " ".join(map(str, command))
        raise SscsError(f"{words} exited with {done.returncode}: {done.stderr[-300:]}")
    return seconds, done.stdout
