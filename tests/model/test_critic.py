from dataclasses import replace

import pytest
import tiny
import torch

from sscs_core.features.encoding import collate, encode
from sscs_core.features.targets import Target
from sscs_core.inference.bundle import Bundle
from sscs_core.inference.onnx_backend import OnnxBackend
from sscs_core.inference.ranking import rescore
from sscs_core.model.loss import Loss
from sscs_core.model.torch_backend import TorchBackend, tensors
from sscs_core.model.weights import load_network
from sscs_core.records import Request
from sscs_core.training.batches import Batches
from sscs_core.training.export import export
from sscs_core.training.recipe import Recipe
from sscs_core.training.samples import Sample, Verdict
from sscs_core.training.storage import save_bundle

CPU = torch.device("cpu")
REQUEST = Request(tiny.code("def open_gate(gate):\n gate.open()\n"))
LABELS = (("Opens the gate.", Verdict.USEFUL), ("Paints the door.", Verdict.UNSUPPORTED))


def scored(backend, bundle):
    config, vocabulary = bundle.config, bundle.vocabulary
    memory = backend.encode(collate([encode(REQUEST, config, vocabulary)], config))
    targets = [Target(0, [p for p, _, _ in vocabulary.prose.encode(text)]) for text, _ in LABELS]
    return rescore(backend, memory, [targets], config)[0]


@pytest.fixture
def with_critic(toy_bundle):
    bundle = Bundle.open(toy_bundle)
    return replace(bundle, config=replace(bundle.config, critic=True))


def test_a_trained_model_can_be_given_a_critic_which_changes_nothing_yet(toy_bundle, with_critic):
    before, after = (
        scored(TorchBackend(load_network(bundle)), bundle)
        for bundle in (Bundle.open(toy_bundle), with_critic)
    )
    assert [(one.score, one.doubt) for one in after] == [(one.score, 0) for one in before]


def test_the_critic_learns_to_doubt_the_false_summary_in_both_back_ends(with_critic, tmp_path):
    torch.manual_seed(0)
    network, vocabulary = load_network(with_critic), with_critic.vocabulary
    sample = Sample(REQUEST, (LABELS[0][0],), labels=LABELS)
    [batch] = Batches(network.config, vocabulary, Recipe()).of([sample], 1)
    optimizer = torch.optim.Adam(network.critic.parameters(), 3e-2)
    for _ in range(200):
        optimizer.zero_grad()
        arrays = tensors(batch.inputs, CPU), tensors(batch.steps, CPU), *tensors(batch.wanted, CPU)
        Loss(network)(*arrays)[0].backward()
        optimizer.step()
    true, false = (one.doubt for one in scored(TorchBackend(network), with_critic))
    assert true + 1 < false

    graphs = export(network, vocabulary, quantize=False)
    bundle = save_bundle(replace(with_critic, folder=tmp_path), vocabulary, graphs)
    served = [one.doubt for one in scored(OnnxBackend(bundle), bundle)]
    assert served == pytest.approx([true, false], abs=1e-3)
