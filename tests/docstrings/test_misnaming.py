"""Repeated entries and old names: mended without a guess, or left alone."""

import pytest
from edits import findings, updated

from sscs_core.records import SscsError


def python(params, text):
    body = "".join(f"    {line}".rstrip() + "\n" for line in text.split("|"))
    return f'def f({params}):\n    """Do.\n\n{body}    """\n'


def java(params, text):
    return (
        "class A {\n/**\n * Do.\n * "
        + text.replace("|", "\n * ")
        + f" */\nvoid f({params}) {{}}\n}}\n"
    )


NUMPY = "Parameters|----------|x : int|    One.|"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("params", "before", "after"),
    [
        ("x, y", "Args:|    x: Size.|    x: Size.", "Args:|    x: Size.|    y: The y."),
        ("x", NUMPY + "x : int|    - a|    - b", NUMPY + "|    - a|    - b"),
        ("x", "Args:|    x: One.|    x: - a", "Args:|    x: One.||        - a"),
        (
            "x",
            NUMPY + "|    >>> f(1)|    1|x : int|    Two.",
            NUMPY + "|    >>> f(1)|    1||    Two.",
        ),
        (
            "x, y",
            ":param x: One.|:type x: int|:param y: Why.|:param x: Two.|:type x: int",
            ":param x: One.|    Two.|:type x: int|:param y: Why.",
        ),
        (
            "x, y",
            ":param x: One.|:param y: Why.|:param x: Two.|:type x: int",
            ":param x: One.|    Two.|:type x: int|:param y: Why.",
        ),
        (
            "x",
            ":param x: One.|:type x: int|:param x: One.|:type x: int",
            ":param x: One.|:type x: int",
        ),
    ],
)
def test_repeats_are_joined_whole(tmp_path, params, before, after, newline):
    before, after = (python(params, each).replace("\n", newline) for each in (before, after))
    assert updated(tmp_path, "a.py", before)[0] == after


@pytest.mark.parametrize(
    ("params", "text"),
    [
        ("x, y", "Args:|    x: The x.|    x: More about x."),
        ("x, y", "Args:|    y: The first.|    y: The second."),
        ("*args, **kwargs", "Args:|    *args: One.|    *args: Two."),
        ("x", "Args:|    x: Usage::||        f(x)|    x: Positive."),
    ],
)
def test_a_doubtful_repeat_is_left_alone_and_named(tmp_path, params, text):
    with pytest.raises(SscsError, match="entries for"):
        updated(tmp_path, "a.py", python(params, text))


def test_entries_with_different_type_fields_are_no_repeats(tmp_path):
    source = python("x", ":param x: A count.|:type x: int|:param x: A name.|:type x: str")
    assert findings(tmp_path, "a.py", source) == []


@pytest.mark.parametrize(
    ("params", "text", "end"),
    [
        ("int x", "@param x one|@param x two", " two */"),
        ("int x", "@param x one|@param x one", " one */"),
        ("int x", "@param x one|@param y gone", " one */"),
        ("int x, int y", "@param x one", " y */"),
    ],
)
def test_the_space_before_the_closer_stays(tmp_path, params, text, end):
    source = java(params, text).replace("void f", "void $0f")
    assert end in updated(tmp_path, "A.java", source)[0].replace("y. */", "y */")


@pytest.mark.parametrize(
    ("comment", "other", "codes"),
    [
        ("NewReader is the better way.", "func NewReader() {}", []),
        ("NewReader is the better way.", 'var a, b = "http://a", NewReader', []),
        ("NewReader is the preferred way; this is deprecated.", "", []),
        ("NewReader makes one.", "// NewReader is gone.\nfunc other() {}", ["SSCS107"]),
    ],
)
def test_a_go_name_is_looked_for_in_the_whole_package(tmp_path, monkeypatch, comment, other, codes):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.go").write_text(f"package a\n\n{other}\n")
    source = f"package a\n\n// {comment}\nfunc NewReaderOld() {{}}\n"
    assert [each.code for each in findings(tmp_path, "a.go", source)] == codes
    assert (updated(tmp_path, "a.go", source)[0] != source) == bool(codes)
