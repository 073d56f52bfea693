"""Prepare a blind review of the benchmark's outputs, or count a reviewer's verdicts.

    python -m benchmarks.quality.review OUTPUTS.jsonl > sheet.txt
    python -m benchmarks.quality.review OUTPUTS.jsonl VERDICTS.txt

OUTPUTS.jsonl comes from `python -m benchmarks.quality --descriptions`.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.quality.systems import CHAT, NAME, NEAREST, OURS, Record
from sscs_core.cli.console import Command

_DESCRIPTIONS = 100
_CODE_CHARACTERS = 2500
_LETTERS = "abcd"
_INSTRUCTIONS = """\
Each item shows a function and some sentences for its docstring, in a random order. Judge each
sentence against the code alone. Ignore case and mood. Give it a letter and a digit:

T  true    F  unsupported, about something else, or garbled    C  contradicts the code
0  misleads    1  tells what the bare name tells    2  tells more    3  tells all that matters

Answer with one line an item, such as: 17 aT1 bF0 cT2
"""
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Item(NamedTuple):
    """What is asked about one function, and what each system said."""

    record: Record
    ask: str
    said: Mapping[str, str]

    @property
    def shown(self) -> list[str]:
        """The distinct sentences, in an order that gives no system away."""
        texts = sorted(set(self.said.values()))
        return random.Random(self.record["id"] + self.ask).sample(texts, len(texts))


def items_of(records: Sequence[Record]) -> list[Item]:
    """Take every summary, and a seeded draw of the descriptions."""
    systems = (OURS, CHAT, NEAREST, NAME)
    summaries = [
        Item(r, "summary", {s: r["outputs"][s]["text"] for s in systems if s in r["outputs"]})
        for r in records
    ]
    descriptions = [
        Item(r, f"{d['task']} {d['subject']}".strip(), {OURS: d["text"], NAME: d["name"]})
        for r in records
        for d in r["descriptions"]
    ]
    return summaries + random.Random(0).sample(descriptions, min(len(descriptions), _DESCRIPTIONS))


def sheet(items: Sequence[Item]) -> Iterator[str]:
    """Yield the lines that the reviewer sees."""
    yield _INSTRUCTIONS
    for number, item in enumerate(items, 1):
        yield f"=== {number}. {item.ask}, in class {item.record['class'] or '(none)'}"
        yield item.record["code"][:_CODE_CHARACTERS]
        yield from (f"  {a}) {text}" for a, text in zip(_LETTERS, item.shown, strict=False))


def tally(items: Sequence[Item], verdicts: str) -> Iterator[str]:
    """Yield a table of each system's verdicts. Every item must have been judged."""
    answers = {int(number): marks for number, *marks in map(str.split, verdicts.splitlines())}
    rows: defaultdict[str, list[tuple[bool, ...]]] = defaultdict(list)
    for number, item in enumerate(items, 1):
        marks = dict(zip(item.shown, answers[number], strict=True))
        bar = marks[item.said[NAME]][2]
        for system, text in item.said.items():
            _, truth, use = marks[text]
            group = "Summaries" if item.ask == "summary" else "Descriptions"
            rows[f"{group}: {system}"].append((truth == "T", truth == "C", use > bar, use < bar))
    yield (
        "| | Count | True | Contradict | More useful than the name | Less |\n" + "| --- " * 6 + "|"
    )
    for label, own in rows.items():
        shares = (f"{sum(column) / len(own):.1%}" for column in zip(*own, strict=True))
        yield f"| {label} | {len(own)} | {' | '.join(shares)} |"


@click.command(cls=Command, help=__doc__)
@click.argument("outputs", type=_FILE)
@click.argument("verdicts", type=_FILE, required=False)
def main(outputs: Path, verdicts: Path | None) -> None:
    items = items_of([*map(json.loads, outputs.read_text(encoding="utf-8").splitlines())])
    lines = tally(items, verdicts.read_text(encoding="utf-8")) if verdicts else sheet(items)
    click.echo("\n".join(lines))


if __name__ == "__main__":
    main()
