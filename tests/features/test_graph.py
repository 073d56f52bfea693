from pathlib import Path

import pytest
import tiny
from hypothesis import given, settings
from hypothesis import strategies as st

from sscs_core.features import graph
from sscs_core.languages.registry import parse
from sscs_core.records import Edit

# Each file, without and with a docstring.
FILES = {
    "a.py": ("def area(w, h):\n%s    size = w * h\n    return size\n", '    """Says x."""\n'),
    "A.java": (
        "class A {\n%s  int area(int w, int h) { int size = w * h; return size; }\n}\n",
        "/** x */\n",
    ),
    "a.js": ("%sfunction area(w, h) { const size = w * h; return size; }\n", "/** x */\n"),
    "a.ts": (
        "%sconst area = (w: number, h: number) => { let size = w * h; return size; };\n",
        "/** x */\n",
    ),
    "a.go": (
        "package a\n\n%sfunc area(w, h int) int {\n\tsize := w * h\n\treturn size\n}\n",
        "// area x.\n",
    ),
}


def codes(file):
    return [graph._Walk(definition).code() for definition in file.definitions()]


def codes_in(name, text):
    return codes(parse(Path(name), text.encode()))


def flows(code):
    return {(code.labels[a], code.labels[b]) for a, b in code.flows}


def test_nodes_are_in_preorder_without_punctuation_or_chains():
    code = tiny.code("def f(a, b):\n    return (a + g(b, 1))\n")
    assert " ".join(code.labels) == (
        "<function_definition> f <parameters> a b <return_statement>"
        " <binary_operator> a + <call> g b 1"
    )
    assert code.parents == (-1, 0, 0, 2, 2, 0, 5, 6, 6, 6, 9, 9, 9)


@pytest.mark.parametrize("name", FILES)
def test_data_flows_from_parameters_to_the_assigned_name_to_its_use(name):
    code = codes_in(name, FILES[name][0] % "")[-1]
    assert flows(code) == {("w", "w"), ("h", "h"), ("size", "w"), ("size", "h"), ("size", "size")}


def test_a_use_is_joined_to_its_last_definition():
    code = tiny.code("def f(x):\n    x = x + 1\n    return y.x, x\n")
    parameter, target, read, member, result = (i for i, t in enumerate(code.labels) if t == "x")
    assert {(read, parameter), (target, read), (result, target)} <= set(code.flows)
    assert all(member not in edge for edge in code.flows)


@pytest.mark.parametrize("name", FILES)
def test_a_docstring_does_not_change_the_features(name):
    text, doc = FILES[name]
    assert codes_in(name, text % doc) == codes_in(name, text % "")


def test_docs_of_members_stay_out_of_a_class():
    text = (
        'class A:\n    """Secret."""\n    def f(self):\n        """Secret."""\n        # secret\n'
    )
    assert "secret" not in repr(codes_in("a.py", text + "        return 1\n")).lower()


def test_a_line_is_a_statement_whatever_the_layout():
    tight = tiny.code("def f(a, b):\n    if a: return g(a, b)\n")
    loose = tiny.code("def f(\r\n\ta,\r\n\tb,\r\n):\r\n\tif a:\r\n\t\treturn g(a,\r\n  b)")
    assert tight == loose
    assert tight.lines == (("f", "def", "a", "b"), ("if", "a"), ("return", "g", "a", "b"))


def test_a_huge_function_is_cut_short():
    code = tiny.code("def f():\n" + "    x = y + 1\n" * 2000)
    assert len(code.labels) == graph.MAX_NODES


def test_an_edit_featurizes_only_the_function_it_touched():
    text = "".join(f"def counted_{i}(a):\n    return a + {i}\n" for i in range(20))
    file = parse(Path("a.py"), text.encode())
    for definition in file.definitions():
        graph.code_of(definition)
    before, at = graph.featurized(), text.index("a + 7")
    renamed = [graph.code_of(d) for d in file.edited(Edit(at, at + 1, "b")).definitions()]
    assert graph.featurized() - before == 1
    assert "b" in renamed[7].labels


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(
        st.tuples(
            st.integers(0, 400),
            st.integers(0, 6),
            st.sampled_from(["", "x", "\n", "(", "é🙂", " + h"]),
        ),
        max_size=6,
    ),
)
def test_features_after_edits_equal_those_of_a_fresh_parse(name, edits):
    text = (FILES[name][0] % "") * 2
    file = parse(Path(name), text.encode())
    for place, length, new in edits:
        start = place % (len(text) + 1)
        end = min(start + length, len(text))
        file = file.edited(Edit(len(text[:start].encode()), len(text[:end].encode()), new))
        text = text[:start] + new + text[end:]
        assert [graph.code_of(d) for d in file.definitions()] == codes_in(name, text)
