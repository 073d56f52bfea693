"""Finds the name of a function or class, and the statement or member that holds it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from sscs_core.languages.base import SourceFile
from sscs_core.syntax.nodes import child_of_type, parts

EXPRESSIONS = frozenset({"arrow_function", "function_expression", "generator_function", "class"})
CASTS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)
FIELDS = frozenset({"field_definition", "public_field_definition"})
_BINDERS = {  # type -> the name's field
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_STATEMENTS = frozenset({"export_statement", "ambient_declaration", "expression_statement"})
WRAPPERS = frozenset(
    {*_BINDERS, *_DECLARATIONS, *_STATEMENTS, "call_expression", "arguments"} | CASTS
)
# Calls that give back a function with the signature of their first argument. After any other
# call, as in `const total = sum(x => x.size)`, the name is not the function's.
_KEEPS_SIGNATURE = re.compile(
    r"(?:\w+\.)?(?:memo|forwardRef|useCallback|observer|debounce|throttle|memoize|once|cache"
    r"|asyncHandler|catchAsync|(?:with|wrap)[A-Z]\w*)"
)


class Binding(NamedTuple):
    """How a function or class gets its name."""

    name: str
    name_node: Node
    holder: Node  # the declarator, field, pair or assignment; else the declaration itself
    outer: Node


def bind(file: SourceFile, node: Node) -> Binding | None:
    """Find the binding of a captured node; an anonymous callback has none."""
    holder = _holder(file, node) if node.type in EXPRESSIONS else node
    if holder is None:
        return None
    if holder.type == "export_statement":
        name = node.child_by_field_name("name") or child_of_type(holder, "default")
    else:
        name = holder.child_by_field_name(_BINDERS.get(holder.type, "name"))
    if name and name.type == "member_expression":
        is_module = file.source.text(name) == "module.exports"
        own = node.child_by_field_name("name") if is_module else None
        name = own or name.child_by_field_name("property")
    elif name and name.type == "subscript_expression":
        name = name.child_by_field_name("index")
        name = name if name and name.type in ("string", "member_expression") else None
    outer = _outer(holder)
    if name is None or outer is None or name.type.endswith("_pattern"):
        return None
    return Binding(file.spelled(name).strip("\"'"), name, holder, outer)


def _holder(file: SourceFile, value: Node) -> Node | None:
    while parent := value.parent:
        if parent.type in CASTS:
            value = parent
        elif parent.type == "arguments" and parts(parent)[0] == value and (call := parent.parent):
            callee = call.child_by_field_name("function")
            if not (callee and _KEEPS_SIGNATURE.fullmatch(file.source.text(callee))):
                return None
            value = call
        else:
            return parent if parent.type in _BINDERS or parent.type == "export_statement" else None
    return None


def _outer(holder: Node) -> Node | None:
    outer = holder
    while parent := outer.parent:
        if parent.type in _DECLARATIONS:
            # Of several variables in one statement, the first shares the statement's comment.
            if parts(parent)[0] != outer:
                break
        elif parent.type not in _STATEMENTS and not (
            outer.type == "assignment_expression"
            and parent.type in ("assignment_expression", "variable_declarator")
        ):
            break
        outer = parent
    # An assignment inside a larger expression has no line of its own to stand under.
    return None if outer.type == "assignment_expression" else outer
