"""The GPU worker, timed from the process that feeds it: pipe, search and guard included."""

import time
from collections.abc import AsyncIterator, Sequence
from itertools import islice
from statistics import median

from benchmarks.speed.bench import Bench
from benchmarks.speed.rows import Row, at_most
from sscs_core.inference.bundle import SHIPPED, Bundle
from sscs_core.project import files
from sscs_core.project.settings import Settings
from sscs_core.records import Kind, Request, SscsError
from sscs_core.service.author import Author
from sscs_core.service.gpu import Worker

_BATCH = 1024
_LEAST_RATE = 2000


async def gpu(bench: Bench) -> AsyncIterator[Row]:
    """Send a project's functions with their examples, in batches and then one at a time."""
    size, root = bench.count(_BATCH), bench.project("sphinx")
    worker = Worker(Bundle.open(SHIPPED), bench.device, 0)
    author = Author(Settings(root))
    paths = list(files.walk([root], author.settings))
    author.index_project(paths)
    functions = (
        definition
        for path in paths
        for definition in files.read(path).definitions()
        if definition.kind is not Kind.CLASS and not definition.is_broken
    )
    requests = [author.prepare(each).request for each in islice(functions, 4 * size)]
    worker.settled.wait()

    def write(batch: Sequence[Request]) -> float:
        start = time.perf_counter()
        if worker.write(batch) is None:
            raise SscsError(f"the worker does not run on {bench.device}")
        return time.perf_counter() - start

    warm_up, rest = requests[:size], requests[size:]
    write(warm_up)
    rate = len(rest) / sum(write(rest[at : at + size]) for at in range(0, len(rest), size))
    what, target = f"The worker on {bench.device}", f"at least {_LEAST_RATE:,} a second"
    figure = f"{rate:,.0f} a second"
    yield Row(f"{what}, batches of {size:,}", figure, target=target, met=rate >= _LEAST_RATE)
    one = median(write([request]) for request in rest[:: len(rest) // bench.count(100)])
    yield at_most(f"{what}, one function", one * 1000, 15, "ms")
