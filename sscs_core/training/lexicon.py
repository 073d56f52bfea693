"""Learns a new model's vocabulary from its corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sscs_core.features.config import Config
from sscs_core.features.encoding import SYMBOLS, is_inner
from sscs_core.features.vocabulary import Pieces, Vocabulary
from sscs_core.features.words import split
from sscs_core.training.samples import Sample

_PROSE_WEIGHT = 3  # a split word costs the decoder a step, and the encoder only a node


def learn_vocabulary(samples: Iterable[Sample], config: Config) -> Vocabulary:
    """Count words, node types and roles, and keep the common ones."""
    code: defaultdict[str, Counter[str]] = defaultdict(Counter)
    prose: defaultdict[str, Counter[str]] = defaultdict(Counter)
    symbols: Counter[str] = Counter()
    for request, answers, project, *_ in samples:
        labels = set(request.code.labels).union(*request.code.lines)
        symbols.update({*filter(is_inner, labels), *request.code.roles} - {""})
        code[project].update(w for label in labels if not is_inner(label) for w, _ in split(label))
        prose[project].update(word for text in answers for word, _ in split(text))
    kept = ("", *SYMBOLS, *sorted(symbol for symbol, count in symbols.items() if count > 1))
    code_words, prose_words = _pooled(code.values()), _pooled(prose.values())
    if not config.subwords:
        # Words seen once stay out, so that the vector for an unknown word gets trained.
        common = {word: count for word, count in code_words.items() if count > 1}
        size = config.vocabulary
        return Vocabulary(
            Pieces.learn(common, size, False), Pieces.learn(prose_words, size, False), kept
        )
    for word, count in prose_words.items():
        code_words[word] += _PROSE_WEIGHT * count
    shared = Pieces.learn(code_words, config.vocabulary, True)
    return Vocabulary(shared, shared, kept)


def _pooled(projects: Iterable[Counter[str]]) -> Counter[str]:
    # Damped, so that words which many projects use outrank one project's jargon.
    pooled: Counter[str] = Counter()
    for counts in projects:
        pooled.update({word: round(count**0.6) for word, count in counts.items()})
    return pooled
