"""What SSCS takes up: the server's memory and idle time, the wheel and the base install."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from benchmarks.quality.sample import REPOSITORY
from benchmarks.speed.bench import Bench, timed
from benchmarks.speed.rows import Row, Time, at_most
from benchmarks.speed.session import call_on, open_file, our_server, round_trip

_MB = 10**6
_IDLE_SECONDS = 4


async def memory(bench: Bench) -> AsyncIterator[Row]:
    """Index the workspace, then hover in 20 open files; count the server and its children."""
    functions, clock = bench.bare_functions[:20], asyncio.get_running_loop().time
    async with our_server(bench.workspace) as editor:
        start = clock()
        indexed = (await editor.settle())["indexedFiles"]
        yield Row(f"Indexing {indexed:,} files in the background", str(Time(clock() - start)))
        peaks = _peaks(editor.process.pid)  # now, since a child leaves when it has no work
        for function in functions:
            open_file(editor, function.file)
            await round_trip(editor, call_on(function))
        await editor.settle()
        peaks |= _peaks(editor.process.pid)
        what = f"The server's peak memory, {indexed:,} files with {len(functions)} open"
        own = peaks.pop(editor.process.pid)
        child = max(peaks.values(), default=0)  # one runs at a time
        note = f" ({own / _MB:.0f} MB without its indexing process)"
        yield at_most(what, (own + child) / _MB, 300, "MB", note)

        await asyncio.sleep(0.5)
        before = _processor_time(editor.process.pid)
        await asyncio.sleep(_IDLE_SECONDS)
        used = _processor_time(editor.process.pid) - before
        yield at_most("The server's CPU use when idle", 100 * used / _IDLE_SECONDS, 0.1, "%")


def _peaks(server: int) -> dict[int, int]:
    """Return the peak resident bytes of the server and of each of its children."""
    lists = Path(f"/proc/{server}/task").glob("*/children")
    peaks = {}
    for process in [server, *(int(child) for each in lists for child in each.read_text().split())]:
        with suppress(OSError, IndexError):  # it has just left
            status = Path(f"/proc/{process}/status").read_text()
            peaks[process] = int(status.partition("VmHWM:")[2].split()[0]) * 1024
    return peaks


def _processor_time(process: int) -> float:
    threads = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


async def size(bench: Bench) -> AsyncIterator[Row]:
    """Build the wheel, and let pip install it with its dependencies, bytecode included."""
    built, installed = bench.scratch / "wheel", bench.scratch / "installed"
    pip = sys.executable, "-m", "pip", "--quiet"
    timed(*pip, "wheel", "--no-deps", "--wheel-dir", built, REPOSITORY)
    (wheel,) = built.glob("*.whl")
    yield at_most("The wheel", wheel.stat().st_size / _MB, 50, "MB")
    timed(*pip, "install", "--target", installed, wheel)
    total = sum(path.stat().st_size for path in installed.rglob("*") if path.is_file())
    yield at_most("The base install, with dependencies", total / _MB, 300, "MB")
