import subprocess
import sys

import pytest
from edits import findings, updated


def python(signature, *entries, body="pass", above="", section="Args"):
    listed = "".join(f"        {entry}\n" for entry in entries)
    return f'{above}def f({signature}\n    """Do.\n\n    {section}:\n{listed}    """\n    {body}\n'


def result(entry, **options):
    return python("):", entry, section="Returns", **options)


def raises(listed, body, above=""):
    return python("):", f"{listed}: If so.", section="Raises", body=body, above=above)


def java(method, *tags):
    return "class A {\n/**\n * Do.\n" + "".join(f" * {t}\n" for t in tags) + f" */\n{method}\n}}\n"


def script(code, *tags):
    return "/**\n * Do.\n" + "".join(f" * {tag}\n" for tag in tags) + f" */\n{code}\n"


FAULTY = [
    ("a.js", script("function Shape() {}", "@class Shape", "@param b B."), "SSCS101", "'b'"),
    ("a.py", python("a):", "a: A.", "b: B."), "SSCS101", "'b'"),
    ("a.py", python("a):", "a: A.", "b: B.", above="@functools.cache\n"), "SSCS101", "'b'"),
    ("a.py", python("a, b):", "b: B.", "a: A."), "SSCS102", "'a'"),
    ("a.py", python("a, b):", "a: A."), "SSCS103", "'b'"),
    ("a.py", python("a, **more):", "a: A."), "SSCS103", "'more'"),
    ("a.py", result("The count, or None.", body="print()"), "SSCS104", "return"),
    ("a.py", result("The count.", body="print()", above="async "), "SSCS104", "return"),
    ("a.py", raises("KeyError", "raise ValueError"), "SSCS105", "'ValueError'"),
    ("a.py", raises("KeyError", "raise Odd", "class Odd(OSError): ...\n"), "SSCS105", "'Odd'"),
    ("A.java", java("void f(int... a) {}", "@param a a", "@param b b"), "SSCS101", "'b'"),
    ("A.java", java("@Slow void f() {}", "@param <T> a"), "SSCS101", "'T'"),
    ("A.java", java("abstract void f();", "@return it"), "SSCS104", "return"),
    ("A.java", java("void f() throws B, C {}", "@throws B if"), "SSCS105", "'C'"),
    ("a.js", script("function f(a) {}", "@param a", "@param {x} b.c"), "SSCS101", "'b'"),
    ("a.ts", script("function f(): void { g(); }", "@returns It."), "SSCS104", "return"),
    ("a.py", python("a):", "None"), "SSCS103", "'a'"),
    ("a.py", python("X):", "X: A.", "Theta (float): B."), "SSCS101", "'Theta'"),
    ("a.py", python("):", "Each row.", section="Yields", body="print()"), "SSCS104", "return"),
    ("a.ts", script("function f<T>() {}", "@typeParam T", "@typeParam U"), "SSCS101", "'U'"),
]
SOUND = [
    ("a.py", 'def f(a):\n    """\n    @param a: A.\n    @type L{int}\n    """\n'),
    ("a.js", script("function helper(a) {}", "@class Shape", "@param b B.")),
    ("a.py", python("a):", ":param b: B.", section="Example")),
    ("a.py", python("a):", "Args:", "    b: B.", section="Write it so:")),
    ("a.py", python("a):", "Parameters", "----------", "b : int", section="Write it so:")),
    ("a.py", 'def f(a):\n    """Do.\n\n    ```\n    Args:\n        b: B.\n    ```\n    """\n'),
    ("a.py", python("*args):", "*xs: Some.", "*ys: Others.")),
    ("a.js", "/** @param {string} a @returns {void} */\nfunction f() {}\n"),
    ("a.py", 'def f(a):\n    """Do: it."""\n    return a\n'),
    ("a.py", "def f(a):\n    return a\n"),
    ("a.py", python("a, **more):", "a: A.", "b: B.")),
    ("a.py", python("a):", "a: A.", "b: B.", above="@renamed(b='a')\n")),
    ("a.py", python("ctx, a):", "a: A.", above="@pass_context\n")),
    ("a.py", python("a, _unused):", "a: A.")),
    ("a.py", python("a, b):", "See `g`, and these", "a: A.")),
    ("a.py", python("a, b):", "a: A.", "    b: B.")),
    ("a.py", python("):", "None")),
    ("a.py", python("*args, a, **kwargs):", "a: A.", "*args, **kwargs: Unused.")),
    ("a.js", script("function f(a, b) {}", "@param a", "@param- {x} [b] Hidden.")),
    ("a.js", script("function f() { throwAbstractError(); }", "@returns {string} It.")),
    ("a.py", python("a):", "a: A.", "Default: 3.", "https://example.invalid")),
    ("a.py", python("a):", "b: B.", "  a (int): A.")),
    ("a.py", python("a):", "b: B.", body="x = (")),
    ("a.py", 'def f(type_):\n    r""":param type\\_=int: A."""\n'),
    (
        "a.py",
        'class A:\n    """A.\n\n    :ivar b: B.\n    :type b: int\n    """\n'
        "    def __init__(self): ...\n",
    ),
    ("a.py", result("None", body="print()")),
    ("a.py", result("The count.", body="raise NotImplementedError")),
    ("a.py", result("The count.", body="return None")),
    ("a.py", result("A generator.", body="yield 1")),
    ("a.py", raises("LookupError", "raise KeyError")),
    ("a.py", raises("Base", "raise Imported")),
    ("a.py", raises("Base", "raise Odd", "class Odd(Base): ...\n")),
    ("A.java", java("@Override void f(int a, int b) {}", "@param a a")),
    ("A.java", java("<T> void f(T a) {}", "@param a a")),
    (
        "A.java",
        java("void f() throws IOException { throw new EOFException(); }", "@throws IOException if"),
    ),
    ("a.js", script("function f({ a, b }) {}", "@param a", "@param b")),
    ("a.js", script("function f() { g(arguments); }", "@param a")),
    ("a.js", script("function f(/* a */) { g(); }", "@param a")),
    ("a.js", script("async function f() { g(); }", "@returns {Promise} When done.")),
    ("a.js", script("function f(a) {}", "@template T", "@param {T} a", "@param a.b")),
]


@pytest.mark.parametrize(("name", "source", "code", "subject"), FAULTY)
def test_a_contradiction_is_reported_and_can_be_turned_off(tmp_path, name, source, code, subject):
    [finding] = findings(tmp_path, name, source)
    assert finding.code == code
    assert subject in finding.message
    assert finding.line == source.encode()[: finding.span.start].count(b"\n") + 1
    assert findings(tmp_path, name, source, ignore=[code]) == []


@pytest.mark.parametrize(("name", "source"), SOUND)
def test_what_may_be_true_is_not_reported(tmp_path, name, source):
    assert findings(tmp_path, name, source) == []


@pytest.mark.parametrize(
    ("name", "source", "left"),
    [
        ("a.py", python("a):  # sscs: ignore", "b: B."), []),
        ("a.py", python("\n    a,\n):  # sscs: ignore[SSCS101]", "b: B."), ["SSCS103"]),
        ("a.py", python("a):", "b: B.", above="# sscs: ignore[SSCS101, SSCS103]\n"), []),
        ("a.py", python("a):", "b: B.").replace('    """\n', '    """  # sscs: ignore\n'), []),
        ("a.py", python("a):", "a: A.", "b: B.", above="x = 1  # sscs: ignore\n"), ["SSCS101"]),
        ("a.py", python("a):", "a: A.", "b: B.", body="x = 1  # sscs: ignore"), ["SSCS101"]),
        ("A.java", java("void f() { // sscs: ignore\n}", "@param a a"), []),
        ("A.java", java("void f(\n); // sscs: ignore", "@param a a"), []),
        ("a.js", "// sscs: ignore[SSCS101]\n" + script("const f = () => 1;", "@param a"), []),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_comment_suppresses(tmp_path, name, source, left, newline):
    assert [f.code for f in findings(tmp_path, name, source.replace("\n", newline))] == left


def test_what_is_missing_is_reported_on_request(tmp_path):
    source = 'def f(a, b):\n    """Do."""\n    return a\ndef g(): ...\ndef _h(): ...\n'
    assert [
        f.message for f in findings(tmp_path, "a.py", source, select=["SSCS201", "SSCS202"])
    ] == [
        "f has no parameter section",
        "f has no return section",
        "g has no docstring",
    ]


def test_an_ignored_finding_is_not_mended(tmp_path):
    source = python("a, b, c):", "b: B.", "a: A.")
    after, _ = updated(tmp_path, "a.py", source, ignore=["SSCS102"])
    assert after == python("a, b, c):", "b: B.", "a: A.", "c: The c.")


def test_checking_loads_no_model():
    code = (
        "import sys, sscs_core.service.check;"
        "print({'numpy', 'onnxruntime', 'sscs_core.inference'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("unit", ["a, ", " ", "(", "`"])
def test_a_huge_line_does_not_stall_the_reader(tmp_path, unit):
    source = f'def f(a):\n    """:param a: A.\n    :param {unit * 30_000}!\n    """\n'
    assert findings(tmp_path, "a.py", source, ignore=["SSCS106"]) == []


def go(comment, code="func readAll() {}"):
    return f"package a\n\n// {comment}\n{code}\n"


def overloads(doc, other=""):
    return (
        f"{doc}function f(a: A): A;\n{other}function f(a: B, b: B): B;\nfunction f(...all) {{}}\n"
    )


def tagged(*names):
    return script("", *(f"@param {name} - It." for name in names)).rstrip() + "\n"


@pytest.mark.parametrize(
    ("name", "source", "codes", "change"),
    [
        ("a.go", go("ReadAll reads it."), ["SSCS107"], ("ReadAll reads", "readAll reads")),
        ("a.py", python("a):", "a: A.", "a: Again."), ["SSCS106"], ("a: Again", "    Again")),
        ("a.py", python("a):", "a: A.", "a: A."), ["SSCS106"], ("        a: A.\n", "")),
        (
            "a.js",
            script("function f(a) {}", "@param a - A.", "@param a - B,", "  C."),
            ["SSCS106"],
            ("@param a - B", "  B"),
        ),
        ("a.ts", overloads(tagged("c", "b")), ["SSCS101", "SSCS103"], ("m c", "m a")),
        ("a.ts", overloads(tagged("b"), tagged("a", "b")), ["SSCS101", "SSCS103"], ("m b", "m a")),
    ],
)
def test_a_name_left_behind_is_reported_and_mended(tmp_path, name, source, codes, change):
    assert sorted(f.code for f in findings(tmp_path, name, source)) == codes
    assert updated(tmp_path, name, source)[0] == source.replace(*change, 1)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.go", go("readAll reads it.")),
        ("a.go", go("gRPC is slow here.")),
        ("a.go", go("readAlls are sorted.")),
        ("a.go", go("ReadAll is built on this.", "func readAll() {}\n\nvar _ = ReadAll")),
        ("a.go", go("ReadAll is slow, so readAll reads it.")),
        ("a.js", script("function f(a) {}", "@param [a=1] A.", "@param [a=2] B.")),
        ("a.py", python("a):", "a (int): A count.", "a (str): A name.")),
        ("a.js", script("function f(a) {}", "@param a A.", "@param a.b B.")),
        ("a.ts", overloads(tagged("a", "b"))),
        ("a.ts", overloads(tagged("a", "b")).replace("function", "declare function", 2)),
        ("a.ts", "interface I {\n" + tagged("a", "b") + "f(a: A): A;\nf(a: A, b: B): A;\n}\n"),
        ("a.py", python("a):", "a: A.", "b: B.", above="@overload\n")),
    ],
)
def test_a_name_that_may_be_meant_is_not_reported(tmp_path, name, source):
    assert findings(tmp_path, name, source) == []
