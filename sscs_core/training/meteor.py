"""METEOR, from NLTK. Its WordNet data is used where it is installed, and never downloaded."""

from sscs_core.records import SscsError
from sscs_core.training.metrics import Metric

VARIANT = "NLTK (exact, stem and WordNet matches; mean of rows), which is not METEOR 1.5"


def load_meteor() -> Metric:
    """Return the metric, or raise SscsError with what is missing."""
    try:
        from nltk.corpus import wordnet
        from nltk.translate.meteor_score import single_meteor_score
    except ImportError as error:
        raise SscsError("NLTK is missing: pip install '.[train]' in a clone of sscs") from error
    try:
        wordnet.ensure_loaded()
    except LookupError as error:
        raise SscsError("WordNet is missing: python -m nltk.downloader wordnet") from error

    def meteor(hypothesis: str, reference: str) -> float:
        return 100 * float(single_meteor_score(reference.split(), hypothesis.split()))

    return meteor
