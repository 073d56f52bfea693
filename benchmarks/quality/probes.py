"""Ask the model about functions that invite a false sentence, and count the true ones.

    python -m benchmarks.quality.probes [--model DIR] [--held-out]

A probe is a small file whose last function has no doc comment. Most hold a documented near twin
that does something else; in the others the name says little. The last line is the rule:

    => max price ! min ^sort

The sentence needs a match for every term before the "!", and for none after it. A term is words
joined by "|". A word matches its inflections and its line of synonyms.txt; after "^", only as the
first word. A Go sentence is judged without its leading name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
from nltk.stem import PorterStemmer

from sscs_core.cli.console import Command
from sscs_core.cli.options import model_option
from sscs_core.features.words import subtokens
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.languages.registry import LANGUAGES, parse
from sscs_core.project.entries import documented
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY, Sentence
from sscs_core.service.author import Author

FOLDER = Path(__file__).with_name("contrasts")
_PROBE = re.compile(r"(.+?)^=> ([^\n!]*)(?:!([^\n]*))?$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Probe:
    """A file, and the rule for the summary of its last function."""

    file: SourceFile
    needed: list[str]
    barred: list[str]

    @property
    def target(self) -> Definition:
        """The function to describe."""
        return self.file.definitions()[-1]

    def faults(self, summary: str) -> list[str]:
        """Name the terms that a summary gets wrong."""
        said = _stems(summary)
        return [
            *(f"lacks {term}" for term in self.needed if not _matches(term, said)),
            *(f"has {term}" for term in self.barred if _matches(term, said)),
        ]


def read_probes(name: str) -> Iterator[Probe]:
    """Read the set "tuning" or "held_out"."""
    for language in LANGUAGES.values():
        text = (FOLDER / name / f"{language.name}.txt").read_text(encoding="utf-8")
        for code, needed, barred in _PROBE.findall(text):
            file = parse(Path("probe" + language.suffixes[0]), code.lstrip().encode())
            yield Probe(file, needed.split(), barred.split())


def answer(probe: Probe, root: Path, model: Path | None) -> Sentence:
    """Summarize the target in a project that holds nothing but its file."""
    author = Author(Settings(root, model=model))
    author.index.put(probe.file.path, documented(probe.file))
    return author.write_all([(probe.target, (SUMMARY,))])[0][SUMMARY]


def _matches(term: str, said: Sequence[str]) -> bool:
    wanted = frozenset(_stems(term))
    wanted = wanted.union(*(group for group in _synonyms() if group & wanted))
    return not wanted.isdisjoint(said[:1] if term.startswith("^") else said)


@cache
def _synonyms() -> list[frozenset[str]]:
    lines = (FOLDER / "synonyms.txt").read_text(encoding="utf-8").splitlines()
    return [frozenset(_stems(line)) for line in lines]


def _stems(text: str) -> list[str]:
    # Not the guard's stemmer: the judge must not share the faults of what it judges.
    return [PorterStemmer().stem(word) for word in subtokens(text)]


@click.command(cls=Command, help=__doc__)
@model_option
@click.option("--held-out", is_flag=True, help="Run the probes that nothing may be tuned on.")
def main(model: Path | None, held_out: bool) -> None:
    results: defaultdict[str, list[tuple[bool, bool]]] = defaultdict(list)
    with TemporaryDirectory() as root:
        for probe in read_probes("held_out" if held_out else "tuning"):
            sentence = answer(probe, Path(root), model)
            faults, language = probe.faults(sentence.text), probe.file.language.name
            if faults and not held_out:  # to read held-out failures is to tune on them
                told = f"{sentence.text} [{sentence.source}, {sentence.confidence:.2f}]"
                click.echo(f"{language} {probe.target.name}: {told} {', '.join(faults)}")
            kind = "near twin" if documented(probe.file) else "vague name"
            for group in (language, kind, "all"):
                results[group].append((not faults, sentence.source == "model"))
    click.echo("\n| Probes | Count | Right | Answered by the model |\n| --- | --- | --- | --- |")
    for group in (*LANGUAGES, "near twin", "vague name", "all"):
        right, answered = map(fmean, zip(*results[group], strict=True))
        click.echo(f"| {group} | {len(results[group])} | {right:.1%} | {answered:.1%} |")


if __name__ == "__main__":
    main()
