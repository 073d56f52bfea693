import pytest
import tiny

from sscs_core.inference.fallback import spelled_out
from sscs_core.inference.guard import Grounds
from sscs_core.records import SUMMARY, Ask, Example, Request, Task

CODE = tiny.code("def is_tuple(maxSize, raw_value):\n    return HTTPReader(raw_value) is tuple\n")
TWIN = Example("is_iterator", "Other", "Checks for an iterator.", frozenset({"is", "iterator"}))
GROUNDS = Grounds(Request(CODE, (TWIN,)))


@pytest.mark.parametrize(
    "text",
    [
        "Returns the minSize.",
        "Reads other_value.",
        "Reads the the value.",
        "Reads the name and name.",
        "Reads a value from a value from a file.",
        "Reads it {@link x}.",
        "Reads it :param x: here.",
        ">>> read it.",
        "Reads <b>it</b>.",
        "Reads it (once.",
        "TODO read it.",
        "...",
    ],
)
def test_a_malformed_or_ungrounded_sentence_is_dropped(text):
    assert GROUNDS.polish(text) is None


@pytest.mark.parametrize(
    ("text", "polished"),
    [
        ("reads rawValue with an HttpReader", "Reads raw_value with an HTTPReader."),
        ("max_size is the limit,", "maxSize is the limit."),
        ("Reads raw values.", "Reads raw values."),
    ],
)
def test_identifiers_get_their_real_case(text, polished):
    assert GROUNDS.polish(text) == polished


def test_a_content_word_that_only_an_example_has_is_borrowed():
    words = ["checks", "for", "an", "iterators", "tuple", "unheard"]
    assert [word for word in words if GROUNDS.is_borrowed(word)] == ["checks", "iterators"]


@pytest.mark.parametrize(
    ("ask", "text"),
    [
        (SUMMARY, "Is tuple."),
        (Ask(Task.PARAM, "maxSize"), "The max size."),
        (Ask(Task.RETURN), "The result of is_tuple."),
        (Ask(Task.RAISE, "errors.IndexError"), "If an index error occurs."),
    ],
)
def test_the_fallback_says_that_it_comes_from_the_name(ask, text):
    assert spelled_out(CODE, ask) == (text, 0, "name")
