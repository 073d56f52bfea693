from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch

from sscs_core.features.config import PRESETS
from sscs_core.features.encoding import collate, encode
from sscs_core.features.targets import Steps, Target, pack
from sscs_core.model.layers import Dropout
from sscs_core.model.loss import Loss
from sscs_core.model.torch_backend import TorchBackend, tensors
from sscs_core.model.tree_encoder import TreeEncoder
from sscs_core.training.batches import Batches
from sscs_core.training.recipe import Recipe

CPU = torch.device("cpu")
SMALL_PAPER = replace(PRESETS["paper"], **tiny.SIZES)


def inputs_of(network, vocabulary, *numbers):
    requests = [tiny.samples()[number].request for number in numbers]
    return collate([encode(r, network.config, vocabulary) for r in requests], network.config)


def test_the_paper_preset_is_table_2():
    paper = PRESETS["paper"]
    assert (paper.width, paper.heads, paper.encoder_layers, paper.decoder_layers) == (512, 8, 3, 6)
    assert (paper.max_nodes, paper.max_summary, paper.dropout, paper.beam) == (300, 100, 0.1, 4)
    names = {name.split(".")[0] for name in tiny.model(SMALL_PAPER)[0].state_dict()}
    assert names.isdisjoint({"copy_gate", "tasks", "marks", "neighbours"})
    assert "code_words" in names


@pytest.mark.parametrize(("view", "mask"), [("structure", 1), ("local", 2)])
def test_a_masked_node_cannot_affect_a_view_that_hides_it(view, mask):
    masks = torch.from_numpy(inputs_of(*tiny.model(), 3).masks)
    encoder = TreeEncoder(replace(tiny.CONFIG, views=(view,), fusion="add"))
    x = torch.randn(1, masks.shape[2], tiny.CONFIG.width)
    other = x.clone()
    other[0, 9] = torch.randn(tiny.CONFIG.width)
    moved = (encoder(x, masks) != encoder(other, masks)).any(2)[0]
    assert moved.tolist() == masks[0, mask, :, 9].tolist()


def test_adaptive_fusion_starts_even_and_then_depends_on_the_input():
    layer = tiny.model()[0].tree.layers[0]
    views, pooling = [torch.rand(2, 5, 32) + i for i in range(3)], torch.full((2, 1, 5), 0.2)
    assert torch.allclose(layer.fuse(views, pooling), sum(views) / 2)
    layer.view_weights.data.fill_(0.1)
    assert not torch.allclose(
        layer.fuse([2 * v for v in views], pooling), 2 * layer.fuse(views, pooling)
    )


def test_a_later_token_cannot_affect_an_earlier_one_nor_one_direction_the_other():
    network, vocabulary = tiny.model()
    backend = TorchBackend(network)
    memory = backend.encode(inputs_of(network, vocabulary, 1))
    first, second = (
        backend.decode(memory, pack([[Target(0, pieces)]], network.config), 1, None)[0].shapes[0]
        for pieces in ([300, 301, 302], [300, 309, 302])
    )
    # Forward is fed START 300 301 302, and backward START 302 301 300.
    assert (first != second).any(1).tolist() == [False, False, True, True] * 2


@pytest.mark.parametrize("config", [tiny.CONFIG, SMALL_PAPER])
def test_cached_decoding_equals_uncached(config):
    network, vocabulary = tiny.model(config)
    backend = TorchBackend(network)
    memory = backend.encode(inputs_of(network, vocabulary, 1))
    steps = pack([[Target(0, [7, 8, 9])]], config)
    whole, cache = backend.decode(memory, steps, 1, None)[0], None
    for t in range(steps.tokens.shape[1]):
        one = Steps(*(part[:, t : t + 1] for part in steps))
        scores, cache = backend.decode(
            memory, one._replace(visible=one.visible[..., : t + 1]), 1, cache
        )
        assert np.allclose(scores.following[0, 0], whole.following[0, t], atol=1e-6)


def test_the_chances_of_all_words_sum_to_one_and_are_what_the_loss_uses():
    network, vocabulary = tiny.model()
    [batch] = Batches(network.config, vocabulary, Recipe()).of(tiny.samples()[:4], 1)
    backend = TorchBackend(network)
    memory = backend.encode(batch.inputs)
    scores, _ = backend.decode(memory, batch.steps, len(vocabulary.prose), None)
    assert np.allclose(scores.chances.sum(2), 1, atol=1e-4)
    rest = tensors(batch.wanted, CPU)
    _, losses = Loss(network)(tensors(batch.inputs, CPU), tensors(batch.steps, CPU), *rest)
    assert np.allclose(losses, -np.log(scores.following) * (batch.weights > 0), atol=1e-4)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        *({"fusion": fusion} for fusion in ("add", "product", "mean", "alternate")),
        {"line_width": 0, "directions": ("backward",)},
        {"views": ("global",), "inner_nodes": False},
    ],
)
@pytest.mark.parametrize("config", [tiny.CONFIG, SMALL_PAPER])
def test_every_weight_of_every_variant_gets_a_gradient(config, changes):
    network, vocabulary = tiny.model(config, **changes)
    [batch] = Batches(network.config, vocabulary, Recipe()).of(tiny.samples()[:4], 1)
    rest = tensors(batch.wanted, CPU)
    Loss(network.train())(tensors(batch.inputs, CPU), tensors(batch.steps, CPU), *rest)[
        0
    ].backward()
    assert [n for n, p in network.named_parameters() if p.grad is None or not p.grad.any()] == []


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.1), torch.ones(331, 303)
    assert float((dropout(ones) == 0).float().mean()) == pytest.approx(0.1, abs=0.005)
    assert float(dropout(ones).mean()) == pytest.approx(1, abs=0.005)
    assert dropout.eval()(ones) is ones
