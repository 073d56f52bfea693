"""The table of styles: how each is read and written, and its habits by default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sscs_core.docstrings import go, google, javadoc, jsdoc, numpy, plain, sphinx, tsdoc
from sscs_core.docstrings.comment import Line
from sscs_core.docstrings.structure import Role, Section
from sscs_core.docstrings.style import Item, Style


@dataclass(frozen=True)
class Convention:
    """One style. It has entries for the roles that its default spells."""

    default: Style
    frame: Literal["string", "block", "lines"]
    markup: plain.Markup
    read: Callable[[Sequence[Line]], list[Section]]
    write: Callable[[Item, Style, int], list[str]] = lambda item, style, width: []
    escape: Callable[[str], str] = str  # a string's escapes depend on its quotes, and come last
    heading: Callable[[str], list[str]] | None = None
    indents_entries: bool = False
    # The signature is the whole truth: no decorator or rest parameter can add a name to it.
    is_strict: bool = False


def _spelled(*spellings: str) -> dict[Role, str]:
    roles = (Role.PARAM, Role.RETURN, Role.YIELD, Role.RAISE, Role.ATTRIBUTE, Role.TYPE_PARAM)
    return {role: each for role, each in zip(roles, spellings, strict=False) if each}


_PEP_257 = Style("", 88, wraps_summary=False, one_line=True, imperative=True, spells_constants=True)
_SCRIPT = Style("", dash=True, indent=2, gap_before_tags=False)  # ESLint's plugin wants no gap
_GOOGLE = _spelled("Args", "Returns", "Yields", "Raises", "Attributes")
_NUMPY = _spelled("Parameters", "Returns", "Yields", "Raises", "Attributes")
_SPHINX = _spelled(":param", ":return", ":yield", ":raises", ":ivar")
_JAVADOC = _spelled("@param", "@return", "", "@throws", "", "@param")
_JSDOC = _spelled("@param", "@returns", "@yields", "@throws", "", "@template")
_TSDOC = _JSDOC | {Role.TYPE_PARAM: "@typeParam"}

CONVENTIONS = {
    each.default.name: each
    for each in (
        Convention(
            replace(_PEP_257, name="google", spellings=_GOOGLE),
            "string",
            plain.from_rest,
            google.read,
            google.write,
            heading=google.heading,
            indents_entries=True,
        ),
        Convention(
            replace(_PEP_257, name="numpy", types=True, spellings=_NUMPY),
            "string",
            plain.from_rest,
            numpy.read,
            numpy.write,
            heading=numpy.heading,
        ),
        Convention(
            replace(_PEP_257, name="sphinx", spellings=_SPHINX),
            "string",
            plain.from_rest,
            sphinx.read,
            sphinx.write,
        ),
        Convention(
            Style("javadoc", lower_case=True, full_stop=False, spellings=_JAVADOC),
            "block",
            plain.from_html,
            javadoc.read,
            javadoc.write,
            javadoc.escape,
            is_strict=True,
        ),
        Convention(
            replace(_SCRIPT, name="jsdoc", types=True, spellings=_JSDOC),
            "block",
            plain.from_html,
            jsdoc.read,
            jsdoc.write,
            jsdoc.escape,
        ),
        Convention(
            replace(_SCRIPT, name="tsdoc", spellings=_TSDOC),
            "block",
            plain.from_html,
            jsdoc.read,
            tsdoc.write,
            tsdoc.escape,
        ),
        Convention(Style("go", 80), "lines", plain.from_go, go.read, escape=go.escape),
    )
}
