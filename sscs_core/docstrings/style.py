"""A style with a project's habits, and the entries that are written in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sscs_core.docstrings.structure import Role
from sscs_core.records import Ask, Param


@dataclass(frozen=True)
class Style:
    """How one file's docs are written. A style ignores the habits that it has no use for."""

    name: str
    line_length: int = 100
    wraps_summary: bool = True  # else the summary keeps to one line, however long
    types: bool = False
    inline_types: bool = False  # ":param int x:", not a ":type x:" field
    quotes: str = '"""'
    second_line: bool = False  # the summary starts below the opening quotes
    one_line: bool = False  # a short summary shares a line with both delimiters
    imperative: bool = False  # "Return", not "Returns"
    lower_case: bool = False  # of an entry's first word
    full_stop: bool = True  # after an entry
    spells_constants: bool = False  # "True" and "None" are names, and keep their capital
    dash: bool = False  # between a parameter's name and its description
    stars: bool = True  # "*args", not "args"
    indent: int = 4  # of entries under a heading, and of their further lines
    gap_before_tags: bool = True
    gap_before_close: bool = False
    args_in_class: bool = False  # a constructor's arguments go in its class's doc
    fields_as_params: bool = False  # a dataclass lists "Args", not "Attributes"
    spellings: Mapping[Role, str] = field(default_factory=dict)  # of headings or tags


@dataclass(frozen=True, slots=True)
class Item:
    """One entry to write. Without an ask, the parser knows enough to give the text."""

    role: Role
    name: str = ""
    type: str = ""
    text: str = ""
    ask: Ask | None = None
    param: Param | None = None

    @property
    def is_optional(self) -> bool:
        """Whether a caller may leave the parameter out."""
        param = self.param
        return bool(param and not param.variadic and (param.optional or param.default is not None))

    def starred(self, style: Style) -> str:
        """Return the name as a Python signature spells it, if that is the habit."""
        variadic = self.param.variadic if self.param and style.stars else ""
        return {"": "", "positional": "*", "keyword": "**"}[variadic] + self.name
