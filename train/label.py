"""Ask a reviewer for more labels on the training projects' undocumented functions.

python -m train.label sheet CORPUS BUNDLE ITEMS.jsonl > sheet.txt
python -m train.label add ITEMS.jsonl ANSWERS.txt
"""

import json
import lzma
import random
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path

import click

from benchmarks.quality.projects import code_text
from sscs_core.cli.console import Command
from sscs_core.inference.bundle import Bundle
from sscs_core.inference.loading import open_writer
from sscs_core.languages.base import Definition
from sscs_core.records import SUMMARY, Kind, SscsError
from sscs_core.training.labels import Undocumented, read_labels
from sscs_core.training.samples import Labels, Verdict
from sscs_core.training.sources import read_manifest
from sscs_core.training.storage import replace_file
from train.fetch import MANIFEST
from train.fit_guard import gist

LABELS = MANIFEST.with_name("labels.jsonl.xz")
_LETTERS = "abcdef"
_MARKS = dict(zip("UTFC", [*Verdict][1:], strict=True))
_BYTES = range(70, 1300)  # a longer function outruns what the model reads
_NAMESAKES = 2
_INSTRUCTIONS = """\
Judge each candidate summary against the code. Ignore case and mood.

U  true, and tells more than the name    T  true, but no more than the name
F  unsupported, or garbled               C  contradicts the code

If none is U, mend the best one as little as will make it so, in 5 to 12 words.
Answer with one line an item, such as: 2 aF bT cF | Remove the listener from the given event.
"""
_PATH = click.Path(path_type=Path)


def drawn(project: Undocumented, done: Container[str]) -> Iterator[tuple[str, Definition]]:
    """Yield the short functions that have no labels yet, in a fixed random order."""
    found = [
        (key, each)
        for key, each in project
        if each.kind in (Kind.FUNCTION, Kind.METHOD)
        and each.outer.end_byte - each.outer.start_byte in _BYTES
        and not (key in done or each.is_stub or each.name.endswith("__"))
    ]
    names: Counter[str] = Counter()
    for key, each in random.Random(0).sample(found, len(found)):
        names[each.name] += 1
        if names[each.name] <= _NAMESAKES:
            yield key, each


def answered(line: str, texts: list[str]) -> Labels:
    """Read one item's answer, without its number."""
    marks, _, written = map(str.strip, line.partition("|"))
    wanted = [letter + mark for letter in _LETTERS for mark in _MARKS]
    given = marks.split()
    if [m[0] for m in given if m in wanted] != [*_LETTERS[: len(texts)]] or given[len(texts) :]:
        raise SscsError(f"{line}: {len(texts)} verdicts are needed, in order")
    judged = tuple((text, _MARKS[mark[1]]) for text, mark in zip(texts, given, strict=True))
    return judged + ((written, Verdict.WRITTEN),) * bool(written)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(cls=Command)
@click.argument("corpus", type=_PATH)
@click.argument("bundle", type=_PATH)
@click.argument("items", type=click.File("x", "utf-8"))
@click.option("--each", default=15, show_default=True, help="Functions from each project.")
def sheet(corpus, bundle, items, each):
    """Print functions with a model's candidates, and record them in ITEMS."""
    writer, done, number = open_writer(Bundle.open(bundle)), read_labels(LABELS), 0
    click.echo(_INSTRUCTIONS)
    for origin in read_manifest(MANIFEST):
        if origin.split != "train":
            continue
        project = Undocumented((corpus / origin.name).resolve(strict=True), origin.languages)
        for key, definition in islice(drawn(project, done), each):
            found = writer.candidates(project.request(definition)).get(SUMMARY, [])
            found.sort(key=lambda candidate: -candidate.scored.score)
            texts = [*{gist(c.text): c.text for c in found}.values()][: len(_LETTERS)]
            random.Random(key).shuffle(texts)
            items.write(json.dumps([key, texts]) + "\n")
            number += 1
            lines = (f"{letter}) {text}" for letter, text in zip(_LETTERS, texts, strict=False))
            click.echo("\n".join([f"#{number} {definition.owner}", code_text(definition), *lines]))


@main.command(cls=Command)
@click.argument("items", type=click.File("r", "utf-8"))
@click.argument("answers", type=click.File("r", "utf-8-sig"))
def add(items, answers):
    """Add a reviewer's answers to the labels."""
    asked = {str(number): json.loads(line) for number, line in enumerate(items, 1)}
    labels = read_labels(LABELS)
    for line in filter(None, map(str.strip, answers)):
        number, _, answer = line.partition(" ")
        if number not in asked:
            raise SscsError(f"{line}: the sheet has no such item")
        key, texts = asked[number]
        labels[key] = answered(answer, texts)
    rows = (json.dumps({"id": key, "sentences": dict(labels[key])}) for key in sorted(labels))
    replace_file(LABELS, lzma.compress("".join(f"{row}\n" for row in rows).encode()))


if __name__ == "__main__":
    main()
