"""Measures of how good the sentences are. See docs/evaluation.md."""
