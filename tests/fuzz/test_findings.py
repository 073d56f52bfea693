"""What the fuzzers found."""

import pytest
from commands import ADD, canned, sscs
from edits import documented, updated
from trees import plant

from benchmarks.docstrings.parsers.program import program
from sscs_core.languages.registry import parse
from sscs_core.service.author import Author


def function(*lines, signature="size, items"):
    body = "".join(f"    {line}".rstrip() + "\n" for line in lines)
    return f'def f({signature}):\n    """Do.\n\n{body}    """\n'


def test_a_dangling_backslash_does_not_swallow_a_new_entry(tmp_path):
    lines = ["Parameters", "----------", "size : \\"]
    after, _ = updated(tmp_path, "a.py", function(*lines))
    assert after == function(*lines, "", "items", "    The items.")


def test_one_of_an_entrys_names_is_printed_whole_when_dropped(tmp_path):
    _, dropped = updated(tmp_path, "a.py", function("Args:", "    size, items, old.part: Some."))
    assert dropped == ("old.part",)


def test_a_docstring_that_would_stay_stale_is_left_and_named(tmp_path, monkeypatch):
    monkeypatch.setattr(Author, "write_all", canned)
    mixed = function(
        "Args:", "    a: A.", "    b: B.", "", ":param c: C.", ":param d: D.", signature="a"
    )
    path = plant(tmp_path, {"a.py": mixed + ADD}) / "a.py"
    result = sscs("doc", "--write", "--update", path)
    assert "a.py:1: skipped f: the docstring is laid out too oddly" in result.stderr
    assert path.read_text().startswith(mixed)
    assert "well." in path.read_text()


@pytest.mark.parametrize("indent", ["\t        ", "    \t"])
def test_a_body_may_be_indented_otherwise_than_its_header(tmp_path, indent):
    after = documented(tmp_path, "a.py", f"class A:\n    def $0f(self):\n{indent}pass\n")
    assert f'\n{indent}"""Return the thing."""\n' in after


def test_a_backslash_after_a_header_does_not_join_the_docstring_to_it(tmp_path):
    before = "def f():\\\n\n    pass\n"
    after = documented(tmp_path, "a.py", before)
    assert program(after.encode()) == program(before.encode()) is not None
    joined = parse("a.py", b'def f():\\\n    """Do."""\n    pass\n')
    assert not parse("a.py", before.encode()).same_code(joined)


def test_a_go_function_after_a_comment_on_its_line_moves_to_its_own(tmp_path):
    after = documented(tmp_path, "a.go", "package a\n\n/* old */ func F() {}\n")
    assert after == "package a\n\n/* old */\n\n// F returns the thing.\nfunc F() {}\n"
