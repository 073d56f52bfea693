"""The one queue in front of the model.

The queue and the cache are touched only on the event loop; the model runs on one thread.
"""

import asyncio
import hashlib
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol

from sscs_core.records import Request, Sentence

Answer = tuple[Sentence, ...]


class Writer(Protocol):
    """What the queue needs of a model."""

    @property
    def identity(self) -> str:
        """A name that changes whenever the answers may."""

    @property
    def backend(self) -> str:
        """Where the model runs."""

    def write(
        self, requests: Sequence[Request], between_steps: Callable[[], None] | None = None
    ) -> list[Answer]:
        """Answer each request; `between_steps` may raise to abandon the work."""


class Priority(IntEnum):
    """Who waits for an answer, the most urgent first."""

    CURSOR = 0  # a hover, a completion, one docstring
    FILE = 1  # a whole file's docstrings, or its lenses
    BACKGROUND = 2  # nobody yet


# An interrupted batch starts again, so the work most often interrupted goes in small ones.
BATCH_SIZES = {Priority.CURSOR: 32, Priority.FILE: 16, Priority.BACKGROUND: 4}


class _Interrupted(Exception):
    """The running batch is no longer the best use of the model."""


@dataclass(eq=False)
class _Job:
    key: bytes
    writer: Writer
    request: Request
    waiters: dict[asyncio.Future[Answer], Priority] = field(default_factory=dict)

    @property
    def priority(self) -> Priority:
        return min(self.waiters.values())


class Batcher:
    """Merges equal requests, drops cancelled ones, batches by length and caches the answers."""

    def __init__(self, cache_size: int = 10_000) -> None:
        self.batches = 0
        self.written = 0
        self._cache_size = cache_size
        self._cache: OrderedDict[bytes, Answer] = OrderedDict()
        self._jobs: dict[bytes, _Job] = {}  # queued or running, oldest first
        self._running: list[_Job] = []
        self._give_way = False
        self._drainer: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "sscs-model")

    async def write(self, writer: Writer, request: Request, priority: Priority) -> Answer:
        """Return the model's answer. Cancel the call to withdraw the request."""
        key = _key(writer, request)
        if key in self._cache:
            self._cache.move_to_end(key)
            return self._cache[key]
        job = self._jobs.setdefault(key, _Job(key, writer, request))
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        job.waiters[answer] = priority
        if job in self._running:
            self._give_way = self._is_outranked()
        elif self._running and priority < min(each.priority for each in self._running):
            self._give_way = True
        if self._drainer is None:
            self._drainer = asyncio.create_task(self._drain())
        try:
            return await answer
        finally:
            self._leave(job, answer)

    def _leave(self, job: _Job, answer: asyncio.Future[Answer]) -> None:
        del job.waiters[answer]
        if job.waiters or self._jobs.get(job.key) is not job:
            return
        del self._jobs[job.key]
        if job in self._running:
            self._running.remove(job)
            self._give_way = not self._running or self._is_outranked()

    def _is_outranked(self) -> bool:
        best = min(job.priority for job in self._running)
        return any(job.priority < best for job in self._jobs.values())

    async def _drain(self) -> None:
        while self._jobs:
            await self._run(self._next_batch())
        self._drainer = None

    def _next_batch(self) -> list[_Job]:
        """Take the oldest of the most urgent jobs, with its peers nearest to it in length."""
        first = min(self._jobs.values(), key=lambda job: job.priority)
        length, priority = len(first.request.code.labels), first.priority
        peers = [
            job
            for job in self._jobs.values()
            if job.priority == priority and job.writer is first.writer
        ]
        peers.sort(key=lambda job: abs(len(job.request.code.labels) - length))
        return peers[: BATCH_SIZES[priority]]

    async def _run(self, batch: list[_Job]) -> None:
        self._running, self._give_way = batch.copy(), False
        try:
            answers = await asyncio.get_running_loop().run_in_executor(
                self._thread, batch[0].writer.write, [job.request for job in batch], self._check
            )
        except _Interrupted:
            pass
        except Exception as error:
            for job in batch:
                for waiter in self._release(job):
                    waiter.set_exception(error)
        else:
            self.batches += 1
            self.written += len(batch)
            for job, answer in zip(batch, answers, strict=True):
                self._remember(job.key, answer)
                for waiter in self._release(job):
                    waiter.set_result(answer)
        self._running = []

    def _check(self) -> None:
        if self._give_way:
            raise _Interrupted

    def _release(self, job: _Job) -> list[asyncio.Future[Answer]]:
        # A withdrawn request may have been asked again meanwhile, as a new job.
        current = self._jobs.pop(job.key, job)
        return [waiter for waiter in current.waiters if not waiter.done()]

    def _remember(self, key: bytes, answer: Answer) -> None:
        self._cache[key] = answer
        if len(self._cache) > self._cache_size:
            self._cache.popitem(last=False)


def _key(writer: Writer, request: Request) -> bytes:
    """Digest the model's whole input: a request is hundreds of times its answer's size."""
    examples = [(*example[:-1], sorted(example.words)) for example in request.examples]
    text = repr((writer.identity, request._replace(examples=()), examples))
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
