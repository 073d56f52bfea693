"""Text stays text, whatever it holds."""

import ast
import html
import re

import pytest
from edits import at_cursor, documented, findings, prose_for, seeded, updated
from hypothesis import given
from hypothesis import strategies as st

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.reading import doc_of
from sscs_core.docstrings.structure import Role
from sscs_core.service.document import asks_for, marked_insertion

SOURCES = {
    "google": ("a.py", "def $0f(a):\n    return a\n"),
    "numpy": ("a.py", "def $0f(a):\n    return a\n"),
    "sphinx": ("a.py", "def $0f(a):\n    return a\n"),
    "javadoc": ("A.java", "class A {\n  int $0f(int a) { return a; }\n}\n"),
    "jsdoc": ("a.js", "function $0f(a) { return a; }\n"),
    "tsdoc": ("a.ts", "function $0f(a: number) { return a; }\n"),
    "go": ("a.go", "package a\n\nfunc $0f(a int) int { return a }\n"),
}
PIECES = [
    *('"""', "'''", '"', "\\", "\\u000a", "\\N", "*/", "*", "/", "@param z", "{@code", "<b>", "&"),
    *("\n", "\r", "\x00", "\x02", "\u2028", ":param z:", "z: y", "Args:", ">>>", "---", "```", " "),
    " a few more words",
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map(lambda p: "Holds " + "".join(p))


@pytest.mark.parametrize("style", SOURCES)
@seeded
@given(hostile)
def test_no_text_changes_the_code_or_the_entries(tmp_path, style, text):
    name, source = SOURCES[style]
    result = documented(tmp_path, name, source, text, text, style=style, line_length=40)
    doc = doc_of(at_cursor(name, re.sub(r" f\(", " $0f(", result)))
    entries = [(e.role, [each.text for each in e.names]) for e in doc.entries(*Role)]
    assert entries == ([] if style == "go" else [(Role.PARAM, ["a"]), (Role.RETURN, [])])
    assert findings(tmp_path, name, result) == []
    if name == "a.py":
        assert not re.search(r"^\s*>>>", ast.get_docstring(ast.parse(result).body[0]), re.M)


@pytest.mark.parametrize("text", ['Use """ here.', "Match \\d or \\n.", 'Both \\" and """".'])
def test_python_reads_back_what_was_meant(tmp_path, text):
    result = documented(tmp_path, "a.py", "def f():\n    pass\n", text)
    assert ast.get_docstring(ast.parse(result).body[0]) == text


def test_a_backslash_makes_a_raw_string(tmp_path):
    assert 'r"""Match \\d."""' in documented(tmp_path, "a.py", "def f():\n    pass\n", "Match \\d.")


@pytest.mark.parametrize("prefix", ["", "r"])
def test_an_update_escapes_for_the_quotes_that_are_there(tmp_path, prefix):
    source = f'def f(a, b):\n    {prefix}"""Do.\n\n    Args:\n        a: One.\n    """\n'
    result, _ = updated(tmp_path, "a.py", source, entry='Like \\n or """.')
    assert "b: Like \\n or " in ast.get_docstring(ast.parse(result).body[0])


def test_dropping_an_entry_keeps_a_quote_from_the_closing_ones(tmp_path):
    source = 'def f(a):\n    """Do.\n\n    Args:\n        a: Say "hi"\n        b: Gone."""\n'
    result, dropped = updated(tmp_path, "a.py", source)
    assert ast.get_docstring(ast.parse(result).body[0]).rstrip().endswith('a: Say "hi"')
    assert dropped == ("b: Gone.",)


def test_javadoc_shows_what_was_meant(tmp_path):
    text = "Maps List<T> & @x to */ or \\u002a/."
    line = documented(tmp_path, *SOURCES["javadoc"], text).splitlines()[2]
    assert not re.search(r"[<>@\\]|\*/", line)
    assert html.unescape(line) == f"   * {text}"


def test_a_type_cannot_end_the_comment(tmp_path):
    result = documented(tmp_path, "a.ts", 'function f(a: "*/") {}\n', style="jsdoc")
    assert '@param {"*\\/"} a' in result


@pytest.mark.parametrize("style", SOURCES)
def test_the_marked_places_are_the_descriptions(style):
    definition, default = at_cursor(*SOURCES[style]), CONVENTIONS[style].default
    prose = prose_for(asks_for(definition, default), "Is 🙂 here.", "Is é there.")
    edit, places = marked_insertion(definition, default, prose)
    texts = [edit.text[start:end].lower().rstrip(".") for start, end in places]
    assert texts == (["f is 🙂 here"] if style == "go" else ["is 🙂 here", *["is é there"] * 2])
