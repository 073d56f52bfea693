"""Running `sscs` with a stand-in for the model, so that a test does not rest on its wording."""

import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from sscs_core.cli.main import main
from sscs_core.records import SUMMARY, Sentence

ADD = "def add(a, b):\n    return a + b\n"
STALE = '''def area(width):
    """Measure it.

    Args:
        width: How wide.
        depth: How deep.
    """
    print(width)
'''


def canned(author, jobs, on_done=None):
    """Stand in for `Author.write_all`; it has nothing to say about a name with "murky" in it."""
    return [
        {
            ask: Sentence(
                "Works well." if ask == SUMMARY else "A value.",
                0.9,
                "name" if "murky" in definition.name else "model",
            )
            for ask in asks
        }
        for definition, asks in jobs
    ]


def sscs(*arguments):
    """Run the command in this process and in the current folder."""
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def start(*arguments, prelude="", model=True, env=None, **options):
    """Start the command in a new process, after a line or two of Python."""
    lines = ["import os, sys", "sys.path.remove('')", "from sscs_core.cli.main import main"]
    if model:
        lines.append("import commands, sscs_core.service.author as author")
        lines.append("author.Author.write_all = commands.canned")
    path = os.pathsep.join(map(str, Path(__file__).parents[:2]))
    return subprocess.Popen(
        [sys.executable, "-c", "\n".join([*lines, prelude, "main()"]), *arguments],
        env=os.environ | {"PYTHONPATH": path} | (env or {}),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )


def finish(process):
    """Wait for a process, and return its status, output and errors."""
    out, err = process.communicate(timeout=120)
    return process.returncode, out, (err or b"").decode(errors="replace")
