import pytest
from marked import at_cursor, with_doc

from sscs_core.languages.registry import parse

# `$0` is in the definition, and the doc goes where `«...»` stands, replacing any `⟦...⟧`.
PLACES = [
    ("py", 'def $0f():  # noqa«\n  """Doc."""»\n  # why\n  pass\n'),
    ("py", 'def $0f(a):\n  # type: (int) -> None«\n  """Doc."""»\n  pass\n'),
    ("py", 'def $0f():«\n\t"""Doc."""»\n\n\tpass'),
    ("py", 'def $0f():«\n  """Doc."""»\n  f"{a}"\n'),
    ("py", 'def $0f():«\n  """Doc."""»\n  b"a"\n'),
    ("py", 'def $0f():«\n  """Doc."""»\n  "a".join(b)\n'),
    ("py", 'def $0f():«\n  """Doc."""»\n  "a", "b"\n'),
    ("py", 'def $0f():⟦ ⟧«\n    """Doc."""\n    »a; b  # why\n'),
    ("py", 'def $0f():⟦ \\\n  ⟧«\n    """Doc."""\n    »pass\n'),
    ("py", 'if a:\n\tdef $0f():⟦ ⟧«\n\t\t"""Doc."""\n\t\t»pass\n'),
    ("py", 'class A:\n  def $0f(s):⟦⟧«\n    """Doc."""\n    »...\n'),
    ("py", 'class $0A:«\n  """Doc."""\n»\n  a = 1\n'),
    ("py", 'class $0A:«\n  """Doc."""»\n\n  a = 1\n'),
    ("java", "class A {\n  «/** Doc. */\n  »@B void $0f() {}\n}"),
    ("java", "class A {\n  // why\n  «/** Doc. */\n  »void $0f() {}\n}"),
    ("java", "class A {\n  /* why */\n  «/** Doc. */\n  »void $0f() {}\n}"),
    ("java", "class A {\n  /**** Part ****/\n  «/** Doc. */\n  »void $0f() {}\n}"),
    ("java", "class A {\n  «/** Doc. */\n  »//noinspection a\n  void $0f() {}\n}"),
    ("java", "class A {\n  «/** Doc. */\n  »@B /** Lost. */ void $0f() {}\n}"),
    ("java", "class A {\n  int a;⟦ ⟧«\n  /** Doc. */\n  »void $0f() {} int b;\n}"),
    ("java", "class A {⟦ ⟧«\n    /** Doc. */\n    »void $0f() {} }"),
    ("java", "/** Copyright 2020 A. */\n«/** Doc. */\n»class $0A {}"),
    ("js", "#!/usr/bin/env node\n«/** Doc. */\n»function $0f() {}"),
    ("js", "/** Helpers. */\n\n«/** Doc. */\n»function $0f() {}"),
    ("js", "/** @license MIT */\n«/** Doc. */\n»function $0f() {}"),
    ("js", "a;\n/** @typedef {B} C */\n«/** Doc. */\n»function $0f() {}"),
    ("js", "«/** Doc. */\n»// eslint-disable-next-line\nfunction $0f() {}"),
    ("js", "«/** Doc. */\n»/* istanbul ignore next */ function $0f() {}"),
    ("js", "«/** Doc. */\n»/** @__NO_SIDE_EFFECTS__ */\nfunction $0f() {}"),
    ("js", "a; // eslint-disable-line\n«/** Doc. */\n»function $0f() {}"),
    ("js", "«/** Doc. */\n»module.exports.f = exports.g = $0() => {}"),
    ("js", "const a = 1,\n  «/** Doc. */\n  »$0f = () => {}"),
    ("js", "«/** Doc. */\n»export default $0() => {}"),
    ("js", "class A {\n  «/** Doc. */\n  »@b\n  static $0#f() {}\n}"),
    ("ts", "// why\n«/** Doc. */\n»// @ts-ignore\n// more\nexport const $0f = (() => {}) as A"),
    ("ts", "«/** Doc. */\n»@A()\nexport abstract class $0B {}"),
    ("ts", "«/** Doc. */\n»export declare function $0f(): void"),
    ("ts", "class A {\n  «/** Doc. */\n  »@$0b()\n  // why\n  @c\n  f() {}\n}"),
    ("ts", "/** One. */\nfunction f(a: A): B\n«/** Doc. */\n»function $0f(a) {}"),
    ("go", "package a\n\n«// Doc.\n//\n»//export F\n//go:nosplit\nfunc $0F() {}\n"),
    ("go", "package a\n\n«// Doc.\n//\n»//nolint\nfunc $0F() {}\n"),
    ("go", "package a\n\nvar a = 1 // why\n«\n// Doc.\n»func $0F() {}\n"),
    ("go", "package a\n\n// Group.\ntype (\n\t«// Doc.\n\t»$0A int\n)\n"),
    ("go", "package a\n\n«// Doc.\n»$0type A int"),
    ("go", "package a\n\ntype A interface {\n\tE()\n\t«// Doc.\n\t»$0F()\n}\n"),
]


def keep(text, kept, dropped):
    while dropped[0] in text:
        text = text[: text.index(dropped[0])] + text[text.index(dropped[1]) + 1 :]
    return text.replace(kept[0], "").replace(kept[1], "")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("suffix", "text"), PLACES)
def test_a_new_doc_goes_in_its_place(suffix, text, newline):
    if "\n" not in keep(text, "⟦⟧", "«»"):
        newline = "\n"
    text = text.replace("\n", newline)
    definition = at_cursor(suffix, keep(text, "⟦⟧", "«»"))
    assert definition.doc is None
    after = with_doc(definition)
    assert after.source.data.decode() == keep(text, "«»", "⟦⟧").replace("$0", "")
    assert definition.file.same_code(after)
    documented = at_cursor(suffix, keep(text, "«»", "⟦⟧"))
    assert after.source.text(documented.doc).strip('"/* ') == "Doc."


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", "def $0f():\n  # why\n  «r'a'»\n"),
        ("py", 'def $0f(): «"a"»; return 1'),
        ("py", 'def $0f():\n  («"a"\n  "b"»)'),
        ("java", "class A { «/** a */» void $0f() {} }"),
        ("java", "class A {\n«/** a */»\n\n// why\n@B void $0f() {} }"),
        ("java", "class A {\n«/// a\r\n/// b»\r\nvoid $0f() {} }"),
        ("js", "«/** Check the license and copyright. */»\nfunction $0f() {}"),
        ("js", "«/** a */»\n// eslint-disable-next-line\nexport function $0f() {}"),
        ("js", "const $0f = «/** a */» () => {}"),
        ("ts", "class A {\n@b\n«/** a */»\n$0f() {} }"),
        ("go", "package a\r\n«// F a.\r\n//\r\n// b»\r\n//\r\n//go:noinline\r\nfunc $0F() {}\r\n"),
        ("go", "package a\n«/* F a. */»\nfunc $0F() {}\n"),
    ],
)
def test_an_existing_doc_is_found(suffix, text):
    definition = at_cursor(suffix, text.replace("«", "").replace("»", ""))
    assert (
        definition.file.source.text(definition.doc) == text[text.index("«") + 1 : text.index("»")]
    )


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        ("py", "def f():\n a\n b\n", "def f():\n a\nb\n"),
        ("py", "def f(): a", "def f(): b"),
        ("py", "def f(): 'x'; 'a\\n b'", "def f(): 'x'; 'a\\n  b'"),
        ("py", "def f():\n a  # why\n", "def f():\n a\n"),
        ("py", "def f():\n a\n", "def f():\n 'x'\n 'y'\n a\n"),
        ("py", "def f():\n a\n", "def f():\n f'{x}'\n a\n"),
        ("py", "def f():\n a\n", "def f():\n '''C:\\users'''\n a\n"),
        ("py", "def f():\n a\n", "def f():\n '''x'''y'''\n a\n"),
        ("py", "def f():\n  a\n", "def f():\n 'x'\n  a\n"),
        ("py", "def f():\n\ta\n", "def f():\n        'x'\n\ta\n"),
        ("py", "def f():\n a\n", "def f(): 'x'\n a\n"),
        ("py", "def f(:\n a\ndef g(): b\n", "def f(:\n c\ndef g(): b\n"),
        ("java", "class A {}", "/** x */ int a; /* */ class A {}"),
        ("java", "class A {}", "/** \\u002a/ class B {} /* */ class A {}"),
        ("java", "class A {}", "/** C:\\users */ class A {}"),
        ("js", "function f() { return a }", "function f() { return\na }"),
        ("js", "// why\nfunction f() {}", "/** x */\nfunction f() {}"),
        ("js", "a = `${b} `", "a = `${b}  `"),
        ("js", "function f( {\n  a\n}\nfunction g() {}", "function f( {\n  b\n}\nfunction g() {}"),
        ("go", "package a\n//go:noinline\nfunc f() {}\n", "package a\n// x\nfunc f() {}\n"),
        ("go", "package a\nfunc f() {}\n", "package a\n// x\n//go:noinline\n// y\nfunc f() {}\n"),
    ],
)
def test_any_other_change_is_not_the_same_code(suffix, before, after):
    old, new = (parse(f"a.{suffix}", text.encode()) for text in (before, after))
    assert not old.same_code(new)


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        ("py", "def f():\n 'x'\n a\n", "def f():\n '''y\\n\n z'''\n a\n"),
        ("java", "/** x */ class A {}", "/** \\\\users \\u00e9\n */ class A {}"),
        ("go", "package a\n// x\nfunc f() {}\n", "package a\n// y\n//\n// z\nfunc f() {}\n"),
    ],
)
def test_a_rewritten_doc_is_the_same_code(suffix, before, after):
    old, new = (parse(f"a.{suffix}", text.encode()) for text in (before, after))
    assert old.same_code(new)
