"""Timing requests to a real server, with the client's own work kept off the clock."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sscs_core.languages.base import Definition, SourceFile
from sscs_core.records import SscsError
from tests.lsp_client import Editor, spawned

HOVER, ACTIONS = "textDocument/hover", "textDocument/codeAction"
_AUTOMATIC = 2  # the trigger of a cursor move


class Call(NamedTuple):
    """A request, ready to send."""

    method: str
    params: dict[str, Any]


def bare_server() -> AbstractAsyncContextManager[Editor]:
    """Start the peer."""
    return spawned((sys.executable, "-P", str(Path(__file__).with_name("bare.py"))))


@asynccontextmanager
async def our_server(root: Path) -> AsyncIterator[Editor]:
    """Start `sscs-lsp` on a folder with default settings, as VS Code would."""
    async with spawned(cwd=root) as editor:
        await editor.initialize(root, processId=os.getpid())
        yield editor


def position(file: SourceFile, offset: int) -> dict[str, int]:
    """Convert an offset to a line and a UTF-16 column."""
    source = file.source
    before = source.data[source.line_start(offset) : offset].decode()
    return {
        "line": source.breaks_between(0, offset),
        "character": len(before.encode("utf-16-le")) // 2,
    }


def call_on(definition: Definition, method: str = HOVER) -> Call:
    """Make a hover or a listing of code actions, on a definition's name."""
    file = definition.file
    where = position(file, definition.name_node.start_byte)
    params: dict[str, Any] = {"textDocument": {"uri": Path(file.path).as_uri()}}
    if method == HOVER:
        return Call(method, params | {"position": where})
    context = {"diagnostics": [], "triggerKind": _AUTOMATIC}
    return Call(method, params | {"range": {"start": where, "end": where}, "context": context})


def open_file(editor: Editor, file: SourceFile) -> str:
    """Send `didOpen`; it leaves together with the next request."""
    return str(editor.open(Path(file.path), file.source.data.decode()))


async def round_trip(editor: Editor, call: Call) -> float:
    """Return the seconds to an answer, which must not be empty."""
    start = time.perf_counter()
    answer = await editor.request(*call)
    seconds = time.perf_counter() - start
    if not answer:
        raise SscsError(f"no answer to {call}")
    return seconds


async def paced(editor: Editor, calls: list[Call], gap: float = 0.03) -> list[float]:
    """Time requests sent as fast as a held key repeats. Background work runs in the gaps."""
    seconds = []
    for call in calls:
        await asyncio.sleep(gap)
        seconds.append(await round_trip(editor, call))
    return seconds
