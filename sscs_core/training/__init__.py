"""Corpus, training loop, metrics, evaluation and export."""
