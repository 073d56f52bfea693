"""The GPU worker: `python -m sscs_core.model.worker BUNDLE DEVICE IDLE_SECONDS`.

It answers pickled lists of requests on its standard streams, for the process that started it.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

import torch

from sscs_core.inference.bundle import Bundle
from sscs_core.inference.writer import Writer
from sscs_core.model.torch_backend import TorchBackend
from sscs_core.model.weights import load_network
from sscs_core.records import Request, Sentence

_CAPACITY = 256


def write_within_memory(
    writer: Writer, backend: TorchBackend, requests: Sequence[Request]
) -> list[tuple[Sentence, ...]]:
    """Answer requests, halving the batch for good each time the device runs out of memory."""
    while True:
        try:
            return writer.write(requests)
        except torch.OutOfMemoryError:
            backend.capacity = min(backend.capacity, len(requests)) // 2
            if not backend.capacity:
                raise


def serve(bundle: Bundle, device: torch.device, idle_seconds: float) -> None:
    """Say which back end is ready, then answer until the input closes or falls idle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not land in a reply
    dtype = torch.float16 if device.type == "cuda" else torch.float32
    backend = TorchBackend(load_network(bundle).to(device, dtype), _CAPACITY)
    writer = Writer(backend, bundle.config, bundle.vocabulary)
    reply: object = (bundle.identity, backend.name)
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        idle = threading.Timer(idle_seconds, os._exit, [0])
        if idle_seconds:
            idle.start()
        try:
            requests = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        finally:
            idle.cancel()
        reply = write_within_memory(writer, backend, requests)


if __name__ == "__main__":
    try:
        serve(Bundle.open(Path(sys.argv[1])), torch.device(sys.argv[2]), float(sys.argv[3]))
    except Exception as error:
        cause = str(error).partition("\n")[0]
        sys.exit(f"The GPU worker stopped, and the CPU takes over: {cause}")
