"""A second process for reading a workspace, since a parse on a thread would hold the GIL.

It runs at low priority and ends with its pipe, so it cannot outlive the server.
"""

import asyncio
import os
import pickle
import struct
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from sscs_core.records import SscsError

P = ParamSpec("P")
T = TypeVar("T")

_LENGTH = struct.Struct("!Q")


class Sidecar:
    """Runs one call at a time in a process that starts on demand and exits when left unused."""

    def __init__(self, linger: float = 10.0) -> None:
        self._linger = linger
        self._process: asyncio.subprocess.Process | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._turn = asyncio.Lock()

    async def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Return a top-level function's result; SscsError if it fails or kills the process."""
        # A cancelled caller must not leave its reply in the pipe for the next one.
        succeeded, outcome = await asyncio.shield(self._exchange(_framed((function, args, kwargs))))
        if not succeeded:
            raise SscsError(outcome)
        result: T = outcome
        return result

    async def _exchange(self, call: bytes) -> Any:
        async with self._turn:
            if self._timer:
                self._timer.cancel()
            try:
                # -P: the working folder is the user's, and none of its modules may be imported.
                self._process = self._process or await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", __name__),
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                )
                assert self._process.stdin and self._process.stdout
                self._process.stdin.write(call)
                (length,) = _LENGTH.unpack(await self._process.stdout.readexactly(_LENGTH.size))
                return pickle.loads(await self._process.stdout.readexactly(length))
            except (OSError, EOFError):
                self.close()
                return False, "the indexing process stopped"
            finally:
                self._timer = asyncio.get_running_loop().call_later(self._linger, self.close)

    def close(self) -> None:
        """Let the process exit; the next call starts another."""
        if self._process and self._process.stdin:
            self._process.stdin.close()
        self._process = None


def _framed(value: object) -> bytes:
    body = pickle.dumps(value)
    return _LENGTH.pack(len(body)) + body


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform != "win32":
        os.nice(5)
    while header := sys.stdin.buffer.read(_LENGTH.size):
        function, args, kwargs = pickle.loads(sys.stdin.buffer.read(*_LENGTH.unpack(header)))
        try:
            reply = _framed((True, function(*args, **kwargs)))
        except Exception as error:
            reply = _framed((False, str(error)))
        try:
            replies.write(reply)
            replies.flush()
        except BrokenPipeError:
            os._exit(0)


if __name__ == "__main__":
    _serve()
