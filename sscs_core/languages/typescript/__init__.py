"""TypeScript, which is read by JavaScript's code with a wider grammar and query."""

from functools import cache

import tree_sitter

from sscs_core.languages.javascript import LAYOUT, JavaScript
from sscs_core.syntax.limits import vet_size
from sscs_core.syntax.source import Grammar


@cache
def _grammar(with_jsx: bool) -> Grammar:
    from tree_sitter_typescript import language_tsx, language_typescript

    compiled = language_tsx() if with_jsx else language_typescript()
    return Grammar(tree_sitter.Language(compiled), vet_size, LAYOUT)


class TypeScript(JavaScript):
    """TypeScript and TSX."""

    name = "typescript"
    suffixes = (".ts", ".tsx", ".mts", ".cts")
    styles = ("tsdoc", "jsdoc")

    def grammar(self, suffix: str) -> Grammar:
        """Load one of two grammars, since `<T>x` is a cast in one and an element in the other."""
        return _grammar(suffix == ".tsx")
