"""The parameters and results of Python functions, and the fields of data classes."""

import re
from typing import Literal

from tree_sitter import Node

from sscs_core.languages.base import Definition
from sscs_core.languages.exits import last_name, own_captures
from sscs_core.languages.python.raises import PythonRaises
from sscs_core.records import Facts, Kind, Param
from sscs_core.syntax.nodes import child_of_type, first_part, parts, unwrapped

_STARS: dict[str, Literal["positional", "keyword"]] = {
    "list_splat_pattern": "positional",
    "dictionary_splat_pattern": "keyword",
}
_NOTHING = re.compile(r"""["'(]*(?:\w+\.)?(?:None|NoReturn|Never)[)"']*""")
_ITERATOR = re.compile(r"""["']?(?:\w+\.)*(?:Async)?(?:Generator|Iterator|Iterable)\[(.*)\]["']?""")
_RECORD_DECORATORS = frozenset({"dataclass", "define", "frozen", "mutable", "s", "attrs"})
_INTERFACE = re.compile(r"(?:\w+\.)*(?:Interface|I[A-Z][a-z]\w*|I[A-Z]{3,}[a-z]\w*)")
_NOT_A_FIELD = re.compile(r"""["']?(?:\w+\.)?(?:ClassVar|KW_ONLY)\b""")


def function_facts(function: Definition) -> Facts:
    """Read the facts of a `def`."""
    node = function.node
    exits = own_captures(function.file, "exits", node.child_by_field_name("body"))
    annotation = function.spelled(node.child_by_field_name("return_type"))
    yields = bool(exits["yield"])
    values = (first_part(statement) for statement in exits["return"])
    returns = any(value and unwrapped(value).type != "none" for value in values)
    yield_type = None
    if yields:
        found = _ITERATOR.fullmatch(annotation or "")
        arguments = _split(found.group(1)) if found else []
        yield_type = arguments[0] if arguments else None
        annotation = arguments[2] if len(arguments) == 3 else None
    if annotation and not (yields and last_name(annotation) == "Any"):
        returns = not _NOTHING.fullmatch(annotation)
    return Facts(
        params=_params(function),
        type_params=_type_params(function),
        returns=returns and function.kind != Kind.CONSTRUCTOR,
        return_type=annotation,
        yields=yields,
        yield_type=yield_type,
        raises=tuple(sorted(PythonRaises(function.file, node).escaping(exits["raise"]))),
    )


def class_facts(cls: Definition) -> Facts:
    """Read the facts of a class; a data class or named tuple has its fields as parameters."""
    fields = []
    if "NamedTuple" in map(last_name, cls.bases) or not _RECORD_DECORATORS.isdisjoint(
        map(last_name, cls.decorators)
    ):
        for statement in parts(cls.node.child_by_field_name("body")):
            field = first_part(statement)
            if field is None or field.type != "assignment":
                continue
            name, hint, default = (
                cls.spelled(field.child_by_field_name(part)) for part in ("left", "type", "right")
            )
            if name and name.isidentifier() and hint and not _NOT_A_FIELD.match(hint):
                fields.append(Param(name, hint, default, optional=default is not None))
    return Facts(params=tuple(fields), type_params=_type_params(cls))


def _params(function: Definition) -> tuple[Param, ...]:
    listed = parts(function.node.child_by_field_name("parameters"))
    is_bound = bool(listed) and _takes_receiver(function, function.file.spelled(listed[0]))
    params = []
    for index, node in enumerate(listed):
        param = _param(function, node)
        if param and not (is_bound and index == 0 and not param.variadic):
            params.append(param)
    return tuple(params)


def _takes_receiver(function: Definition, first: str) -> bool:
    if not function.owner or "staticmethod" in map(last_name, function.decorators):
        return False
    if first.partition(":")[0] in ("self", "cls"):
        return True
    # A zope interface lists only what callers pass, and old code wraps static methods by hand.
    is_interface = function.parent and any(map(_INTERFACE.fullmatch, function.parent.bases))
    wrapping = f"{function.name} = staticmethod({function.name})".encode()
    return (
        not (is_interface and b"zope" in function.file.source.data)
        and wrapping not in function.file.source.data
    )


def _param(function: Definition, node: Node) -> Param | None:
    if node.type == "identifier":
        return Param(function.spelled(node))
    if node.type.endswith("_separator"):
        return None
    star = node if node.type in _STARS else child_of_type(node, *_STARS)
    name = node.child_by_field_name("name") or first_part(star or node)
    default = function.spelled(node.child_by_field_name("value"))
    return Param(
        function.spelled(name) if name and name.type == "identifier" else None,
        function.spelled(node.child_by_field_name("type")),
        default,
        _STARS[star.type] if star else "",
        optional=default is not None,
    )


def _type_params(definition: Definition) -> tuple[str, ...]:
    listed = parts(definition.node.child_by_field_name("type_parameters"))
    return tuple(re.split(r"[:= ]", definition.file.spelled(t).lstrip("*"))[0] for t in listed)


def _split(arguments: str) -> list[str]:
    """Split type arguments at their top-level commas; they may come from inside a string."""
    pieces, depth, start = [], 0, 0
    for index, char in enumerate(arguments):
        depth += (char in "[(") - (char in "])")
        if char == "," and depth == 0:
            pieces.append(arguments[start:index].strip())
            start = index + 1
    return [*pieces, arguments[start:].strip()]
