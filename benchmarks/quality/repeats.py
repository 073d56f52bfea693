"""Count the benchmark's outputs that are a training sentence of eight or more words.

python -m benchmarks.quality.repeats OUTPUTS.jsonl CORPUS.db
"""

import json
import sys
from pathlib import Path

from benchmarks.quality.systems import ALONE, OURS
from sscs_core.features.words import subtokens
from sscs_core.training.samples import Corpus

WORDS = 8


def main(outputs: Path, corpus: Corpus) -> None:
    rows = (row for own in corpus.rows(held_out=False).values() for row in own)
    said = [text for row in rows for text in corpus[row].answers]
    labels = (label for row in corpus.labelled(()) for label in corpus[row].labels)
    said += [text for text, verdict in labels if verdict.is_true]
    taught = {words for words in map(subtokens, said) if len(words) >= WORDS}
    records = [json.loads(line) for line in outputs.read_text().splitlines()]
    for system in (OURS, ALONE):
        texts = [record["outputs"][system]["text"] for record in records]
        # A Go sentence is learned without its leading name.
        forms = [{subtokens(text), subtokens(text.partition(" ")[2])} for text in texts]
        repeated = [text for text, own in zip(texts, forms, strict=True) if own & taught]
        print(f"{system}: {len(repeated)} of {len(texts)}", *repeated, sep="\n  ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Corpus(Path(sys.argv[2])))
