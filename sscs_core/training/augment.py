"""Varies a sample, so that the model reads the code and does not just trust a name or example."""

import random
import re

from sscs_core.features.words import FUNCTION_WORDS, Word, join, split, stem, subtokens
from sscs_core.records import SUMMARY, Ask, Code, Example, Kind, Task
from sscs_core.training.recipe import Recipe
from sscs_core.training.samples import Sample, Verdict

_BLAND_NAMES = [
    "f",
    "fn",
    "func",
    "run",
    "go",
    "do_it",
    "doWork",
    "helper",
    "process",
    "handle",
    "compute",
    "calc",
    "apply",
    "impl",
    "op",
]
_BLAND_VARIABLES = [*"abcdmnpqstuvwxyz", "arg", "obj", "tmp", "val", "xs"]
_HIDDEN_VARIABLES = 2
_JUDGED = 4
_OPPOSITES = re.findall(
    r"(\w+)/(\w+)",
    """min/max minimum/maximum smallest/largest lowest/highest lower/upper first/last next/previous
    open/close opens/closes encode/decode encodes/decodes encrypt/decrypt encrypts/decrypts
    read/write reads/writes reader/writer add/remove adds/removes push/pop pushes/pops start/stop
    starts/stops begin/end enable/disable enables/disables enabled/disabled lock/unlock
    locks/unlocks acquire/release acquires/releases load/save loads/saves left/right top/bottom
    before/after prefix/suffix input/output source/target row/column rows/columns width/height
    key/value keys/values show/hide shows/hides connect/disconnect connects/disconnects
    increment/decrement increments/decrements serialize/deserialize serializes/deserializes
    register/unregister registers/unregisters request/response send/receive sends/receives
    parent/child ascending/descending horizontal/vertical import/export imports/exports
    create/delete creates/deletes attach/detach attaches/detaches pack/unpack packs/unpacks
    compress/decompress compresses/decompresses head/tail leading/trailing local/remote
    client/server positive/negative greater/less all/any floor/ceiling int/float x/y""",
)
_OPPOSITE = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}


def varied(sample: Sample, recipe: Recipe, chance: random.Random) -> Sample:
    """Choose the examples and asks that one visit of a sample shows."""
    if sample.labels:
        sample = _lesson(sample, chance)
    code, examples, asks, *_ = sample.request
    if not asks:
        return _riddle(sample, chance)
    answers = dict(zip(asks, sample.answers, strict=True))
    summary = answers.get(SUMMARY, "")
    if chance.random() >= recipe.exact_examples:  # they teach nothing but to copy whole
        examples = tuple(example for example in examples if example.summary != summary)
    if chance.random() >= recipe.with_examples:
        examples = ()
    elif chance.random() < 0.25:  # as in a project with few docs
        examples = tuple(example for example in examples if chance.random() < 0.5)
    elif summary and chance.random() < recipe.near_misses:
        examples = (*_twin(code, summary, examples, chance), *examples)
    entries = [ask for ask in asks if ask != SUMMARY]
    asks = (*[SUMMARY] * bool(summary), *chance.sample(entries, min(len(entries), recipe.entries)))
    request = sample.request._replace(examples=examples, asks=asks)
    sample = sample._replace(request=request, answers=tuple(answers[ask] for ask in asks))
    if code.kind in (Kind.FUNCTION, Kind.METHOD) and chance.random() < recipe.hidden_names:
        # The verdicts were given with the name in view.
        return _hidden(sample._replace(labels=()), code.name, _BLAND_NAMES, chance)
    return sample


def _lesson(sample: Sample, chance: random.Random) -> Sample:
    """Make one of the best labelled summaries the answer and first label, before some others."""
    labels = chance.sample(sample.labels, len(sample.labels))
    answer, _ = best = min(labels, key=lambda label: [*Verdict].index(label[1]))
    labels.remove(best)
    return sample._replace(
        request=sample.request._replace(asks=(SUMMARY,)),
        answers=(answer,),
        labels=(best, *labels[:_JUDGED]),
    )


def _riddle(sample: Sample, chance: random.Random) -> Sample:
    """Hide an undocumented function's name and some variables, so that it teaches too."""
    code = sample.request.code
    used = {code.labels[use] for use, own in code.flows if code.labels[use] == code.labels[own]}
    variables = sorted(name for name in used - {"self", code.name} if len(name) > 3)
    for variable in chance.sample(variables, min(len(variables), _HIDDEN_VARIABLES)):
        sample = _hidden(sample, variable, _BLAND_VARIABLES, chance)
    return _hidden(sample, code.name, _BLAND_NAMES, chance)


def _twin(
    code: Code, summary: str, examples: tuple[Example, ...], chance: random.Random
) -> list[Example]:
    """Make up the documented opposite of a definition, or a sibling that differs in one word."""
    name, told = subtokens(code.name), subtokens(summary)
    swaps = {word: _OPPOSITE[word] for word in (*name, *told) if word in _OPPOSITE}
    if not (swaps.keys() & name and swaps.keys() & told):
        shared = [word for word in name if word in told and stem(word) not in FUNCTION_WORDS]
        others = [word for e in examples for word in subtokens(e.name) if word not in name]
        if not (shared and others):
            return []
        swaps = {chance.choice(shared): chance.choice(others)}
    words = {word for line in code.lines for token in line for word in subtokens(token)}

    def swapped(text: str) -> str:
        return join(Word(swaps.get(word, word), shape) for word, shape in split(text))

    changed = frozenset(swaps.get(word, word) for word in words).union(subtokens(code.owner))
    return [Example(swapped(code.name), code.owner, swapped(summary), changed)]


def _hidden(sample: Sample, name: str, bland: list[str], chance: random.Random) -> Sample:
    """Swap a name for one that says nothing, and ask for the words of the real one."""
    code, _, asks, *_ = sample.request
    alias = chance.choice([each for each in bland if each not in code.labels] or bland)

    def swap(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(alias if text == name else text for text in texts)

    labels = swap(code.labels)
    code = code._replace(name=labels[1], labels=labels, lines=tuple(map(swap, code.lines)))
    return sample._replace(
        request=sample.request._replace(code=code, asks=(*asks, Ask(Task.SUMMARY, alias))),
        answers=(*sample.answers, " ".join(subtokens(name))),
    )
