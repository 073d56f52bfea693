"""Fit the weights in grounds.py and truth.py of sscs_core/inference, on the validation projects.

Usage: python -m train.fit_guard CORPUS BUNDLE

The weights of truth.py rest on those of grounds.py: paste the first line, and run it again.
"""

import json
import lzma
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.quality.sample import draw
from benchmarks.quality.systems import author_of, described
from sscs_core.features.words import stem, stems, subtokens
from sscs_core.inference.bundle import Bundle
from sscs_core.inference.loading import open_writer
from sscs_core.records import SUMMARY

VERDICTS = Path(__file__).with_name("verdicts.jsonl.xz")
PER_COLUMN = 300


def gist(text):
    """Return a key that sentences share if they differ only in articles and endings."""
    return tuple(stem(word) for word in subtokens(text) if word not in ("a", "an", "the"))


def read_verdicts():
    """Return whether each labelled sentence is true, by function, ask and gist."""
    with lzma.open(VERDICTS, "rt", encoding="utf-8") as lines:
        return {
            (row["id"], (row["task"], row["subject"]), gist(text)): verdict in ("useful", "true")
            for row in map(json.loads, lines)
            for text, verdict in row["sentences"].items()
        }


def candidates(corpus, bundle):
    """Yield each target with an ask and a candidate for it, found with or without examples."""
    writer = open_writer(bundle)
    for project in draw(corpus, "validation", PER_COLUMN):
        author = author_of(project, bundle.folder)
        for target in project.targets:
            asks = (SUMMARY, *described(target.definition))
            aided = author.prepare(target.definition, asks).request
            for request in (aided, aided._replace(examples=(), asks=(SUMMARY,))):
                for ask, found in writer.candidates(request).items():
                    yield from ((target, ask, candidate) for candidate in found)


def fit_logistic(x, happened):
    """Fit a logistic regression with a slight pull towards zero, by Newton's method."""
    fit, pull = np.zeros(x.shape[1]), 3
    for _ in range(20):
        chances = 1 / (1 + np.exp(-x @ fit))
        curvature = (x.T * chances * (1 - chances)) @ x + pull * np.eye(len(fit))
        fit -= np.linalg.solve(curvature, x.T @ (chances - happened) + pull * fit)
    return fit.round(2).tolist()


def main():
    verdicts, tables = read_verdicts(), defaultdict(list)
    for target, ask, candidate in candidates(Path(sys.argv[1]), Bundle.open(Path(sys.argv[2]))):
        if ask == SUMMARY:
            said = stems(target.reference)
            tables["WEIGHTS"] += [(known, root in said) for root, known in candidate.borrowed]
        if (is_true := verdicts.get((target.id, ask, gist(candidate.text)))) is not None:
            name = "SUMMARY_WEIGHTS" if ask == SUMMARY else "ENTRY_WEIGHTS"
            tables[name].append((candidate.signs, is_true))
    for name, rows in sorted(tables.items(), reverse=True):
        known, happened = zip(*rows, strict=True)
        weights = type(known[0])(*fit_logistic(np.array(known, float), np.array(happened, float)))
        if name == "WEIGHTS":  # such a word is not just unlike the author's but false
            weights = weights._replace(in_name=2 * weights.in_name)
        print(f"{name} = {weights}  # {len(rows)} rows")


if __name__ == "__main__":
    main()
