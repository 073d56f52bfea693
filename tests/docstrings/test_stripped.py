"""Real code without its docs is documented again, and other tools accept the result."""

import json
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from commands import canned, sscs
from trees import plant

from sscs_core.service.author import Author

BENCHMARK = runpy.run_path(Path(__file__).parents[2] / "benchmarks/docstrings/stripped.py")
SHELF = """\
import java.io.IOException;
import java.util.List;

/** Old. */
public interface Shelf<T> {
    /** Old. */
    <K extends Comparable<K>> List<T> find(K key, int... places) throws IOException;

    record Place(int row, String label) {
        public Place {
            if (row < 0) throw new IllegalArgumentException("*/ & <row>");
        }
    }
}
"""


def rewrite(root, monkeypatch, *options):
    monkeypatch.setattr(Author, "write_all", canned)
    assert BENCHMARK["strip"](root) > 0
    versions = [BENCHMARK["snapshot"](root)]
    for _ in range(2):
        assert sscs("doc", "--write", "--all", *options, root).exit_code == 0
        versions.append(BENCHMARK["snapshot"](root))
    bare, first, second = versions
    assert bare != first == second
    assert all(BENCHMARK["same_code"](path, bare[path], first[path]) for path in bare)
    assert sscs("check", root).exit_code == 0


@pytest.mark.parametrize("style", ["google", "numpy"])
def test_ruff_accepts_the_standard_library(tmp_path, monkeypatch, style):
    for package in (json, tomllib):
        shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    convention = f'--config=lint.pydocstyle.convention="{style}"'
    # D202 is about the author's blank lines, which we keep, and D401 the stand-in's wording.
    command = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        *BENCHMARK["RUFF"],
        convention,
        "--ignore=D202,D401",
    ]

    def complaints():
        lines = subprocess.run([*command, tmp_path], capture_output=True, text=True).stdout
        # Those on a file's first lines are about the module's own docstring.
        return [line for line in lines.splitlines() if ": D" in line and ":1:1:" not in line]

    rewrite(tmp_path, monkeypatch, "--style", style)
    assert complaints() == []
    BENCHMARK["strip"](tmp_path)
    assert complaints() != []


@pytest.mark.skipif(not shutil.which("javadoc"), reason="needs a JDK")
def test_doclint_accepts_java(tmp_path, monkeypatch):
    rewrite(plant(tmp_path, {"Shelf.java": SHELF}), monkeypatch)
    command = ["javadoc", "-quiet", "-Xdoclint:all", "-Werror", "-d", "out", "Shelf.java"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
