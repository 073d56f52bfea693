"""Whether a doc comment's word on results and exceptions can be squared with the code."""

import builtins
import re

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.signature import is_abstract, is_wrapped, mentions
from sscs_core.docstrings.structure import Doc, Role
from sscs_core.languages.base import Definition
from sscs_core.records import Kind, Span

_NOTHING = re.compile(
    r"^\W*(?:(?:always|returns?|promise|[lc]|obj|data|class|py)\W+)*"
    r"(?:none|nonetype|void|undefined|never|noreturn|null|n/a|$)"
    r"|\b(?:nothing|no (?:\w+ )?(?:return|value|result)|(?:not|never|n't) return|in.?place)",
    re.IGNORECASE,
)
_AWAITED = re.compile(r"promise|coroutine|awaitable|future|deferred", re.IGNORECASE)
_LEFT_TO_OTHERS = re.compile(
    r"abstract|not ?implemented|unimplemented|throw\w*error|overrid|subclass", re.IGNORECASE
)

# These report a bug or a gap in the code, and are no part of its contract.
_NOT_CONTRACT = re.compile(r"Assert|NotImplemented|Internal|Unreachable|Never|^[a-z_]")
_ROOTS = frozenset({"Exception", "BaseException", "Throwable", "RuntimeException", "Error"})
# Standard exceptions that Python cannot tell us about, and that extend only a root.
_STANDALONE = re.compile(
    r"(?:Illegal(?:Argument|State)|NullPointer|UnsupportedOperation|IndexOutOfBounds|NoSuchElement"
    r"|Arithmetic|ClassCast|(?:Unchecked)?IO|Interrupted|Security|Runtime|)Exception|RangeError"
)


def promises_result(definition: Definition, doc: Doc, role: Role) -> bool:
    """Tell whether a doc comment describes a value that callers cannot get."""
    entries, facts = doc.entries(role), definition.facts
    if not entries or facts.returns or facts.yields:
        return False
    if CONVENTIONS[doc.style].is_strict:
        return True
    said = [f"{entry.type} {' '.join(entry.text)}".strip() for entry in entries]
    if not any(said) or any(map(_NOTHING.search, filter(None, said))):
        return False
    if is_wrapped(definition, doc) or is_abstract(doc) or _AWAITED.search(" ".join(said)):
        return False
    if definition.kind is Kind.CONSTRUCTOR or (
        definition.name[0].isupper() and not doc.comment.is_string
    ):
        return False  # calling it gives the new object
    code = _code(definition)
    if re.search(r"\breturn +\w", code):
        return False  # "return None" is a default, for those who override it to give more
    return bool(facts.return_type) or not (definition.is_stub or _LEFT_TO_OTHERS.search(code))


def unlisted_exceptions(definition: Definition, doc: Doc) -> list[str]:
    """List the exceptions that an existing list leaves out."""
    entries = doc.entries(Role.RAISE)
    if not entries or not all(entry.names for entry in entries):
        return []
    listed = [_last(name.text) for entry in entries for name in entry.names]
    # What is only caught and passed on comes from a callee, and we do not list those.
    own = re.sub(r"\bexcept\b[^:]*:|\bcatch *\([^)]*\)", "", _code(definition))
    return [
        raised
        for raised in definition.facts.raises
        if not _NOT_CONTRACT.search(_last(raised))
        and mentions(own, _last(raised))
        and not mentions(doc.comment.raw, _last(raised))
        and not any(_may_cover(definition, base, _last(raised)) for base in listed)
    ]


def _may_cover(definition: Definition, base: str, name: str) -> bool:
    """Tell whether a listed exception could be a base class of one that is raised."""
    code = _code(definition)
    is_raised_too = re.search(rf"\b(?:raise|new) +(?:\w+\.)*{re.escape(base)}\b", code)
    if name.endswith(base) or base in _ROOTS:
        return base != "Error" or not is_raised_too
    classes = definition.file.classes
    ancestors = [name]
    for each in ancestors:
        parents = classes[each][-1].bases if each in classes else ()
        ancestors += {_last(parent) for parent in parents} - {*ancestors}
    if base in ancestors:
        return True
    wide = getattr(builtins, base, None)
    for each in (each for each in ancestors if each not in classes):
        if isinstance(narrow := getattr(builtins, each, None), type):
            if isinstance(wide, type) and issubclass(narrow, wide):
                return True
        elif not _STANDALONE.fullmatch(each) and each not in _ROOTS:
            # We cannot see its bases. One who raises both, or declares both, tells them apart.
            is_declared = re.search(rf"\bthrows\b[^{{;]*\b{re.escape(name)}\b", code)
            return not (is_raised_too or is_declared)
    return False


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _code(definition: Definition) -> str:
    start, end = definition.node.byte_range
    return definition.file.source.text(Span(max(start, (definition.doc or Span(0, 0)).end), end))
