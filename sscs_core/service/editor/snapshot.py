"""One version of an open file, with what has been worked out about it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

from sscs_core.docstrings.style import Style
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.records import Sentence, Span
from sscs_core.service.check import Finding

Pause = Callable[[], Awaitable[None]]

_WINDOW_BYTES = 2048


@dataclass(eq=False)
class Snapshot:
    """The text never changes, so the notes need no invalidating. Keys are offsets of names."""

    file: SourceFile
    voice: Style | None = None  # the style of this or an earlier version, good enough for a hover
    summaries: dict[int, tuple[int, Sentence]] = field(default_factory=dict)  # with their epoch
    findings: dict[int, list[Finding]] = field(default_factory=dict)
    style: Style | None = None
    has_gaps: bool | None = None
    is_indexed: bool = False


async def take_turns() -> None:
    """Let other requests through, without waiting for idle time."""
    await asyncio.sleep(0)


async def sweep(file: SourceFile, pause: Pause = take_turns) -> AsyncIterator[Definition]:
    """Yield every definition, in steps so short that no request waits on a large file."""
    for start in range(0, len(file.source.data), _WINDOW_BYTES):
        await pause()
        window = Span(start, start + _WINDOW_BYTES)
        for definition in file.definitions(window):
            if window.start <= definition.name_node.start_byte < window.end:
                yield definition
                await pause()
