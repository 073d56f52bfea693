"""Starts the GPU worker and talks to it, without importing torch."""

import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from shutil import which

from sscs_core.inference.bundle import Bundle
from sscs_core.records import Request, Sentence

_GONE = (EOFError, OSError, pickle.UnpicklingError)


def may_have_cuda() -> bool:
    """Guess cheaply; the worker finds out for sure."""
    return bool(which("nvidia-smi") and find_spec("torch"))


class Worker:
    """One life of the worker process. With `idle_seconds` 0, it never leaves by itself."""

    def __init__(self, bundle: Bundle, device: str, idle_seconds: float) -> None:
        self.backend: str | None = None  # set while it is ready
        self.settled = threading.Event()  # it is ready, or never will be
        self._has_answered = False
        self._lock = threading.Lock()
        # -P keeps the current folder, where the user's code is, off the import path.
        command = [sys.executable, "-P", "-m", "sscs_core.model.worker"]
        self.process = subprocess.Popen(
            [*command, str(bundle.folder), device, str(idle_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        weakref.finalize(self, _end, self.process)
        threading.Thread(target=self._await_ready, args=[bundle.identity], daemon=True).start()

    def _await_ready(self, wanted: str) -> None:
        assert self.process.stdout
        with suppress(*_GONE):
            # Unbuffered, or a read that is still waiting would hold a lock at exit.
            identity, backend = pickle.load(self.process.stdout.raw)  # type: ignore[attr-defined]
            self.backend = backend if identity == wanted else None
        self.settled.set()

    @property
    def is_worth_replacing(self) -> bool:
        """Whether it has gone, and either left for want of work or had shown that it can work."""
        status = self.process.poll()
        return status == 0 or (status is not None and self._has_answered)

    def write(self, requests: Sequence[Request]) -> list[tuple[Sentence, ...]] | None:
        """Return the answers, or None if the worker is not ready or has gone."""
        assert self.process.stdin
        assert self.process.stdout
        with self._lock:
            if self.backend is None:
                return None
            try:
                pickle.dump(list(requests), self.process.stdin)
                self.process.stdin.flush()
                answers = list(pickle.load(self.process.stdout))
            except _GONE:
                self.backend = None
                return None
            self._has_answered = True
            return answers


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:
        pass
