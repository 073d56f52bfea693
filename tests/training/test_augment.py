import random

import tiny

from sscs_core.records import SUMMARY, Request
from sscs_core.training.augment import varied
from sscs_core.training.batches import Batches, Stream
from sscs_core.training.corpus import from_manifest
from sscs_core.training.recipe import Recipe
from sscs_core.training.samples import Corpus, Sample, write_corpus

SOURCE = """
def add_prices(items, rate):
    total = 0
    for item in items:
        total += item.price * rate + add_prices(item.parts, rate)
    return total
"""
BARE = Sample(Request(tiny.code(SOURCE), asks=()), ())
MANIFEST = """
[projects.shop]
registry = "pypi"
version = "1"
licence = "MIT"
split = "{}"
languages = ["python"]
"""


def test_hidden_names_leave_the_code_and_become_the_answers():
    request, answers, *_ = varied(BARE, Recipe(), random.Random(0))
    shown = {*request.code.labels, *(token for line in request.code.lines for token in line)}
    assert (len(answers), answers[-1]) == (3, "add prices")
    assert shown.isdisjoint({"add_prices", *answers})
    assert request.asks[-1].subject == request.code.name
    assert len({ask.subject for ask in request.asks} & shown) == 3


def test_a_guessed_name_is_learnt_but_not_counted_as_a_summary():
    network, vocabulary = tiny.model()
    recipe = Recipe(hidden_names=1, entries=0)
    sample = varied(tiny.samples()[0], recipe, random.Random(0))
    assert (sample.request.asks[0], sample.answers) == (SUMMARY, ("Opens the door.", "open door"))
    [batch] = Batches(network.config, vocabulary, recipe).of([sample], 1)
    assert 0 < batch.summary_steps.sum() < (batch.weights > 0).sum()


def test_undocumented_code_joins_the_stream_only_as_the_recipe_asks(tmp_path):
    network, vocabulary = tiny.model()
    write_corpus(tmp_path / "c.db", tiny.samples() + [BARE] * 30, "toy")
    corpus = Corpus(tmp_path / "c.db")
    recipes = (Recipe(undocumented=share) for share in (0, 0.5, 9))
    batches = (Batches(network.config, vocabulary, recipe) for recipe in recipes)
    assert [Stream(corpus, corpus.rows(False), b, 1).epoch_size for b in batches] == [40, 60, 70]


def test_only_a_training_project_gives_its_undocumented_code(tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "cart.py").write_text(SOURCE + "def size(self):\n    return self.n\n")
    mined = {}
    for split in ("train", "validation", "test"):
        (tmp_path / "m.toml").write_text(MANIFEST.format(split))
        samples = from_manifest(tmp_path / "m.toml", tmp_path, (), ())
        mined[split] = [sample.request.code.name for sample in samples]
    assert mined == {"train": ["add_prices"], "validation": [], "test": []}
