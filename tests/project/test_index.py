import random
from pathlib import Path

import pytest

from sscs_core.languages.registry import parse
from sscs_core.project.entries import documented, profile_of
from sscs_core.project.index import ExampleIndex


def function(name, params, summary=None, **described):
    args = "".join(f"        {key}: {text}\n" for key, text in described.items())
    doc = f'    """{summary}\n\n{"    Args:" if args else ""}\n{args}    """\n' if summary else ""
    return f"def {name}({params}):\n{doc}    return {name.replace('_', '.')}({params})\n"


def file(name, *functions):
    return parse(Path(name), "".join(functions).encode())


def index_of(*files):
    index = ExampleIndex()
    for each in files:
        index.put(each.path, documented(each))
    return index


def names(index, target, count=3):
    profile = profile_of(target.definitions()[0])
    return [example.name for example in index.examples(target.path, profile, count)]


DOORS = file(
    "doors.py",
    function("open_door", "door", "Open the door."),
    function("paint_wall", "wall, colour", "Paint a wall."),
    function("open_gate", "gate", "Open the gate."),
)


def test_the_nearest_example_comes_first():
    target = file("new.py", function("open_back_door", "door"))
    assert names(index_of(DOORS), target, 2) == ["open_door", "open_gate"]


def test_a_definition_is_never_its_own_example():
    assert names(index_of(DOORS), DOORS) == ["open_gate", "paint_wall"]


def test_other_languages_and_classes_are_no_examples_for_a_function():
    others = [
        file("a.js", "/** Open the door. */\nfunction open_door(door) {}"),
        file("a.py", 'class open_door:\n    """Open the door."""\n'),
    ]
    assert names(index_of(*others), file("new.py", function("open_door", "door"))) == []


def test_a_docstring_does_not_change_what_retrieval_compares():
    plain, told = (file("a.py", function("f", "x", s)).definitions()[0] for s in (None, "Secret."))
    assert profile_of(plain) == profile_of(told)


def test_the_answer_depends_only_on_what_the_index_holds():
    chance, index, files = random.Random(0), ExampleIndex(), {}
    words = ["open", "shut", "door", "gate", "key"]
    for _ in range(300):
        name = f"{chance.randrange(5)}.py"
        own = ["_".join(chance.sample(words, 2)) for _ in range(chance.randrange(12))]
        files[name] = file(name, *(function(n, "x", f"Do {n} in {name}.") for n in own))
        index.put(Path(name), documented(files[name]))
    profile = profile_of(file("0.py", function("open_door", "x")).definitions()[0])
    fresh = index_of(*reversed(files.values()))
    assert index.candidates(Path("0.py"), profile) == fresh.candidates(Path("0.py"), profile) != []


@pytest.mark.parametrize(
    ("path", "params", "expected"),
    [
        ("net.py", "timeout", "Seconds to wait."),
        ("net.py", "timeout=3", None),  # another default, perhaps another meaning
        ("far.py", "timeout", None),  # one use in another file is no habit
        ("net.py", "data", None),  # it speaks of sending
    ],
)
def test_a_description_is_reused_only_where_it_fits(path, params, expected):
    said = {"timeout": "Seconds to wait.", "data": "What to send."}
    index = index_of(file("net.py", function("send_packet", "data, timeout", "Send it.", **said)))
    profile = profile_of(file(path, function("read_packet", params)).definitions()[0])
    assert index.description(Path(path), profile, profile.params[0]) == expected
