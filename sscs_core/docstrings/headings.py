"""The section titles that the Google and NumPy styles share."""

from sscs_core.docstrings.structure import Role

_TITLES = {
    Role.TYPE_PARAM: "type parameters, type args",
    Role.PARAM: "args, arguments, parameters, params",
    Role.KEYWORD: "keyword args, keyword arguments, keyword parameters, kwargs, other parameters,"
    " other args, optional args, optional arguments, optional parameters",
    Role.ATTRIBUTE: "attributes",
    Role.RETURN: "returns, return",
    Role.YIELD: "yields, yield",
    Role.RAISE: "raises, raise, throws, exceptions",
    Role.OTHER: "example, examples, note, notes, see also, references, todo, warning, warnings,"
    " warns, methods, receives, usage",
}
ROLES = {title: role for role, titles in _TITLES.items() for title in titles.split(", ")}

# One name or several, as people write them: `x`, *args, \*\*kwargs, "x, y".
_ONE = r"[`*\\]*[^\W\d](?:[\w.]|\\+_)*[`*]*"
NAMES = rf"{_ONE}(?:\s*,\s*(?:{_ONE}|\.\.\.))*"
