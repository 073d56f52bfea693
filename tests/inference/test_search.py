import math
from dataclasses import replace

import numpy as np
import pytest
import tiny

from sscs_core.features.encoding import collate, encode
from sscs_core.features.targets import Target, ordered, pack
from sscs_core.features.vocabulary import BACKWARD, END
from sscs_core.inference.bundle import Bundle
from sscs_core.inference.onnx_backend import OnnxBackend
from sscs_core.inference.ranking import rescore
from sscs_core.inference.search import search
from sscs_core.inference.writer import Writer
from sscs_core.model.torch_backend import TorchBackend
from sscs_core.model.weights import load_network
from sscs_core.training.export import export
from sscs_core.training.storage import save_bundle

REQUESTS = [sample.request for sample in tiny.samples()[::3]]


@pytest.fixture(scope="module")
def trained(toy_bundle):
    bundle = Bundle.open(toy_bundle)
    return load_network(bundle), bundle


def writer(backend, bundle):
    return Writer(backend, bundle.config, bundle.vocabulary)


def memory_of(backend, bundle, request):
    return backend.encode(
        collate([encode(request, bundle.config, bundle.vocabulary)], bundle.config)
    )


def agree(first, second):
    return first == [
        tuple(s._replace(confidence=pytest.approx(s.confidence, abs=0.01)) for s in own)
        for own in second
    ]


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_beam_1_equals_greedy(trained, direction):
    network, bundle = trained
    backend, config = TorchBackend(network), replace(bundle.config, beam=1, directions=(direction,))
    for request in REQUESTS[:5]:
        memory, said = memory_of(backend, bundle, request), []
        while len(said) < config.max_summary:
            steps = pack([[Target(0, ordered(said, direction))]], config)
            [token] = backend.decode(memory, steps, 1, None)[0].tokens[0, -1]
            if token == END:
                break
            said.append(int(token))
        found = search(backend, memory, [[0]], config, lambda: None)
        assert found == [[Target(0, tuple(ordered(said, direction)))]]


def test_a_handicap_steers_the_search_round_a_piece(trained):
    network, bundle = trained
    backend, handicaps = TorchBackend(network), np.zeros((1, len(bundle.vocabulary.prose)))
    arguments = backend, memory_of(backend, bundle, REQUESTS[0]), [[0]], bundle.config, lambda: None
    piece = search(*arguments)[0][0].pieces[0]
    handicaps[0, piece] = 50
    assert piece not in search(*arguments, handicaps)[0][0].pieces


def test_candidates_are_distinct_and_ranked_in_both_directions(trained):
    network, bundle = trained
    backend = TorchBackend(network)
    memory = memory_of(backend, bundle, REQUESTS[0])
    [found] = search(backend, memory, [[0, 1]], bundle.config, lambda: None)
    assert len(set(found)) == len(found) > 2
    assert {target.ask for target in found} == {0, 1}
    assert all(min(target.pieces) > BACKWARD for target in found)
    both, *each = (
        rescore(backend, memory, [found], replace(bundle.config, directions=ways))[0]
        for ways in (("forward", "backward"), ("forward",), ("backward",))
    )
    for joint, forward, backward in zip(both, *each, strict=True):
        assert math.isclose(joint.score, (forward.score + backward.score) / 2, abs_tol=1e-3)


def test_candidates_that_share_steps_score_as_each_does_alone(trained):
    network, bundle = trained
    backend, config = TorchBackend(network), bundle.config
    memory = memory_of(backend, bundle, REQUESTS[0])
    sentences = [(7, 8, 9), (7, 8), (9,), (7, 8, 10, 9), (8, 8, 9), (7, 7, 7)]
    targets = [Target(ask, pieces) for pieces in sentences for ask in (1, 0)]
    for target, scored in zip(targets, rescore(backend, memory, [targets], config)[0], strict=True):
        alone, _ = backend.decode(memory, pack([[target]], config), 0, None)
        forward, backward = np.split(alone.following[0], 2)
        assert scored.score == pytest.approx(np.log(alone.following).mean(), abs=1e-3)
        assert np.allclose(scored.chances, np.maximum(forward[:-1], backward[-2::-1]), atol=1e-4)
        forward, backward = np.split(alone.shapes[0], 2)
        assert scored.shapes == (forward[1:] + backward[:0:-1]).argmax(1).tolist()


def test_a_summary_does_not_depend_on_what_shares_its_batch(trained):
    network, bundle = trained
    mixed = [r._replace(asks=r.asks[: 1 + i % 2]) for i, r in enumerate(REQUESTS)]
    batched, single = (writer(TorchBackend(network, n), bundle).write(mixed) for n in (16, 1))
    assert agree(batched, single)


def test_in_int8_a_summary_depends_on_neither_its_batch_nor_its_other_asks(trained):
    served = writer(OnnxBackend(trained[1]), trained[1])
    together = [sentences[0] for sentences in served.write(REQUESTS)]
    assert together == [served.write([r._replace(asks=r.asks[:1])])[0][0] for r in REQUESTS]
    assert {sentence.source for sentence in together} == {"model"}


def test_the_back_ends_agree_in_float(trained, tmp_path):
    network, bundle = trained
    graphs = export(network, bundle.vocabulary, quantize=False)
    in_float = save_bundle(replace(bundle, folder=tmp_path), bundle.vocabulary, graphs)
    backends = OnnxBackend(in_float), TorchBackend(network)
    assert agree(*(writer(backend, bundle).write(REQUESTS) for backend in backends))
    steps = pack([[Target(1, [300, 301])]], bundle.config)
    first, second = (
        b.decode(memory_of(b, bundle, REQUESTS[1]), steps, 3, None)[0] for b in backends
    )
    assert np.allclose(first.chances, second.chances, atol=1e-5)


def test_work_can_be_abandoned_between_steps(trained):
    calls = []

    def give_way():
        calls.append(None)
        if len(calls) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        writer(TorchBackend(trained[0]), trained[1]).write(REQUESTS, give_way)
    assert len(calls) == 3
