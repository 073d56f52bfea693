"""Read, render and merge docstrings."""
