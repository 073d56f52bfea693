"""The plain values that pass between the layers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple


class SscsError(Exception):
    """A fault of the input or the machine, told to the user in one line."""


class Span(NamedTuple):
    """A half-open range of bytes in a source buffer."""

    start: int
    end: int


class Edit(NamedTuple):
    """Text that replaces a half-open range of bytes."""

    start: int
    end: int
    text: str


class Kind(StrEnum):
    """What a definition is. CLASS also covers records, interfaces, enums and Go types."""

    FUNCTION = "function"
    METHOD = "method"
    CONSTRUCTOR = "constructor"
    CLASS = "class"


@dataclass(frozen=True, slots=True)
class Param:
    """One parameter, as the signature spells it."""

    name: str | None  # None for a destructuring pattern
    type: str | None = None
    default: str | None = None
    variadic: Literal["", "positional", "keyword"] = ""
    optional: bool = False
    pattern: str = ""  # the text of a destructuring pattern


@dataclass(frozen=True, slots=True)
class Facts:
    """What the parser knows that a docstring must say."""

    params: tuple[Param, ...] = ()  # no receiver; for a record or dataclass, its components
    type_params: tuple[str, ...] = ()
    returns: bool = False
    return_type: str | None = None
    yields: bool = False
    yield_type: str | None = None
    raises: tuple[str, ...] = ()  # sorted by code point


class Task(StrEnum):
    """What the model is asked to describe."""

    SUMMARY = "summary"
    PARAM = "param"
    RETURN = "return"  # also a generator's yielded values
    RAISE = "raise"


class Ask(NamedTuple):
    """One sentence wanted of a definition; the subject is a parameter's or exception's name.

    Only in training has a summary a subject: a hidden name, whose real words are wanted.
    """

    task: Task
    subject: str = ""


SUMMARY = Ask(Task.SUMMARY)


class Sentence(NamedTuple):
    """Plain prose with no markup: a capital first and a full stop last.

    Where a language's summaries start with the name, the name is left off.
    """

    text: str
    confidence: float
    source: Literal["model", "project", "name"]


class Example(NamedTuple):
    """A documented definition of the project, shown to the model beside the code."""

    name: str
    owner: str
    summary: str
    words: frozenset[str]  # the lower-cased subtokens of its code


class Code(NamedTuple):
    """A definition as the model sees it. Equal values give equal features."""

    language: str
    kind: Kind
    name: str
    owner: str
    labels: tuple[str, ...]  # pre-order; a leaf's text, or "<type>" for an inner node
    roles: tuple[str, ...]  # the field by which each node hangs from its parent
    parents: tuple[int, ...]  # -1 for the root
    flows: tuple[tuple[int, int], ...]  # data-flow edges between nodes
    lines: tuple[tuple[str, ...], ...]  # the tokens of each statement


class Request(NamedTuple):
    """The model's whole input, and so the key of its cached answers."""

    code: Code
    examples: tuple[Example, ...] = ()
    asks: tuple[Ask, ...] = (SUMMARY,)
    # The parser's facts: for the guard, not the network.
    gives_nothing: bool = False
    params: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Prose:
    """The sentences of one docstring, read from a file or about to be written."""

    summary: str = ""
    entries: Mapping[Ask, str] = field(default_factory=dict)

    @classmethod
    def of(cls, answers: "Mapping[Ask, Sentence]") -> "Prose":
        """Gather the answers to a docstring's asks."""
        texts = {ask: sentence.text for ask, sentence in answers.items()}
        return cls(texts.pop(SUMMARY, ""), texts)
