from dataclasses import replace

import numpy as np
import pytest
import tiny

from sscs_core.features import encoding
from sscs_core.features.words import join, split, stem, subtokens
from sscs_core.records import Ask, Example, Request, Task

VOCABULARY = tiny.model()[1]
CODE = tiny.code("def open_door(door, count):\n    return door.open(count)\n")


@pytest.mark.parametrize(
    "text", ["Parses HTTPResponse URLs, e.g. max_size-1.", "Calls __init__ if x >= 0 (größe_2)."]
)
def test_case_and_spacing_survive_the_vocabulary(text):
    assert join(split(text)) == text
    pieces, shapes, _ = zip(*VOCABULARY.prose.encode(text), strict=True)
    assert VOCABULARY.prose.decode(pieces, shapes) == text


def test_identifiers_split_into_subtokens():
    assert subtokens("getHTTPResponse_v2") == ("get", "http", "response", "v", "2")


@pytest.mark.parametrize(
    "forms", ["close closes closing closed", "entry entries", "stop stopped", "pass passes"]
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1


def test_the_three_masks():
    short, long = (encoding.encode(s.request, tiny.CONFIG, VOCABULARY) for s in tiny.samples()[2:4])
    size = len(short.nodes)
    everywhere, structure, local = encoding.collate([short, long], tiny.CONFIG).masks[0]
    assert everywhere[:, :size].all()
    assert not any(mask[:size, size:].any() for mask in (everywhere, structure, local))
    assert (structure == structure.T).all()
    assert structure.diagonal().all()
    assert 0 < structure[:size, :size].mean() < 0.5
    assert np.flatnonzero(local[6]).tolist() == list(range(2, 11))


def test_a_subject_points_at_its_nodes():
    asks = (Ask(Task.PARAM, "count"), Ask(Task.RAISE, "Absent"))
    features = encoding.encode(Request(CODE, (), asks), tiny.CONFIG, VOCABULARY)
    pieces = features.nodes[features.subjects[0], encoding.TOKEN].tolist()
    assert pieces == VOCABULARY.code.of_word("count") * 2
    assert not features.subjects[1].any()


def test_a_word_that_only_the_example_has_is_marked_apart():
    example = Example("open_gate", "", "Opens gate door", frozenset({"open", "gate"}))
    nodes = encoding.encode(Request(CODE, (example,)), tiny.CONFIG, VOCABULARY).nodes
    marks = {VOCABULARY.code.texts[token]: mark for token, *_, mark, _ in nodes.tolist()}
    assert [marks[word] & 3 for word in ("▁opens", "▁gate", "▁door")] == [3, 2, 1]


def test_a_config_without_examples_ignores_them():
    config, request = replace(tiny.CONFIG, examples=0), tiny.samples()[1].request
    shown, bare = (
        encoding.encode(r, config, VOCABULARY).nodes
        for r in (request, request._replace(examples=()))
    )
    assert request.examples
    assert np.array_equal(shown, bare)
