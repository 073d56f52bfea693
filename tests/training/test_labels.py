import json
import random

import numpy as np
import pytest
import tiny
import torch

from sscs_core.model.loss import Loss
from sscs_core.model.torch_backend import tensors
from sscs_core.records import Request, SscsError
from sscs_core.training.augment import varied
from sscs_core.training.batches import Batches, Stream
from sscs_core.training.corpus import from_manifest
from sscs_core.training.labels import read_labels
from sscs_core.training.recipe import Recipe
from sscs_core.training.samples import Corpus, Sample, Verdict, write_corpus
from train.label import answered

CPU = torch.device("cpu")
SOURCE = '''
def close_gate(gate):
    """Close the gate."""
    gate.close()

def open_gate(gate):
    gate.open()

def paint_gate(gate):
    gate.paint()
'''
LABELS = (
    ("Closes the door.", Verdict.CONTRADICTS),
    ("Opens the gate.", Verdict.USEFUL),
    ("Opens the.", Verdict.UNSUPPORTED),
)
LABELLED = Sample(Request(tiny.code("def open_gate(g):\n g.open()\n"), asks=()), (), labels=LABELS)
MANIFEST = """
labels = "labels.jsonl"
[projects.yard]
registry = "pypi"
version = "1"
licence = "MIT"
split = "{}"
languages = ["python"]
"""


def mined(folder, split):
    (folder / "yard").mkdir()
    (folder / "yard" / "gate.py").write_text(SOURCE)
    (folder / "m.toml").write_text(MANIFEST.format(split))
    rows = [
        {"id": "yard/gate.py:6:open_gate", "sentences": dict(LABELS)},
        {"id": "yard/gate.py:9:paint_gate", "sentences": {"Opens the gate.": "contradicts"}},
    ]
    (folder / "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return [sample for sample in from_manifest(folder / "m.toml", folder, (), ()) if sample.labels]


def test_a_function_with_a_true_label_is_mined_with_its_examples(tmp_path):
    [sample] = mined(tmp_path, "train")
    assert (sample.request.code.name, sample.labels) == ("open_gate", LABELS)
    assert [example.summary for example in sample.request.examples] == ["Close the gate."]


@pytest.mark.parametrize("split", ["validation", "test"])
def test_a_held_out_project_gives_no_labels(tmp_path, split):
    assert mined(tmp_path, split) == []


def test_a_bad_row_is_named_by_its_line(tmp_path):
    (tmp_path / "l").write_text('{"id": "a", "sentences": {}}\n{"id": "b", "sentences": {"": ""}}')
    with pytest.raises(SscsError, match="l:2: not a row of labels"):
        read_labels(tmp_path / "l")


def test_labels_join_the_stream_only_as_the_recipe_asks(tmp_path):
    network, vocabulary = tiny.model()
    write_corpus(tmp_path / "c.db", [*tiny.samples(), LABELLED], "toy")
    corpus = Corpus(tmp_path / "c.db")
    batches = (Batches(network.config, vocabulary, Recipe(labelled=n)) for n in (0, 0.5))
    assert [Stream(corpus, corpus.rows(False), b, 1).epoch_size for b in batches] == [40, 60]
    assert [corpus[row].labels for row in corpus.labelled(())] == [LABELS]


def test_a_hidden_name_keeps_the_best_summary_and_drops_the_verdicts():
    sample = varied(LABELLED, Recipe(hidden_names=1), random.Random(0))
    assert (sample.answers, sample.labels) == (("Opens the gate.", "open gate"), ())


def test_verdicts_alone_make_the_true_summary_likelier_than_the_false():
    network, vocabulary = tiny.model()
    recipe = Recipe(hidden_names=0, label_weight=0)
    sample = varied(LABELLED, recipe, random.Random(0))
    [batch] = Batches(network.config, vocabulary, recipe).of([sample], 1)
    loss, optimizer = Loss(network), torch.optim.Adam(network.parameters(), 1e-2)

    def run(wanted):
        return loss(tensors(batch.inputs, CPU), tensors(batch.steps, CPU), *tensors(wanted, CPU))

    def surprises():
        _, by_step = run(batch._replace(weights=np.ones_like(batch.weights)).wanted)
        return np.bincount(batch.sentences[0], by_step[0])[1:]

    assert sample.labels[0] == LABELS[1]
    assert surprises().argmin() != 0
    for _ in range(30):
        optimizer.zero_grad()
        run(batch.wanted)[0].backward()
        optimizer.step()
    true, *false = surprises()
    assert 2 * true < min(false)


def test_a_reviewers_answer_must_judge_every_candidate():
    assert answered("aC bT | Opens it.", ["Shuts.", "Opens."]) == (
        ("Shuts.", "contradicts"),
        ("Opens.", "true"),
        ("Opens it.", "written"),
    )
    for answer in ("aC", "bT aC", "aC bX", "aC bT and"):
        with pytest.raises(SscsError, match="2 verdicts are needed"):
            answered(answer, ["Shuts.", "Opens."])
