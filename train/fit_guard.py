"""Fit the weights in grounds.py and truth.py of sscs_core/inference, on the validation projects.

Usage: python -m train.fit_guard grounds|truth CORPUS BUNDLE

The weights of truth.py rest on those of grounds.py, so fit and paste those first.
"""

import json
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.quality.sample import draw
from benchmarks.quality.systems import author_of, described
from sscs_core.features.words import stem, stems, subtokens
from sscs_core.inference.bundle import Bundle
from sscs_core.inference.loading import open_writer
from sscs_core.records import SUMMARY
from sscs_core.training.datasets import lines_of
from sscs_core.training.samples import Verdict

VERDICTS = Path(__file__).with_name("verdicts.jsonl.xz")
PER_COLUMN = 300


def gist(text):
    """Return a key that sentences share if they differ only in articles and endings."""
    return tuple(stem(word) for word in subtokens(text) if word not in ("a", "an", "the"))


def read_verdicts():
    """Return whether each labelled sentence is true, by function, ask and gist."""
    return {
        (row["id"], (row["task"], row["subject"]), gist(text)): Verdict(verdict).is_true
        for row in map(json.loads, lines_of(VERDICTS))
        for text, verdict in row["sentences"].items()
    }


def candidates(corpus, bundle, entries):
    """Yield each target with an ask and a candidate for it, found with or without examples."""
    writer = open_writer(bundle)
    for project in draw(corpus, "validation", PER_COLUMN):
        author = author_of(project, bundle.folder)
        for target in project.targets:
            asks = (SUMMARY, *entries(target.definition))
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


def fitted(rows):
    """Fit rows of named values, each with what happened."""
    known, happened = zip(*rows, strict=True)
    return type(known[0])(*fit_logistic(np.array(known, float), np.array(happened, float)))


def fit_grounds(corpus, bundle):
    """Fit whether the author used a borrowed word too, on a search that nothing steers."""
    unsteered = replace(bundle, config=replace(bundle.config, guard=False))
    weights = fitted(
        (known, root in stems(target.reference))
        for target, _, candidate in candidates(corpus, unsteered, lambda _: ())
        for root, known in candidate.borrowed
    )
    # A word of the example's name is not just unlike the author's but false.
    print("WEIGHTS =", weights._replace(in_name=2 * weights.in_name))


def fit_truth(corpus, bundle):
    """Fit whether a sentence is true, on the candidates that have a verdict."""
    verdicts, tables = read_verdicts(), defaultdict(list)
    for target, ask, candidate in candidates(corpus, bundle, described):
        if (is_true := verdicts.get((target.id, ask, gist(candidate.text)))) is not None:
            tables["SUMMARY" if ask == SUMMARY else "ENTRY"].append((candidate.signs, is_true))
    for name, rows in tables.items():
        print(f"{name}_WEIGHTS = {fitted(rows)}  # {len(rows)} rows")


if __name__ == "__main__":
    part, corpus, bundle = sys.argv[1:]
    {"grounds": fit_grounds, "truth": fit_truth}[part](Path(corpus), Bundle.open(Path(bundle)))
