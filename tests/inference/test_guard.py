import numpy as np
import pytest
import tiny

from sscs_core.features.targets import Target
from sscs_core.inference.fallback import spelled_out
from sscs_core.inference.form import Form
from sscs_core.inference.guard import Guard
from sscs_core.inference.ranking import Scored
from sscs_core.records import SUMMARY, Ask, Example, Request, Task

CODE = tiny.code("def is_tuple(maxSize, raw_value):\n    return HTTPReader(raw_value) is tuple\n")
TWIN = Example("is_iterator", "Other", "Checks for an iterator.", frozenset({"is", "iterator"}))
FORM = Form(Request(CODE, (TWIN,)))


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
        "Reads the and count.",
        "Reads a value for the.",
        "Reads the raw value for a raw value.",
        "...",
    ],
)
def test_a_malformed_or_ungrounded_sentence_is_dropped(text):
    assert FORM.polish(text) is None


@pytest.mark.parametrize(
    ("text", "polished"),
    [
        ("reads rawValue with an HttpReader", "Reads raw_value with an HTTPReader."),
        ("max_size is the limit,", "maxSize is the limit."),
        ("Reads raw values.", "Reads raw values."),
        ("Reads _raw_value__.", "Reads raw_value."),
        ("Uses a HTTP reader.", "Uses an HTTPReader."),
        ("Sends a SYNC, a unit or a update.", "Sends a SYNC, a unit or an update."),
        ("Reads a XML, a ID, a URL or a SOAP.", "Reads an XML, an ID, a URL or a SOAP."),
        ("Gives a item an value, a one and an hour.", "Gives an item a value, a one and an hour."),
    ],
)
def test_identifiers_get_their_real_case(text, polished):
    assert FORM.polish(text) == polished


def test_an_article_in_an_example_is_no_variable():
    form = Form(
        Request(CODE._replace(owner="Box"), (TWIN._replace(owner="Box", summary="Is a box."),))
    )
    assert form.polish("Returns a item.") == "Returns an item."


def test_a_variable_named_a_is_no_article():
    form = Form(Request(tiny.code("def same(a, b):\n    return a == b\n")))
    assert form.polish("Tells whether a equals b.") == "Tells whether a equals b."


@pytest.mark.parametrize(("owner", "is_known"), [("Box", True), ("", False)])
def test_only_an_example_of_the_same_class_lends_identifiers(owner, is_known):
    example = Example("getSize", owner, "Returns maxWidth.", frozenset())
    form = Form(Request(CODE._replace(owner=owner), (example,)))
    assert (form.polish("Sets maxWidth.") is not None) == is_known


def chosen(code, examples, *candidates, **facts):
    """Return the guard's choice among sentences, each with the model's score and any doubt."""
    prose, scored = tiny.model()[1].prose, []
    for text, score, *doubt in candidates:
        pieces, shapes, _ = zip(*prose.encode(text), strict=True)
        score *= len(text.split()) / len(pieces)  # the toy vocabulary cuts words up
        chances = np.full(len(pieces), 0.9)
        scored.append(Scored(Target(0, pieces), score, chances, list(shapes), *doubt))
    choice = Guard(Request(code, examples, **facts), prose).choose(scored)
    return choice and choice.text


def test_what_sets_a_near_twin_apart_is_not_copied():
    false, true = ("Tests a tuple for an iterator.", -0.1), ("Tests for a tuple.", -0.9)
    assert chosen(CODE, (TWIN,), false, true) == true[0]
    assert chosen(CODE, (TWIN,), false) is None


def test_a_twins_sentence_is_not_repeated_for_another_name():
    withdraw = tiny.code("def withdraw(self, amount):\n    self.balance -= amount\n")
    words = frozenset({"deposit", "self", "amount", "balance"})
    examples = (Example("deposit", "", "Add money.", words),) * 2
    assert chosen(withdraw, examples, ("Add money.", -0.1)) is None
    assert chosen(withdraw, examples, ("Withdraw money.", -0.1)) == "Withdraw money."


def test_a_function_that_gives_nothing_is_not_said_to_return():
    candidates = ("Returns a tuple.", -0.1), ("Tests a tuple.", -0.9)
    assert chosen(CODE, (), *candidates) == "Returns a tuple."
    assert chosen(CODE, (), *candidates, gives_nothing=True) == "Tests a tuple."


def test_the_search_is_steered_from_what_sets_a_twin_apart_more_than_from_its_voice():
    prose = tiny.model()[1].prose
    code = tiny.code("def open_gate(gate):\n    gate.open()\n")
    twin = Example("open_door", "", "Opens the door by count.", frozenset({"open", "door"}))
    costs = Guard(Request(code, (twin,)), prose).handicaps()
    door, count, opens = (costs[prose.of_word(word)[0]] for word in ("door", "count", "opens"))
    assert door > count > opens == 0


def test_a_sentence_that_the_model_doubts_is_not_trusted():
    assert chosen(CODE, (), ("Tests a raw value for a tuple.", -0.2))
    assert chosen(CODE, (), ("Tests a raw value for a tuple.", -3)) is None


def test_the_critics_doubt_outweighs_a_likelier_sentence():
    likely, other = ("Tests a tuple for a raw value.", -0.2), ("Tests a raw value.", -0.9)
    assert chosen(CODE, (), likely, other) == likely[0]
    assert chosen(CODE, (), (*likely, 6), other) == other[0]


def test_a_parameter_does_not_get_its_neighbours_description():
    facts = {"asks": (Ask(Task.PARAM, "maxSize"),), "params": ("maxSize", "raw_value")}
    candidates = ("The raw value.", -0.5), ("The max size.", -0.9)
    assert chosen(CODE, (), *candidates, **facts) == "The max size."


def test_the_projects_voice_is_kept():
    words = frozenset({"is", "raw", "value", "max", "size"})
    examples = tuple(Example(f"is_{n}", "", f"Predicate for a {n}.", words) for n in ("set", "map"))
    voiced, plain = ("Predicate for a tuple.", -0.2), ("Is a tuple.", -0.9)
    assert chosen(CODE, examples, voiced, plain) == voiced[0]


def test_a_detail_that_no_other_candidate_has_loses_to_their_consensus():
    odd = ("Sorts each tuple by colour.", -0.5)
    agreeing = [(f"Tests {word} raw value for a tuple.", -0.55) for word in ("a", "the", "this")]
    assert chosen(CODE, (), odd, *agreeing).startswith("Tests")


@pytest.mark.parametrize(
    ("ask", "text"),
    [
        (SUMMARY, "Is tuple."),
        (Ask(Task.PARAM, "maxSize"), "The max size."),
        (Ask(Task.RETURN), "The result of is_tuple."),
        (Ask(Task.RAISE, "errors.IndexError"), "If an index error occurs."),
        (Ask(Task.RAISE, "UnknownHostError"), "If an unknown host error occurs."),
        (Ask(Task.RAISE, "HTTPError"), "If an http error occurs."),
    ],
)
def test_the_fallback_says_that_it_comes_from_the_name(ask, text):
    assert spelled_out(CODE, ask) == (text, 0, "name")
