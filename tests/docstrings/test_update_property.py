"""Whatever happens to a signature, an update loses only the entries of removed parameters."""

import re
from collections import Counter

import pytest
from edits import findings, seeded, updated
from hypothesis import given
from hypothesis import strategies as st

NAMES = ["a", "ab", "size", "größe", "items", "b2", "key"]
WORDS = ["plain", "é🙂", "a:b", "(x)", "`size`", "1.", "'q'", "<i>", "{y}", "and,", "key"]

# The comment's frame, the heading, an entry's first lines and the indentation of the others.
PYTHON = ("a.py", 'def f({}):\n    """Sum.', "    ", '    """\n')
STYLES = {
    "google": (*PYTHON, ["Args:"], ["    {} (int): {}"], 8, ["", "Note:", "    closing"]),
    "numpy": (
        *PYTHON,
        ["Parameters", "-" * 10],
        ["{} : int", "  {1}"],
        2,
        ["", "Notes", "-----", "closing"],
    ),
    "sphinx": (*PYTHON, [], [":type {0}: int", ":param {0}: {1}"], 4, ["", "closing"]),
    "javadoc": (
        "A.java",
        "class A {{\n/** Sum.",
        " * ",
        " */\nvoid f({}) {{}}\n}}\n",
        [],
        ["@param {} {}"],
        3,
        ["@see closing"],
    ),
    "jsdoc": (
        "a.js",
        "/** Sum.",
        " * ",
        " */\nfunction f({}) {{}}\n",
        [],
        ["@param {{x}} [{}=1] {}"],
        0,
        ["@see closing"],
    ),
    "tsdoc": (
        "a.ts",
        "/** Sum.",
        " * ",
        " */\nfunction f({}) {{}}\n",
        [],
        ["@param {} - {}"],
        2,
        ["", "@remarks closing"],
    ),
}

names = st.lists(st.sampled_from(NAMES), unique=True, max_size=5)
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join), min_size=1, max_size=3)


def source(style, signature, descriptions, spaced, has_tail):
    name, top, margin, bottom, heading, entry, hang, tail = STYLES[style]
    lines = ["", *heading]
    for param, (first, *rest) in descriptions.items():
        lines += [line.format(param, first) for line in entry]
        lines += [" " * hang + line for line in rest] + [""] * spaced
    body = "".join((margin + line).rstrip() + "\n" for line in lines + tail * has_tail)
    listing = ", ".join(f"int {p}" if style == "javadoc" else p for p in signature)
    return name, f"{top.format(listing)}\n{body}{bottom.format(listing)}"


@pytest.mark.parametrize("style", STYLES)
@seeded
@given(names.filter(bool), names, st.data(), st.booleans(), st.booleans(), st.booleans())
def test_no_text_is_lost(tmp_path, style, old, new, data, spaced, has_tail, crlf):
    descriptions = {
        param: [f"mark{at}x{row} {line}".strip() for row, line in enumerate(data.draw(texts))]
        for at, param in enumerate(old)
    }
    name, before = source(style, new, descriptions, spaced, has_tail)
    before = before.replace("\n", "\r\n" if crlf else "\n")

    after, dropped = updated(tmp_path, name, before.replace(" f(", " $0f("))

    left, came = [p for p in old if p not in new], [p for p in new if p not in old]
    is_rename = len(left) == len(came) == 1 and old.index(left[0]) == new.index(came[0])
    gone = [] if is_rename else left
    for param, lines in descriptions.items():
        for line in lines:
            assert Counter(
                after=after.count(line), dropped="\n".join(dropped).count(line)
            ) == Counter(["dropped" if param in gone else "after"])
    # Each description still stands under its own name, and in the signature's order.
    owners = {
        p: old.index(left[0] if is_rename and p == came[0] else p)
        for p in new
        if is_rename or p in old
    }
    assert re.findall(r"mark(\d)x0", after) == [str(at) for at in owners.values()]
    for param, at in owners.items():
        assert re.search(rf"\b{param}\b(?:\W|int|1)*mark{at}x0", after)
    assert ("closing" in after) == has_tail
    assert after.count("\r\n") == after.count("\n") * crlf
    assert (after == before) == (old == new)
    assert findings(tmp_path, name, after) == []
    assert updated(tmp_path, name, after.replace(" f(", " $0f(")) == (after, ())
