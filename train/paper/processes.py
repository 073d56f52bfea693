"""Runs the product's own commands, several at once, each on its share of the cores."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from sscs_core.project.parallel import cores
from sscs_core.records import SscsError

T = TypeVar("T")

TRAIN = ("-m", "sscs_core.cli.train")
EVAL = ("-c", "from sscs_core.cli.main import main; main()", "eval")


class Processes:
    """Starts commands, and ends those that still run when the work is given up."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._threads = max(cores() // jobs, 1)
        self._started: list[subprocess.Popen[str]] = []
        self._lock = threading.Lock()
        self._stopped = False

    def call(self, arguments: Sequence[str | Path], log: Path) -> str:
        """Run Python with some arguments; return its output, and add its errors to a log."""
        environment = os.environ | {"OMP_NUM_THREADS": str(self._threads)}
        with self._lock, log.open("a") as errors:
            if self._stopped:
                raise SscsError("stopped")
            process = subprocess.Popen(
                [sys.executable, *arguments],
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                encoding="utf-8",
            )
            self._started.append(process)
        output, _ = process.communicate()
        if process.returncode:
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise SscsError(f"{log}: status {process.returncode}: {last.removeprefix('error: ')}")
        return output

    def each(self, work: Callable[[T], None], items: Sequence[T]) -> None:
        """Do some work for every item. The first failure, or Ctrl-C, stops all of it."""
        lanes: SimpleQueue[int] = SimpleQueue()
        for lane in range(self._jobs):
            lanes.put(lane)
        pool = ThreadPoolExecutor(self._jobs, initializer=lambda: self._pin(lanes.get()))
        try:
            for done in as_completed([pool.submit(work, item) for item in items]):
                done.result()
        except BaseException:
            with self._lock:
                self._stopped = True
                for process in self._started:
                    process.terminate()  # a training run answers with a checkpoint
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def _pin(self, lane: int) -> None:
        # This binds the calling thread, and so the processes that it starts.
        if sys.platform == "linux":
            allowed = sorted(os.sched_getaffinity(0))
            first = lane * self._threads % len(allowed)
            os.sched_setaffinity(0, allowed[first : first + self._threads])
