"""Measures of docstring edits on real code."""
