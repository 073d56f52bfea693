from pathlib import PurePath

import pytest
from marked import at_cursor, with_doc

from sscs_core.languages.registry import LANGUAGES, language_for, parse
from sscs_core.records import SscsError


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        (
            "py",
            "class A:\n def __init__(s):\n  def g(): pass\n async def f(s): pass\nh = lambda: 1",
            "class .A, constructor A.__init__, function .g, method A.f",
        ),
        (
            "java",
            "enum A { B; A() {} interface C { void f(); } D o = new d.D<E>() { void g() {} }; }",
            "class .A, constructor A.A, class A.C, method C.f, method D.g",
        ),
        (
            "js",
            "A.prototype.f = function () {}; exports.g = a => 1; let o = { 'h'() {}, i: () => 1 }",
            "method A.f, function .g, method o.h, method o.i",
        ),
        (
            "js",
            "const A = class { constructor() {} }; module.exports = function f() {}",
            "class .A, constructor A.constructor, function .f",
        ),
        ("js", "const total = sum((a) => a.size); g(function () {}); h(a.b = () => 1)", ""),
        (
            "ts",
            "enum A {}\ntype B = { f(): void }\nnamespace N { export const g = <T>(a) => <T>a }",
            "class .A, class .B, method B.f, function .g",
        ),
        (
            "go",
            "package a\ntype (\nA = int\nB interface{ F() }\n)\nfunc (*C[T]) G(interface{ H() })\n",
            "class .A, class .B, method B.F, method C.G",
        ),
    ],
)
def test_what_is_a_definition(suffix, text, expected):
    found = parse(f"a.{suffix}", text.encode()).definitions()
    assert ", ".join(f"{d.kind} {d.owner}.{d.name}" for d in found) == expected


@pytest.mark.parametrize(
    ("suffix", "text", "flags"),
    [
        ("py", "class _A:\n def $0f(s): return 1", "private"),
        ("py", "class A:\n def $0__len__(s): return 1", ""),
        ("py", "def f():\n class A:\n  def $0g(s): return 1", "nested"),
        ("py", "@typing.overload\ndef $0f(): ...", "overload_stub stub"),
        ("py", "class A:\n @override\n def $0f(s): return 1", "override"),
        ("py", "class A:\n def f(s): 'a'\nclass B(A):\n def $0f(s): return 1", "override"),
        ("py", "class A:\n def f(s): pass\nclass B(A):\n def $0f(s): return 1", ""),
        ("py", "def $0f():\n 'a'\n raise NotImplementedError", "stub"),
        ("py", "def $0f():\n", "broken stub"),
        (
            "java",
            "class A { private class B { @Override int $0f() { g(); } } }",
            "private override",
        ),
        ("java", "class A { B b = new B() { void $0f() {} }; }", "nested stub"),
        ("js", "(function () { function $0f() { g() } })()", ""),
        ("js", "describe('a', () => { function $0f() { g() } })", "nested"),
        ("js", "listen({\n  $0f() { g() },\n})", "nested"),
        ("ts", "export function $0f(a): A\nexport function f(a) {}", "overload_stub stub"),
        ("ts", "declare function $0f(a): A\nfunction g(a) {}", "stub"),
        ("ts", "class A { private override $0f() { g() } }", "private override"),
        ("go", "package a\nfunc f() { type $0a int }", "private nested"),
    ],
)
def test_flags(suffix, text, flags):
    definition = at_cursor(suffix, text)
    names = ("private", "nested", "overload_stub", "override", "stub", "broken")
    assert {name for name in names if getattr(definition, f"is_{name}")} == set(flags.split())


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "@a.b(1)\n@c\nclass $0A(d.E[F], metaclass=G): pass"),
        ("java", "@a.b(1) @c class $0A extends d.E<F> {}"),
        ("ts", "@a.b(1) export @c class $0A extends d.E<F> implements G {}"),
        ("js", "@a.b(1) @c class $0A extends d.E {}"),
    ],
)
def test_decorators_and_bases(suffix, text):
    definition = at_cursor(suffix, text)
    assert (definition.decorators, definition.bases) == (("a.b", "c"), ("d.E",))


def test_relatives():
    text = "class $0A:\n def __init__(s):\n  def g(): pass\n @b\n def f(s): pass"
    cls = at_cursor("py", text)
    assert [member.name for member in cls.members] == ["__init__", "f"]
    assert [(c.name, c.parent.name) for c in cls.constructors] == [("__init__", "A")]
    assert cls.parent is None


def test_a_line_picks_the_name_on_it_or_else_the_innermost():
    file = parse("a.py", b"class A:\n @b\n def f(s):\n  def g(): pass\n  pass\n x = 1\ny = 2")
    picked = [file.definition_on(line) for line in range(10)]
    assert "".join(each.name if each else "-" for each in picked) == "-AffgfA---"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "def a(): pass\ndef b(x, y\n  return x\ndef c(): pass\n"),
        ("py", "def a(): pass\ndef b(x)\n  return x\ndef c(): pass\n"),
        ("py", "def a(): pass\ndef b():\n  return [1, '🙂'\n# why\ndef c(): pass\n"),
        ("js", "function a() {}\nfunction b( {\n  return 1;\n}\nfunction c() {}\n"),
        ("ts", "function a() {}\nconst b = (x) => {\n  g(1,\n};\nfunction c() {}\n"),
        ("java", 'class K {\n int a() {}\n int b() {\n  return "x;\n }\n int c() {}\n}\n'),
        ("java", "class K {\n int a() {}\n int b() {\n  if (x) {\n }\n int c() {}\n}\n"),
        ("go", "package p\nfunc a() {}\nfunc (k K) b() {\n\tif x {\n}\nfunc c() {}\n"),
        ("go", "package p\nfunc a() {}\nfunc b() {\n\tx = [1, 2;\n}\nfunc c() {}\n"),
    ],
)
def test_a_syntax_error_spoils_only_its_own_function(suffix, text):
    file = parse(f"a.{suffix}", text.encode())
    found = [each for each in file.definitions() if each.name != "K"]
    assert [(d.name, d.is_broken) for d in found] == [("a", False), ("b", True), ("c", False)]
    assert file.source.has_error
    assert file.same_code(with_doc(found[-1]))


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "    def f(a):\n        return a"),
        ("java", "public f(int a) { this.a = a; }"),
        ("javascript", "async f(a) { return a }"),
        ("typescript", "private f(a: B): B { return a }"),
        ("go", "func (r R) f(a int) {}"),
    ],
)
def test_a_bare_function_parses(language, code):
    found = LANGUAGES[language].parse_snippet(code)
    assert (found.name, found.facts.params[0].name, found.is_broken) == ("f", "a", False)


def test_suffixes():
    assert language_for("A.PY").name == "python"
    with pytest.raises(SscsError, match="unsupported"):
        parse("a.rb", b"")


def test_coding_lines():
    python = LANGUAGES["python"]
    assert python.encoding(b"#!/bin/python\r# \xe9 coding: latin-1\r") == "iso-8859-1"
    assert python.encoding(b"a = 1\n# coding: latin-1\n") == "utf-8"
    with pytest.raises(SscsError, match="klingon"):
        python.encoding(b"# coding: klingon\n")


@pytest.mark.parametrize("path", ["test_a.py", "src/test/A.java", "a.spec.TS", "a_test.go"])
def test_test_files(path):
    language = language_for(path)
    assert language.is_test(PurePath(path))
    assert not language.is_test(PurePath("contest/latest" + PurePath(path).suffix))


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "def $0f[T = dict[a, b], U: c = d](a): pass"),
        ("java", "class A { void $0f(B @C ... a) {} }"),
        ("java", "class A { void $0f(B a) { switch (a) { case final D e -> {} } } }"),
        ("java", "class A { void $0f(B a) { g(a instanceof b.C(int d)); } }"),
        ("ts", "export type * from 'b'\nfunction $0f(a) { for (using b of a) {} }"),
        ("ts", "class A<in out T> { static accessor b = 1; $0f(a) {} }"),
    ],
)
def test_syntax_newer_than_the_grammar_is_read(suffix, text):
    definition = at_cursor(suffix, text)
    assert not definition.file.source.has_error
    assert [param.name for param in definition.facts.params] == ["a"]
    assert definition.file.same_code(with_doc(definition))
