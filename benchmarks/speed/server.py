"""The language server's latencies: hovers, code actions, a docstring, and its start."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.speed.bench import LARGE_FILES, SMALL, Bench, program, spread, timed, undocumented
from benchmarks.speed.rows import Row, Time, faster, p95, within
from benchmarks.speed.session import (
    ACTIONS,
    bare_server,
    call_on,
    open_file,
    our_server,
    paced,
    round_trip,
)
from sscs_core.languages.base import Definition
from sscs_core.project.files import walk
from sscs_core.project.settings import Settings
from sscs_core.records import SscsError
from tests.lsp_client import Editor


async def hover(bench: Bench) -> AsyncIterator[Row]:
    """Hover in files just opened, once the workspace's examples are all there."""
    peer, functions = bench.chat, bench.bare_functions
    large = [
        function
        for name in LARGE_FILES
        if (bench.workspace / name).exists()
        for function in spread(undocumented(bench.workspace / name), bench.count(5))
    ]
    async with our_server(bench.workspace) as editor:
        await editor.settle()
        seconds = await _first_hovers(editor, functions)
        usual, what = Time(median(seconds)), "Uncached hover straight after opening a file"
        yield faster(f"{what}, median of {len(seconds)} in five languages", usual, peer, 15)
        yield within("The same, p95", Time(p95(seconds)), usual._replace(note=" (median)"), 2)
        ours = Time(median(await _first_hovers(editor, large)))
        yield faster("The same, in files of about 10,000 lines", ours, peer, 15)
        ours = Time(median([await _docstring(editor, each) for each in functions[::4]]))
        yield faster('"Generate docstring" straight after opening a file', ours, peer, None)


async def _first_hovers(editor: Editor, functions: Sequence[Definition]) -> list[float]:
    seconds = []
    for function in functions:
        call, written = call_on(function), (await editor.status())["written"]
        await asyncio.sleep(0.03)
        uri = open_file(editor, function.file)
        took = await round_trip(editor, call)
        editor.close(uri)
        if (await editor.status())["written"] > written:  # or a twin's summary was cached
            seconds.append(took)
    return seconds


async def _docstring(editor: Editor, function: Definition) -> float:
    call, start = call_on(function, ACTIONS), time.perf_counter()
    uri = open_file(editor, function.file)
    (action,) = await editor.request(*call)
    await editor.edit_of(action)
    seconds = time.perf_counter() - start
    editor.close(uri)
    await editor.settle()
    return seconds


async def round_trips(bench: Bench) -> AsyncIterator[Row]:
    """Repeat one hover, and list the code actions at one function after another."""
    count, root = bench.count(60), bench.project(SMALL)
    small = max(map(undocumented, walk([root], Settings(root))), key=len)
    large = undocumented(bench.workspace / LARGE_FILES[0])
    async with bare_server() as editor:
        await editor.initialize()
        open_file(editor, small[0].file)
        peer = _typical(await paced(editor, [call_on(small[0])] * count), "bare pygls, ")
    for folder, functions, is_busy in ((root, small, False), (bench.workspace, large, True)):
        cached = call_on(functions[0])
        moves = [call_on(each, ACTIONS) for each in spread(functions, count)]
        async with our_server(folder) as editor:
            open_file(editor, functions[0].file)
            await round_trip(editor, cached)
            await (asyncio.sleep(0.5) if is_busy else editor.settle())
            seconds = await paced(editor, [each for move in moves for each in (cached, move)])
            if is_busy and not (await editor.status())["busy"]:
                raise SscsError("the background work ended before the requests did")
        lines = functions[0].file.source.data.count(b"\n")
        when = f"{lines:,}-line file, {'while indexing and summarizing' if is_busy else 'idle'}"
        yield within(f"Cached hover, {when}", _typical(seconds[::2]), peer, 3)
        yield within(f"Listing code actions, {when}", _typical(seconds[1::2]), peer, 3)


def _typical(seconds: Sequence[float], label: str = "") -> Time:
    return Time(median(seconds), f" ({label}p95 {Time(p95(seconds))})")


async def start(bench: Bench) -> AsyncIterator[Row]:
    """Time new processes, ours up to a summary and the peer up to its answer to `initialize`."""
    small = bench.project(SMALL)
    cases = (
        (f"in {SMALL}", small, _first_bare(small)),
        ("in the 2,000-file workspace", bench.workspace, bench.bare_functions[0]),
    )
    for where, root, function in cases:
        pairs = [
            (await _our_start(root, function), await _bare_start()) for _ in range(bench.count(5))
        ]
        ours, bare = map(median, zip(*pairs, strict=True))
        peer = Time(bare, " (bare pygls)")
        yield within(f"Server start to the first summary, {where}", Time(ours), peer, 2.5)
    alike = bench.all_python
    for where, root, function in (*cases, ("in 2,000 Python files", alike, _first_bare(alike))):
        command = program("sscs"), "summarize", f"{function.file.path}:{function.line}"
        cache = bench.scratch / f"cache-{root.name}"
        first, *later = (timed(*command, cwd=root, cache=cache)[0] for _ in range(4))
        ours = Time(median(later), f" ({Time(first)} the first time)")
        yield within(f"`sscs summarize FILE:LINE`, {where}", ours, peer, None)


def _first_bare(root: Path) -> Definition:
    return next(filter(None, map(undocumented, walk([root], Settings(root)))))[0]


async def _our_start(root: Path, function: Definition) -> float:
    call, began = call_on(function), time.perf_counter()
    async with our_server(root) as editor:
        open_file(editor, function.file)
        await round_trip(editor, call)
        return time.perf_counter() - began


async def _bare_start() -> float:
    began = time.perf_counter()
    async with bare_server() as editor:
        await editor.initialize()
        return time.perf_counter() - began
