"""Docstrings from a parser's facts and a small model's prose."""
