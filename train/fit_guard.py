"""Fit the weights in sscs_core/inference/grounds.py on the validation part of a prepared corpus.

Usage: python train/fit_guard.py CORPUS.db BUNDLE
"""

import sys
from pathlib import Path

import numpy as np

from sscs_core.features.encoding import collate, encode
from sscs_core.features.words import stems
from sscs_core.inference.bundle import Bundle
from sscs_core.inference.grounds import WEIGHTS, Evidence, Grounds
from sscs_core.inference.onnx_backend import OnnxBackend
from sscs_core.inference.ranking import rescore
from sscs_core.inference.search import search
from sscs_core.training.samples import Corpus
from sscs_core.training.validation import drawn, fit_logistic, summaries_only

SAMPLES = 1200


def main():
    corpus, bundle = Corpus(Path(sys.argv[1])), Bundle.open(Path(sys.argv[2]))
    backend, config, vocabulary = OnnxBackend(bundle), bundle.config, bundle.vocabulary
    evidence, used = [], []
    for request, [summary], *_ in summaries_only(drawn(corpus, corpus.rows(True), SAMPLES)):
        # Copying is always right where an example is the answer, which would flatter it.
        examples = [example for example in request.examples if example.summary != summary]
        request = request._replace(examples=tuple(examples[: config.examples]))
        memory = backend.encode(collate([encode(request, config, vocabulary)], config))
        found, grounds = search(backend, memory, [[0]], config, lambda: None), Grounds(request)
        for one in rescore(backend, memory, found, config)[0]:
            words = [(w, one.chances[i]) for i, w in vocabulary.prose.words(one.target.pieces)]
            for root, known in grounds.borrowed(words, one.score):
                evidence.append(known)
                used.append(root in stems(summary))
    print(Evidence(*fit_logistic(np.array(evidence, float), np.array(used, float), WEIGHTS)))


if __name__ == "__main__":
    main()
