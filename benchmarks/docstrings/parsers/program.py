"""For each path on stdin, print a digest of CPython's tree without docstrings, or "invalid"."""

import ast
import hashlib
import sys
import warnings
from pathlib import Path


def program(source: bytes) -> str | None:
    """Spell out the tree of a text that compiles, without its definitions' docstrings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            compile(tree, "source", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        if is_definition and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)


if __name__ == "__main__":
    for path in sys.stdin.read().splitlines():
        tree = program(Path(path).read_bytes())
        print(hashlib.sha256(tree.encode()).hexdigest() if tree else "invalid")
