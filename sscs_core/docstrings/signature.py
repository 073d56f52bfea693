"""The parameters that a doc comment answers to, and how sure we are that there are no others."""

import re
from typing import NamedTuple

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.structure import Doc, Role
from sscs_core.languages.base import Definition
from sscs_core.records import Kind, Param

# Decorators known to leave the parameters and the result as they are.
_TRANSPARENT = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "final", "override", "cache", "lru_cache"}
    | {"dataclass", "total_ordering"}
)


class Signature(NamedTuple):
    """What one list of a doc comment should hold."""

    role: Role
    params: tuple[Param, ...]
    is_closed: bool  # no other name can be passed


def is_wrapped(definition: Definition, doc: Doc) -> bool:
    """Tell whether a decorator may have changed what callers pass or get."""
    return not CONVENTIONS[doc.style].is_strict and any(
        name.rpartition(".")[2] not in _TRANSPARENT for name in definition.decorators
    )


def is_abstract(doc: Doc) -> bool:
    """Tell whether a doc comment says that it speaks for implementations elsewhere."""
    return any(entry.tag in ("@abstract", "@virtual") for entry in doc.entries(Role.OTHER))


def signatures_of(definition: Definition, doc: Doc) -> list[Signature]:
    """Give the lists that can be compared with the code."""
    facts, strict = definition.facts, CONVENTIONS[doc.style].is_strict
    found = []
    if strict or facts.type_params:  # in an untyped language, the doc itself declares them
        found.append(Signature(Role.TYPE_PARAM, tuple(map(Param, facts.type_params)), True))
    if strict:
        found.append(Signature(Role.PARAM, facts.params, True))
    elif definition.kind is not Kind.CLASS:
        found.append(Signature(Role.PARAM, facts.params, _is_closed(definition, doc)))
    elif doc.entries(Role.PARAM, Role.KEYWORD, Role.ATTRIBUTE):
        found += _of_class(definition, doc)
    return found


def _is_closed(definition: Definition, doc: Doc) -> bool:
    if any(param.variadic or param.name is None for param in definition.facts.params):
        return False
    return not (is_wrapped(definition, doc) or is_abstract(doc) or definition.reads_arguments)


def _of_class(definition: Definition, doc: Doc) -> list[Signature]:
    fields, wrapped = definition.facts.params, is_wrapped(definition, doc)
    has_params = bool(doc.entries(Role.PARAM, Role.KEYWORD))
    constructors = [each for each in definition.constructors if not each.is_overload_stub]
    if any(member.name == "__call__" for member in definition.members):
        return []  # the list may be that of the call
    if len(constructors) == 1 and has_params:
        closed = _is_closed(constructors[0], doc) and not wrapped
        return [Signature(Role.PARAM, constructors[0].facts.params, closed)]
    if constructors or not fields:
        return []
    bases = {base.rpartition(".")[2] for base in definition.bases} - {"NamedTuple", "Generic"}
    role = Role.PARAM if has_params else Role.ATTRIBUTE
    return [Signature(role, fields, not bases and not wrapped)]


def mentions(text: str, name: str) -> bool:
    """Tell whether a name stands in a text as a whole word."""
    return re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", text) is not None
