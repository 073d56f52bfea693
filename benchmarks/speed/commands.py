"""The commands over whole projects, as new processes."""

import json
from collections.abc import AsyncIterator
from statistics import median

from benchmarks.speed.bench import SMALL, Bench, lines_in, program, timed
from benchmarks.speed.rows import Row, Time, faster

_SUMMARIZED = ("golang-github-gin-gonic-gin", "ipython")
_CHECKED = {SMALL: "sphinx", "networkx": "numpy"}  # with the style that pydoclint must be told


async def summarize(bench: Bench) -> AsyncIterator[Row]:
    """Summarize every definition of a project."""
    peer = bench.chat
    for name in _SUMMARIZED:
        root = bench.project(name)
        seconds, output = timed(program("sscs"), "summarize", ".", "--json", cwd=root)
        count = len(json.loads(output))
        what = f"`sscs summarize` over {name}, {count:,} definitions"
        row = faster(what, Time(seconds / count), peer, 30)
        yield row._replace(
            figure=f"{count / seconds:.0f} a second",
            peer=f"{1 / peer.seconds:.2f} a second{peer.note}",
        )


async def doc(bench: Bench) -> AsyncIterator[Row]:
    """Write a project's missing docstrings, as a diff."""
    root, sscs = bench.project(SMALL), program("sscs")
    seconds, listed = timed(sscs, "doc", ".", "--check", cwd=root, worst=1)
    count = len(listed.splitlines())
    yield Row(f"`sscs doc --check` over {SMALL}, {lines_in(root):,} lines", str(Time(seconds)))
    seconds, _ = timed(sscs, "doc", ".", cwd=root, worst=1)
    ours = Time(seconds, f" ({count / seconds:.0f} a second)")
    yield Row(f"`sscs doc` over {SMALL}, {count} whole docstrings", str(ours))


async def check(bench: Bench) -> AsyncIterator[Row]:
    """Check a project with each tool in turn. Neither keeps a cache."""
    for name, style in _CHECKED.items():
        root = bench.project(name)
        commands = (
            (program("sscs"), "check", "."),
            (program("pydoclint"), "--quiet", f"--style={style}", "."),
        )
        runs = [
            [timed(*command, cwd=root, worst=1)[0] for command in commands]
            for _ in range(bench.count(3))
        ]
        ours, peer = map(median, zip(*runs, strict=True))
        what = f"`sscs check` over {name}, {lines_in(root):,} lines"
        yield faster(what, Time(ours), Time(peer, " (pydoclint)"), None if name == SMALL else 2)
