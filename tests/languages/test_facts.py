import json
from pathlib import Path

import pytest
from marked import at_cursor, with_doc

from sscs_core.languages.registry import parse
from sscs_core.records import Param

CASES = Path(__file__).parents[3] / "shared" / "cases" / "docstrings.jsonl"


@pytest.mark.skipif(not CASES.exists(), reason="the shared cases are not here")
def test_shared_cases():
    for case in map(json.loads, CASES.read_text("utf-8").splitlines()):
        file = parse(case["filename"], case["source"].removeprefix("\ufeff").encode())
        found = file.definition_on(case["line"])
        facts = found.facts
        assert case == case | {
            "function": found.name,
            "params": [param.name for param in facts.params],
            "type_params": list(facts.type_params),
            "returns": facts.returns,
            "yields": facts.yields,
            "raises": list(facts.raises),
        }
        assert found.doc is None
        assert file.same_code(with_doc(found)), case["id"]


@pytest.mark.parametrize(
    ("suffix", "text", "names"),
    [
        ("py", "class A:\n @classmethod\n def $0f(klass, a): pass", "a"),
        ("py", "class A:\n @x.setter\n def $0x(self, value): pass", "value"),
        ("py", "class A:\n def $0f(*args, **kw): pass", "args kw"),
        ("py", "class A:\n def $0f(  # why\n  self: 'A', a): pass", "a"),
        ("py", "class A:\n if x:\n  def $0f(self, a): pass", "a"),
        ("py", "class A:\n def $0f(a): pass\n f = staticmethod(f)", "a"),
        ("py", "from zope import x\nclass IA(Interface):\n def $0f(reason): pass", "reason"),
        ("py", "def $0f(self, key=lambda a, b: a, *rest: int): pass", "self key rest"),
        ("py", "def $0f(a, \\\n  b): pass", "a b"),
        (
            "py",
            "@dataclass\nclass $0A:\n a: int\n b: ClassVar[int]\n _: KW_ONLY\n c: int = 1",
            "a c",
        ),
        ("py", "class $0A(typing.NamedTuple):\n a: int\n b = 2", "a"),
        ("py", "class $0A:\n a: int", ""),
        ("java", "class A { void $0f(@B(c = 1) final int a, final @B String... b) {} }", "a b"),
        ("java", "class A { class B { $0B(A A.this, int a) {} } }", "a"),
        ("java", "class A { void $0f(@B A this, int a) {} }", "a"),
        ("java", "record $0A<T>(T a, int... b) {}", "a b"),
        ("js", "const $0f = async a => a", "a"),
        ("js", "function $0f(/* a, */ b, ...[c, d]) {}", "b None"),
        ("ts", "class A { $0constructor(private readonly a: B, @C() public b = 1) {} }", "a b"),
        ("ts", "interface A { $0f: (a: B, b?: C) => void }", "a b"),
        ("ts", "function $0f({ a }: B, [c]: D = []) {}", "None None"),
        ("tsx", "const $0F = memo(forwardRef((props, ref) => <a />))", "props ref"),
        ("go", "package a\nfunc $0f(int, string) {}", ""),
        ("go", "package a\nfunc $0f(_ int, a, b string, c ...int) (d int) {}", "a b c"),
        ("go", "package a\nvar $0f = func(a int) {}", "a"),
    ],
)
def test_parameters(suffix, text, names):
    assert [str(param.name) for param in at_cursor(suffix, text).facts.params] == names.split()


@pytest.mark.parametrize(
    ("suffix", "text", "param"),
    [
        (
            "py",
            "def $0f(a: dict[  # keys\n  str,\n  int,\n] = {}): pass",
            Param("a", "dict[str, int]", "{}", optional=True),
        ),
        ("py", "def $0f(**a: int): pass", Param("a", "int", variadic="keyword")),
        ("java", "class A { void $0f(int a[]) {} }", Param("a", "int[]")),
        ("ts", "function $0f(a?: B /* or */ | C) {}", Param("a", "B | C", optional=True)),
        ("js", "function $0f({ a }) {}", Param(None, pattern="{ a }")),
        ("go", "package a\nfunc $0f(a ...int)", Param("a", "int", variadic="positional")),
    ],
)
def test_parameter_details(suffix, text, param):
    assert at_cursor(suffix, text).facts.params == (param,)


@pytest.mark.parametrize(
    ("suffix", "text", "names"),
    [
        ("py", "def $0f[T: (int, str), *Ts, **P](a): pass", "T Ts P"),
        ("java", "class $0A<@B T extends C<U>, U> {}", "T U"),
        ("ts", "class A<T> { $0f<const U extends T>() {} }", "U"),
        ("ts", "type $0A<T, U = T> = T | U", "T U"),
        ("go", "package a\nfunc $0f[T, U any, V ~int]() {}", "T U V"),
    ],
)
def test_type_parameters(suffix, text, names):
    assert list(at_cursor(suffix, text).facts.type_params) == names.split()


@pytest.mark.parametrize(
    ("suffix", "text", "results"),
    [
        ("py", "def $0f():\n return None", ""),
        ("py", "def $0f():\n return  # nothing", ""),
        ("py", "def $0f(a):\n if a: return (None)\n return a", "returns"),
        ("py", "def $0f() -> 'None':\n return g()", ""),
        ("py", "def $0f() -> typing.Never: ...", ""),
        ("py", "def $0f() -> int | None:\n raise NotImplementedError", "returns"),
        ("py", "def $0f() -> Iterator[int]:\n return iter(x)", "returns"),
        ("py", "def $0f():\n g(lambda: (yield))", ""),
        ("py", "def $0f():\n return (a for a in b)", "returns"),
        ("py", "def $0f():\n a = yield\n return a", "returns yields"),
        ("py", "def $0f() -> Generator[int, None, None]:\n yield 1", "yields"),
        ("py", "def $0f() -> Generator[int, None, Any]:\n yield 1", "yields"),
        ("py", "def $0f() -> 'Generator[a[b, c], None, str]':\n yield 1", "returns yields"),
        ("py", "class A:\n def $0__init__(self):\n  return super().__init__()", ""),
        ("java", "class A { Void $0f() { return null; } }", "returns"),
        ("java", "class A { void $0f() { int a = switch (b) { default -> { yield 1; } }; } }", ""),
        ("java", "@interface A { int $0f() default 1; }", "returns"),
        ("js", "function $0f() { return undefined; }", ""),
        ("js", "const $0f = () => void g()", ""),
        ("js", "const $0f = () => () => { return 1 }", "returns"),
        ("js", "function $0f() { g({ get a() { return 1 } }, function* () { yield 1 }) }", ""),
        ("js", "class A { set $0a(b) { return 1 } }", ""),
        ("js", "class A { $0set(b) { return 1 } }", "returns"),
        ("js", "const $0f = function* () { yield 1; return 2 }", "returns yields"),
        ("ts", "async function $0f(): Promise<void> { await g(); return }", ""),
        ("ts", "async function $0f(): Promise<void> { return g() }", "returns"),
        ("ts", "const $0f = (): void => g()", ""),
        ("ts", "const $0f: (a: A) => void = (a) => g(a)", ""),
        ("ts", "function $0f(): A { throw new Odd() }", ""),
        ("ts", "function $0f(): A { throw new Error('Not implemented') }", "returns"),
        ("ts", "class B { $0f(): A { throw new Odd() } }", "returns"),
        ("ts", "function $0f(): void | Promise<void> {}", ""),
        ("ts", "function $0f(): Promise<A | undefined> {}", "returns"),
        ("ts", "function $0f(): () => void {}", "returns"),
        ("ts", "function $0f(a): asserts a is B {}", ""),
        ("ts", "abstract class A { abstract $0f(): B }", "returns"),
        ("ts", "async function* $0f(): AsyncGenerator<A> { yield a }", "yields"),
        ("go", "package a\nfunc $0f() (err error) { return }", "returns"),
        ("go", "package a\nfunc $0f() () {}", ""),
    ],
)
def test_results(suffix, text, results):
    facts = at_cursor(suffix, text).facts
    assert (facts.returns, facts.yields) == ("returns" in results, "yields" in results)


def test_a_generator_names_what_it_yields():
    assert at_cursor("py", "def $0f() -> t.Iterator[a[b, c]]: yield").facts.yield_type == "a[b, c]"
    assert at_cursor("ts", "function* $0f(): Generator<A, void> {}").facts.yield_type == "A"
