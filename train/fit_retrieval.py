"""Fit the weights in sscs_core/project/likeness.py on the training projects.

Usage: python train/fit_retrieval.py CORPUS
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from sscs_core.features.words import subtokens
from sscs_core.project.likeness import WEIGHTS, Signals
from sscs_core.project.settings import Settings
from sscs_core.records import SUMMARY
from sscs_core.training.metrics import rouge_l
from sscs_core.training.mining import read_project
from sscs_core.training.sources import read_manifest

PROJECTS = "django sqlalchemy matplotlib ant commons-math3 etcd golang-golang-x-tools ol webpack"
QUERIES = 400


def shortlists(origin, corpus):
    """Yield the signals of each query's candidates, and how near their summaries are."""
    top = corpus / origin.name
    pairs, index = read_project(top, Settings(top), origin.languages)
    uses = Counter(pair.sentences[SUMMARY] for pair in pairs)
    for pair in [pair for pair in pairs if uses[pair.sentences[SUMMARY]] == 1][:QUERIES]:
        wanted = " ".join(subtokens(pair.sentences[SUMMARY]))
        if found := index.candidates(pair.path, pair.profile):
            near = [rouge_l(" ".join(subtokens(entry.summary)), wanted) for entry, _ in found]
            yield np.array([signals for _, signals in found], float), np.array(near) / 100


def main():
    corpus = Path(sys.argv[1]).resolve()
    origins = read_manifest(Path(__file__).with_name("manifest.toml"))
    fitting = [q for o in origins if o.name in PROJECTS.split() for q in shortlists(o, corpus)]
    judging = [q for o in origins if o.split == "validation" for q in shortlists(o, corpus)]
    # Only the order within a shortlist matters, so each is centred.
    x, y = (np.concatenate([q[i] - q[i].mean(0) for q in fitting]) for i in (0, 1))
    fitted = np.linalg.lstsq(x, y)[0].round(3)
    print(Signals(*fitted.tolist()))
    rankers = {"TF-IDF alone": np.eye(len(WEIGHTS))[0], "in use": WEIGHTS, "fitted": fitted}
    for name, weights in rankers.items():
        first = np.mean([near[np.argmax(signals @ weights)] for signals, near in judging])
        print(f"{name}: the first example scores {100 * first:.1f} ROUGE-L on validation")


if __name__ == "__main__":
    main()
