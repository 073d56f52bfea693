"""Sends each batch to the GPU worker when it is ready, and otherwise to the CPU."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

from sscs_core.inference.bundle import Bundle
from sscs_core.inference.loading import open_writer
from sscs_core.records import Request, Sentence, SscsError
from sscs_core.service.gpu import Worker, may_have_cuda

GPU = "cuda"
IDLE_SECONDS = 120.0
_QUEUED = 16  # a batch this large means that work is piling up


class Dispatcher:
    """A loaded model. The CPU takes `lanes` requests at once."""

    def __init__(self, bundle: Bundle, device: str, lanes: int) -> None:
        self.identity = bundle.identity
        self.worker: Worker | None = None
        self._bundle, self._device, self._lanes = bundle, device, lanes
        self._cpu = open_writer(bundle)
        if device == "cuda" and not find_spec("torch"):
            raise SscsError('device = "cuda" needs torch, which the train extra installs')
        self._start_worker(0)

    def _start_worker(self, queued: int) -> None:
        if self.worker and not self.worker.is_worth_replacing:
            return
        if self._device == "cuda":
            self.worker = Worker(self._bundle, GPU, 0)
        elif self._device == "auto" and queued >= _QUEUED and may_have_cuda():
            self.worker = Worker(self._bundle, GPU, IDLE_SECONDS)

    @property
    def backend(self) -> str:
        """Where the next batch would run."""
        if self.worker and self.worker.backend and self.worker.process.poll() is None:
            return self.worker.backend
        return self._cpu.backend

    def write(
        self, requests: Sequence[Request], between_steps: Callable[[], None] | None = None
    ) -> list[tuple[Sentence, ...]]:
        """Answer every request, whatever becomes of the worker."""
        return list(self.stream(requests, between_steps))

    def stream(
        self, requests: Sequence[Request], between_steps: Callable[[], None] | None = None
    ) -> Iterator[tuple[Sentence, ...]]:
        """Yield the answers in order, as they come."""
        self._start_worker(len(requests))
        if self.worker and (answers := self.worker.write(requests)) is not None:
            yield from answers
        elif self._lanes == 1 or len(requests) < 2:
            yield from self._cpu.write(requests, between_steps)
        else:
            # ONNX Runtime lets go of the interpreter's lock, so the lanes share one loaded model.
            pool = ThreadPoolExecutor(self._lanes)
            try:
                yield from pool.map(lambda one: self._cpu.write([one], between_steps)[0], requests)
            finally:
                pool.shutdown(cancel_futures=True)
