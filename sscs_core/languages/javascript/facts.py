"""The parameters, results and exceptions of JavaScript and TypeScript functions."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sscs_core.languages.base import Definition
from sscs_core.languages.exits import Raises, last_name, own_captures
from sscs_core.languages.javascript.binding import CASTS
from sscs_core.records import Facts, Kind, Param
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

_NOTHING = re.compile(r"(?:Promise(?:Like)?<)?(?:void|never|undefined)>?|asserts .*")
_VOID = ("void", "Promise<void>")
_PLACEHOLDER = re.compile(r"implement|abstract|overrid|todo", re.IGNORECASE)
_DOTTED = re.compile(r"[\w$]+(?:\.#?[\w$]+)*")


def function_facts(function: Definition) -> Facts:
    """Read the facts of a function or of a signature."""
    node = function.node
    if node.type == "property_signature":
        node = first_part(node.child_by_field_name("type")) or node
    body = node.child_by_field_name("body")
    exits = own_captures(function.file, "exits", body)
    values = [first_part(statement) for statement in exits["return"]]
    if body and body.type != "statement_block":
        values = [body]
    returns = any(value and not _is_undefined(value) for value in values)
    result = _type(node.child_by_field_name("return_type")) or _result_of_variable(node)
    yields = child_of_type(node, "*") is not None
    yielded = None
    if yields:
        arguments = parts(result.child_by_field_name("type_arguments")) if result else []
        yielded = arguments[0] if arguments else None
        result = arguments[1] if len(arguments) > 1 else None
    return_type = function.spelled(result)
    if return_type and not (yields and return_type in ("any", "unknown")):
        # ESLint wants an entry wherever a statement returns a value, even one of no use.
        passes_on = returns and bool(exits["return"]) and return_type in _VOID
        is_empty = all(_NOTHING.fullmatch(each.strip()) for each in return_type.split("|"))
        returns = passes_on or not (is_empty or _always_throws(function, body))
    is_setter = child_of_type(node, "set") is not None
    listed = parts(node.child_by_field_name("parameters")) or node.children_by_field_name(
        "parameter"
    )
    params = (_param(function, each) for each in listed if each.type != "decorator")
    return Facts(
        params=tuple(param for param in params if param.name != "this"),
        type_params=type_params(function, node),
        returns=returns and not is_setter and function.kind != Kind.CONSTRUCTOR,
        return_type=return_type,
        yields=yields,
        yield_type=function.spelled(yielded),
        raises=tuple(sorted(_ScriptRaises(function.file, node).escaping(exits["raise"]))),
    )


def type_params(definition: Definition, node: Node) -> tuple[str, ...]:
    """Name the type parameters that a node declares."""
    listed = parts(node.child_by_field_name("type_parameters"))
    return tuple(filter(None, (definition.spelled(t.child_by_field_name("name")) for t in listed)))


def _result_of_variable(function: Node) -> Node | None:
    """Find the `B` of `const f: (a: A) => B = (a) => ...`."""
    holder = function.parent
    is_value = holder and holder.child_by_field_name("value") == function
    declared = _type(holder.child_by_field_name("type")) if holder and is_value else None
    is_function = declared and declared.type == "function_type"
    return declared.child_by_field_name("return_type") if declared and is_function else None


def _always_throws(function: Definition, body: Node | None) -> bool:
    """Tell whether a function is there to throw. A method's type speaks for its overrides."""
    statements = parts(body) if body and function.kind == Kind.FUNCTION else []
    return [each.type for each in statements] == ["throw_statement"] and not _PLACEHOLDER.search(
        function.file.spelled(statements[0])
    )


def _is_undefined(value: Node) -> bool:
    value = unwrapped(value)
    return value.type == "undefined" or (
        value.type == "unary_expression" and value.children[0].type == "void"
    )


def _type(annotation: Node | None) -> Node | None:
    return (
        first_part(annotation)
        if annotation and annotation.type.endswith("annotation")
        else annotation
    )


def _param(function: Definition, node: Node) -> Param:
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    default = node.child_by_field_name("value") or node.child_by_field_name("right")
    is_rest = pattern.type == "rest_pattern"
    name = unwrapped(pattern, ("rest_pattern",))
    return Param(
        None if name.type.endswith("_pattern") else function.spelled(name),
        function.spelled(_type(node.child_by_field_name("type"))),
        function.spelled(default),
        "positional" if is_rest else "",
        optional=default is not None or node.type == "optional_parameter",
        pattern=function.file.spelled(name) if name.type.endswith("_pattern") else "",
    )


class _ScriptRaises(Raises):
    """A `catch` takes everything, and passes on what it took if it throws its variable."""

    receivers = ("this",)
    declarers = ("function", "const")

    def raised(self, statement: Node, path: list[Node]) -> Iterator[str]:
        clauses = [node for node in path if node.type == "catch_clause"]
        pending = parts(statement)
        followed = set()
        while pending:
            value = unwrapped(pending.pop(), CASTS)
            maker = value.child_by_field_name("constructor") or value.child_by_field_name(
                "function"
            )
            name = self.file.spelled(maker or value)
            if value.type == "ternary_expression":
                pending += parts(value)[1:]
            elif name == "Object.assign":
                pending += parts(value.child_by_field_name("arguments"))[:1]
            elif maker and _DOTTED.fullmatch(name):
                bare = last_name(name).lstrip("_")
                if bare[:1].isupper() and (
                    value.type == "new_expression" or bare.endswith("Error")
                ):
                    yield name
                else:
                    yield from self.made_by(name)
            elif value.type == "identifier" and name not in followed:
                followed.add(name)
                if clause := next((c for c in clauses if self._alias(c) == name), None):
                    yield from self.caught[clause]
                else:
                    pending += self.values_of(name, statement)

    def handlers(self, node: Node, inner: Node) -> list[Node]:
        is_guarded = node.type == "try_statement" and inner.type == "statement_block"
        return node.children_by_field_name("handler") if is_guarded else []

    def catches(self, handler: Node, name: str) -> bool:
        return True

    def _alias(self, clause: Node) -> str | None:
        name = clause.child_by_field_name("parameter")
        return self.file.spelled(name) if name else None
