import pytest

from sscs_core.languages.registry import parse
from sscs_core.records import Edit, SscsError
from sscs_core.syntax import limits


def stairs(indent):
    return "".join(f"{indent(level)}if a:\n" for level in range(600)) + indent(600) + "'x'\n"


REFUSED = {
    "size": ("js", lambda: "a;\n" * 2_000_000, "larger than"),
    "nodes": ("js", lambda: ";;;;;;;;;;\n" * 51_000, "1,000,000 nodes"),
    "line": ("js", lambda: "\n\n" + "a;" * 60_000, "line 3 is longer"),
    "binary": ("go", lambda: "package a\0", "binary"),
    "brackets": ("ts", lambda: "[\n" * 50_000 + "]\n" * 50_000, "nested deeper"),
    "terms": ("java", lambda: "class A { int a = " + "b +\n" * 30_000 + "b; }", "nested deeper"),
    "unclosed": ("js", lambda: "(\n" * 50_000, "syntax error"),
    "spaces": ("py", lambda: stairs(lambda n: " " * n), "indentation"),
    "tabs": ("py", lambda: stairs(lambda n: "\t" * (n // 8) + " " * (n % 8)), "indentation"),
    "form feeds": ("py", lambda: stairs(lambda n: "\f" + " " * n), "indentation"),
    "backslashes": ("py", lambda: stairs(lambda n: " \\\n" * n), "indentation"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_past_a_limit_the_cause_is_named(case):
    suffix, text, cause = REFUSED[case]
    with pytest.raises(SscsError, match=cause):
        parse(f"a.{suffix}", text().encode())


def test_deep_code_within_the_limits_is_read():
    text = "def f():\n return " + "(" * 1900 + "1" + ")" * 1900
    file = parse("a.py", text.encode())
    assert file.definitions()[0].facts.returns
    assert file.same_code(file)


def test_a_slow_parse_is_abandoned(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARSE_SECONDS", 0.05)
    # The scanner reads to the end of a run of comments once for each of them.
    with pytest.raises(SscsError, match="takes longer"):
        parse("a.py", b"def f():\n a\n" + b" # why\n" * 50_000 + b" b\n")


def test_a_buffer_recovers_from_a_refused_edit():
    refused = parse("a.py", b"def f(): pass").edited(Edit(0, 0, "\0"))
    with pytest.raises(SscsError):
        refused.definitions()
    assert refused.edited(Edit(0, 1, "")).definitions()[0].name == "f"


@pytest.mark.parametrize("case", REFUSED)
def test_an_edit_cannot_bring_a_file_past_a_limit(case):
    suffix, text, cause = REFUSED[case]
    with pytest.raises(SscsError, match=cause):
        parse(f"a.{suffix}", b"\n").edited(Edit(0, 0, text())).definitions()


@pytest.mark.parametrize(("rest", "text"), [("+1", ""), ("1", "+")])
def test_a_small_edit_that_deepens_old_code_is_noticed(rest, text):
    deep = "(\n" * 1500 + "1" + ")" * 1500
    file = parse("a.js", f"{deep};\n{rest}{'+1' * 1000}".encode())
    with pytest.raises(SscsError, match="nested deeper"):
        file.edited(Edit(len(deep), len(deep) + 1, text)).definitions()
