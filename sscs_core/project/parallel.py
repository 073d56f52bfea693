"""Work on many files with a process per core."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from sscs_core.records import SscsError

T = TypeVar("T")
R = TypeVar("R")

_FILES_PER_WORKER = 12  # fewer do not pay for starting one


def cores() -> int:
    """Count the cores that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows cannot wait for more


def map_files(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Yield the result for each item, in order. The function and its values must pickle."""
    workers = min(cores(), len(items) // _FILES_PER_WORKER)
    if workers < 2:
        yield from map(work, items)
        return

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    # A spawned Python would import from the current folder, where the user's code is.
    os.environ["PYTHONSAFEPATH"] = "1"
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(workers, get_context("fork" if may_fork else "spawn"), _start_worker)
    try:
        yield from pool.map(work, items, chunksize=min(len(items) // (workers * 8) + 1, 32))
    except BrokenProcessPool as error:
        raise SscsError("a worker process died; the machine may be out of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()
