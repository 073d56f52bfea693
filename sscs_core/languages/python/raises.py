"""The exceptions that escape a Python function."""

import builtins
import re
from collections.abc import Iterator

from tree_sitter import Node

from sscs_core.languages.exits import Raises, last_name, lineage
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

_DOTTED = re.compile(r"\w+(?:\.\w+)*")
# The standard library has a few exception classes in lower case, such as `socket.timeout`.
_LOWER_CASE_CLASS = re.compile(
    r"(?:socket|re|struct|os|select|zlib|getopt|dbm|curses|copy|resource|termios)"
    r"\.(?:error|timeout|gaierror|herror)"
)
_FACTORY = re.compile(r"(.*(?:Error|Exception))\.[a-z_]\w*")
_LIBRARY_PARENTS = {
    "CancelledError": "BaseException",
    "JSONDecodeError": "ValueError",
    "URLError": "OSError",
    "UnsupportedOperation": "OSError",
    "CalledProcessError": "SubprocessError",
    "TimeoutExpired": "SubprocessError",
}


def _is_class(dotted: str) -> bool:
    name = last_name(dotted).lstrip("_")
    return (name[:1].isupper() and not name.isupper()) or bool(_LOWER_CASE_CLASS.fullmatch(dotted))


class PythonRaises(Raises):
    """Knows `except` clauses, `contextlib.suppress` and the built-in hierarchy."""

    receivers = ("self", "cls")
    declarers = ("def",)

    def raised(self, statement: Node, path: list[Node]) -> Iterator[str]:
        """Name the types that a `raise` can raise."""
        clauses = [node for node in path if node.type == "except_clause"]
        operand = first_part(statement)
        if operand is None and clauses:
            yield from self._reraised(clauses[0])
        pending = [operand] if operand else []
        followed = set()
        while pending:
            value = unwrapped(pending.pop())
            is_call = value.type == "call"
            callee = value.child_by_field_name("function") or value
            name = self.file.spelled(callee)
            if value.type in ("conditional_expression", "boolean_operator"):
                pending += parts(value)[:: 2 if value.type == "conditional_expression" else 1]
            elif is_call and name.endswith(".with_traceback"):
                pending += parts(callee)[:1]
            elif not _DOTTED.fullmatch(name):
                continue
            elif clause := next((c for c in clauses if self._alias(c) == name), None):
                yield from self._reraised(clause)
            elif _is_class(name) or (is_call and last_name(name).isupper()) or self._is_own(name):
                yield name
            elif is_call and (factory := _FACTORY.fullmatch(name)):
                yield factory.group(1)
            elif name not in followed:
                followed.add(name)
                pending += self.values_of(name, statement)
                yield from self.made_by(name) if is_call else ()

    def handlers(self, node: Node, inner: Node) -> list[Node]:
        """List the `except` clauses or `suppress` calls that guard a block."""
        if node.type == "try_statement" and inner.type == "block":
            return [child for child in node.children if child.type == "except_clause"]
        if node.type == "with_statement" and inner.type == "block":
            items = (first_part(item) for item in parts(child_of_type(node, "with_clause")))
            return [
                call
                for call in items
                if call and call.type == "call"
                if last_name(self.file.spelled(call.children[0])) == "suppress"
            ]
        return []

    def catches(self, handler: Node, name: str) -> bool:
        """Tell whether a handler names this type or one of its known bases."""
        types = self._types(handler)
        if name in types or (not types and handler.type == "except_clause"):
            return True
        family = lineage(name, self._parents)
        if "BaseException" not in family:  # its ancestors are in another file
            family += ["Exception", "BaseException"]
        # `a.Error` and `b.Error` are different classes; `a.Error` and `Error` are likely one.
        return any(
            name == last_name(each) or each == family[0] or last_name(each) in family[1:]
            for each in types
        )

    def _is_own(self, name: str) -> bool:
        return f"class {name}(".encode() in self.file.source.data

    def _parents(self, name: str) -> list[str]:
        found = getattr(builtins, name, None)
        if isinstance(found, type):
            aliases = ["IOError", "EnvironmentError"] if issubclass(found, OSError) else []
            return [base.__name__ for base in found.__mro__] + aliases
        if name in _LIBRARY_PARENTS:
            return [_LIBRARY_PARENTS[name]]
        return [base for each in self.file.classes.get(name, ()) for base in each.bases]

    def _types(self, handler: Node) -> list[str]:
        if handler.type == "call":
            listed = parts(handler.child_by_field_name("arguments"))
        else:
            listed = handler.children_by_field_name("value")
        names = []
        while listed:
            value = unwrapped(listed.pop(), ("parenthesized_expression", "as_pattern"))
            if value.type == "tuple":
                listed += parts(value)
            else:
                names.append(self.file.spelled(value))
        return names

    def _alias(self, clause: Node) -> str | None:
        value = clause.child_by_field_name("value")
        alias = value.child_by_field_name("alias") if value else None
        return self.file.spelled(alias) if alias else None

    def _reraised(self, clause: Node) -> Iterator[str]:
        yield from (t for t in self._types(clause) if _DOTTED.fullmatch(t) and _is_class(t))
        yield from self.caught[clause]
