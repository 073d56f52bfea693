"""The gate that background work passes before each of its steps."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Idle:
    """Open only while nobody waits for an answer and nothing has happened for a moment."""

    def __init__(self) -> None:
        self._opens_at = 0.0
        self._holders = 0
        self._released = asyncio.Event()

    def postpone(self, seconds: float) -> None:
        """Keep the gate shut for at least this long. Any thread may call this."""
        self._opens_at = max(self._opens_at, time.monotonic() + seconds)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the gate shut for the length of a block."""
        self._holders += 1
        self._released.clear()
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._released.set()

    async def wait(self) -> None:
        """Let everything else run first, and return when the gate is open."""
        await asyncio.sleep(0)
        while True:
            if self._holders:
                await self._released.wait()
            elif (left := self._opens_at - time.monotonic()) > 0:
                await asyncio.sleep(left)
            else:
                return
