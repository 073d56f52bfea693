"""The worker runs on the CPU device everywhere, and on CUDA too where there is one."""

import pytest
import tiny
import torch

from sscs_core.inference.bundle import Bundle
from sscs_core.inference.writer import Writer
from sscs_core.model.torch_backend import TorchBackend
from sscs_core.model.weights import load_network
from sscs_core.model.worker import write_within_memory
from sscs_core.service import dispatcher
from sscs_core.service.dispatcher import Dispatcher

REQUESTS = [sample.request for sample in tiny.samples()[:20]]
NO_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=NO_CUDA)])
def device(request, monkeypatch):
    monkeypatch.setattr(dispatcher, "GPU", request.param)
    monkeypatch.setattr(dispatcher, "may_have_cuda", lambda: True)
    return request.param


def texts(answers):
    return [[sentence.text for sentence in sentences] for sentences in answers]


def test_the_worker_agrees_with_onnx_runtime_and_its_death_loses_nothing(toy_bundle, device):
    model = Dispatcher(Bundle.open(toy_bundle), "cuda", 2)
    on_cpu = Dispatcher(Bundle.open(toy_bundle), "cpu", 1).write(REQUESTS)
    assert model.worker.settled.wait(120)
    assert model.backend == f"torch ({device})"
    assert texts(model.worker.write(REQUESTS)) == texts(on_cpu)
    first = model.worker
    first.process.kill()
    assert model.write(REQUESTS) == on_cpu
    first.process.wait()
    model.write(REQUESTS[:1])
    assert model.worker is not first


def test_auto_starts_the_worker_for_a_queue_and_it_leaves_when_idle(
    toy_bundle, device, monkeypatch
):
    monkeypatch.setattr(dispatcher, "IDLE_SECONDS", 0.2)
    model = Dispatcher(Bundle.open(toy_bundle), "auto", 1)
    model.write(REQUESTS[:1])
    assert model.worker is None
    assert len(model.write(REQUESTS)) == len(REQUESTS)
    first = model.worker
    assert first.process.wait(120) == 0
    model.write(REQUESTS)
    assert model.worker is not first


def test_a_worker_that_cannot_start_is_not_tried_again(toy_bundle, monkeypatch):
    monkeypatch.setattr(dispatcher, "GPU", "no such device")
    monkeypatch.setattr(dispatcher, "may_have_cuda", lambda: True)
    model = Dispatcher(Bundle.open(toy_bundle), "auto", 1)
    answers, failed = model.write(REQUESTS), model.worker
    assert failed.process.wait(120) != 0
    assert model.write(REQUESTS) == answers
    assert model.worker is failed


def test_out_of_memory_halves_the_batch(toy_bundle):
    class Cramped(TorchBackend):
        def encode(self, inputs):
            if len(inputs.nodes) > 6:
                raise torch.OutOfMemoryError
            return super().encode(inputs)

    bundle = Bundle.open(toy_bundle)
    backend = Cramped(load_network(bundle), 256)
    writer = Writer(backend, bundle.config, bundle.vocabulary)
    assert len(write_within_memory(writer, backend, REQUESTS)) == len(REQUESTS)
    assert backend.capacity == 5
