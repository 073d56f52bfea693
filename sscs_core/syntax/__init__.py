"""A source buffer with its tree."""
