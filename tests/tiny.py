"""Small models and small projects for the tests."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import torch

from sscs_core.features.config import Config
from sscs_core.features.graph import code_of
from sscs_core.languages.registry import parse
from sscs_core.model.network import Network
from sscs_core.records import Ask, Example, Request, Task
from sscs_core.training.lexicon import learn_vocabulary
from sscs_core.training.samples import Sample

SIZES = {
    "width": 32,
    "heads": 2,
    "hidden": 64,
    "encoder_layers": 1,
    "decoder_layers": 2,
    "line_width": 16,
    "max_summary": 10,
    "vocabulary": 420,
}
CONFIG = Config(**SIZES)
VERBS = {"open": "Opens", "close": "Closes", "paint": "Paints", "count": "Counts"}
NOUNS = ["door", "gate", "lamp", "boat", "shelf", "wheel", "kettle", "fence", "drum", "tent"]


def definition(text, name="sample.py"):
    return parse(Path(name), text.encode()).definitions()[0]


def code(text, name="sample.py"):
    return code_of(definition(text, name))


def samples():
    """Return functions of several lengths, with and without an example."""
    found = []
    for i, (verb, noun) in enumerate(product(VERBS, NOUNS)):
        body = "    count = count + 1\n" * (i % 4)
        source = f"def {verb}_{noun}({noun}, count):\n{body}    return {noun}.{verb}(count)\n"
        examples = (
            Example(f"{verb}_box", "", f"{VERBS[verb]} the box.", frozenset({verb, "box"})),
        )
        asks = (Ask(Task.SUMMARY), Ask(Task.PARAM, noun))
        answers = (f"{VERBS[verb]} the {noun}.", f"The {noun} to {verb}.")
        found.append(Sample(Request(code(source), examples[: i % 2], asks), answers, "toy"))
    return found


def model(config=CONFIG, **changes):
    """Return a network with random weights, and its vocabulary."""
    config = replace(config, **changes)
    vocabulary = learn_vocabulary(samples(), config)
    torch.manual_seed(0)
    return Network(config, vocabulary).eval(), vocabulary


def write_java_project(folder):
    for noun in NOUNS:
        methods = "".join(
            f"  /**\n   * {said} the {noun} in the yard.\n"
            "   * @param turns the turns to make\n   */\n"
            f"  void {verb}{noun.title()}(int turns) {{ {noun}.{verb}(turns); }}\n"
            for verb, said in VERBS.items()
        )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{noun.title()}.java").write_text(f"class {noun.title()} {{\n{methods}}}\n")
    return folder


def write_recipe(path, model=None, **training):
    tables = {"model": SIZES | (model or {}), "training": training}
    path.write_text(
        "".join(
            f"[{name}]\n" + "".join(f"{key} = {value!r}\n" for key, value in table.items())
            for name, table in tables.items()
        )
    )
    return str(path)
