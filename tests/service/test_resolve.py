import pytest

from sscs_core.languages.registry import parse
from sscs_core.service.resolve import resolve_call

# `$0` is on the call and `$1` on the name that it must resolve to; without `$1`, to nothing.
PY = "def f(): pass\n"
CASES = [
    {"a.py": "def $1f(): pass\ndef g(): $0f(f=1)"},
    {"a.py": PY + "def g():\n def $1f(): pass\n $0f()"},
    {"a.py": PY + "g($0f)"},
    {"a.py": PY + "def g(*, f=1): $0f()"},
    {"a.py": PY + "def g():\n $0f()\n for a, (b, f) in c: pass"},
    {"a.py": PY + "with a as f: $0f()"},
    {"a.py": PY + "[$0f() for f in a]"},
    {"a.py": PY + "match a:\n case [f]: $0f()"},
    {"a.py": PY + "g(lambda f: $0f())"},
    {"a.py": PY + "def g():\n global f\n f = 1\n$0f()"},
    {"a.py": PY + "from b import *\n$0f()"},
    {"a.py": PY + PY + "$0f()"},
    {"a.py": PY + "a.$0f()"},
    {"a.py": "def $1f(): pass\nclass A:\n def f(s): $0f()"},
    {"a.py": "class A:\n def $1f(s): pass\nclass B(A):\n def g(self): self.$0f()"},
    {"a.py": "class A:\n def f(s): pass\n def g(self):\n  self.f = 1\n  self.$0f()"},
    {"a.py": "class A:\n @property\n def f(s): pass\n def g(self): self.$0f()"},
    {"a.py": "class A(A):\n def g(self): self.$0f()"},
    {"a.py": "from b import f as g\n$0g()", "b.py": "def $1f(): pass"},
    {"a.py": "from b import f\n$0f()", "b.py": "from a import f"},
    {"a.py": "from os import f\n$0f()", "p/os.py": PY},
    {
        "tests/a.py": "import p.b\nimport p.c\np.b.A.$0f()",
        "src/p/__init__.py": "",
        "src/p/b.py": "class A:\n def $1f(): pass",
    },
    {
        "p/q/a.py": "from .. import f\n$0f()",
        "p/__init__.py": "from .b import f",
        "p/b.py": "def $1f(): pass",
    },
    {"p/a.py": "from . import b\nb.$0f()", "p/__init__.py": "", "p/b.py": "def $1f(): pass"},
    {"A.java": "class A { void $1f() {} class B { void g(int f) { $0f(); } } }"},
    {"A.java": "class A { void f(int a) {} void f(long a) {} void g() { $0f(1); } }"},
    {"A.java": "class A { void f() {} class B extends C { void g() { $0f(); } } }"},
    {"A.java": "class A { void f() {} void g() { h().$0f(); } }"},
    {"A.java": "class A extends C { void f() {} void g() { this.$0f(1); } }"},
    {"A.java": "class A { $1A(int a) {} Object o = new $0A(1); }"},
    {"A.java": "class A { void g(B b) { b.$0f(); } }", "B.java": "class B { void $1f() {} }"},
    {"A.java": "class A { void g(C B) { B.$0f(); } }", "B.java": "class B { void f() {} }"},
    {
        "A.java": "class A extends B { void f(int a) { $0f(1); } }",
        "B.java": "class B { void f(long a) {} }",
    },
    {
        "src/test/java/p/A.java": "package p; import static q.B.f; class A { int a = $0f(); }",
        "src/main/java/q/B.java": "package q; class B { static int $1f() {} }",
    },
    {"a.js": "const $1f = () => 1; { let f } function g({ f: h }) { $0f() }"},
    {"a.js": "function f() {} function g({ a: [f] = [] }) { $0f() }"},
    {"a.js": "function f() {} function g() { { var f } $0f() }"},
    {"a.js": "function f() {} for (const f of a) $0f()"},
    {"a.js": "function f() {} try {} catch (f) { $0f() }"},
    {"a.js": "function f() {} g(f => $0f())"},
    {"a.js": "let f = () => 1; function g() { f = h } $0f()"},
    {"a.js": "class A { $1f() {} static f() {} g() { h(() => this.$0f()) } }"},
    {"a.js": "class A { f() {} g() { h(function () { this.$0f() }) } }"},
    {"a.ts": "function f(a: A); function f(a) {} $0f(1)"},
    {"a.ts": "function f() {} function g(f?: A) { $0f() }"},
    {"a.ts": "import { f as g } from './b.js'; $0g()", "b.ts": "export const $1f = () => 1"},
    {"a.ts": "import G from './b'; new $0G()", "b/index.ts": "export default class $1F {}"},
    {"a.js": "import { f } from 'b'; $0f()", "b.js": "export function f() {}"},
    {"a.js": "import { f } from './b'; $0f()", "b.js": "function f() {}"},
    {
        "a.js": "import * as b from './b'; b.$0f()",
        "b.js": "export * from './c'",
        "c.js": "function $1g() {}\nexport { g as f }",
    },
    {"a.js": "const { f } = require('./b'); $0f()", "b.js": "module.exports = { $1f() {} }"},
    {"a.js": "const b = require('./b'); b.$0f()", "b.js": "exports.$1f = function () {}"},
    {"a.go": "package a\nfunc g() { $0f() }\n", "b.go": "package a\nfunc $1f() {}\n"},
    {"a.go": "package a\nfunc f() {}\nfunc g() { a, f := h(); $0f() }\n"},
    {"a.go": "package a\nfunc (A) f() {}\nfunc (B) $1f() {}\nfunc (b *B) g() { b.$0f() }\n"},
    {
        "a.go": "package a\nfunc g() { $0f() }\n",
        "f_linux.go": "package a\nfunc f() {}\n",
        "f_windows.go": "package a\nfunc f() {}\n",
    },
    {
        "a.go": 'package a\nimport "x.org/m/b"\nfunc g() { b.$0F() }\n',
        "go.mod": "module x.org/m\n",
        "b/c.go": "package b\nfunc $1F() {}\n",
    },
]


def write(root, files):
    """Save the files, and return the path and offset of each mark."""
    marks = {}
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("$0", "").replace("$1", ""))
        for mark, other in (("$0", "$1"), ("$1", "$0")):
            if mark in text:
                marks[mark] = path, text.replace(other, "").index(mark)
    return marks


def resolve(root, mark, **options):
    path, offset = mark
    return resolve_call(parse(path, path.read_bytes()), offset, root, **options)


@pytest.mark.parametrize("files", CASES, ids=lambda files: next(iter(files.values()))[-50:])
def test_a_call_resolves_only_without_doubt(tmp_path, files):
    marks = write(tmp_path, files)
    call = resolve(tmp_path, marks["$0"])
    found = call and (call.definition.file.path, call.definition.name_node.start_byte)
    assert found == marks.get("$1")


def test_an_open_buffer_goes_before_the_disk(tmp_path):
    marks = write(tmp_path, {"a.py": "from b import f\n$0f()", "b.py": PY})
    buffer = parse(tmp_path / "b.py", b"def f(unsaved): pass")
    call = resolve(tmp_path, marks["$0"], opened={buffer.path: buffer}.get)
    assert call.definition.facts.params[0].name == "unsaved"
    assert call.span == (16, 17)


def test_nothing_outside_the_project_is_read(tmp_path):
    files = {"in/a.js": "import { f } from '../b'; $0f()", "b.js": "export function f() {}"}
    marks = write(tmp_path, files)
    assert resolve(tmp_path, marks["$0"])
    assert resolve(tmp_path / "in", marks["$0"]) is None
    assert resolve(None, marks["$0"]) is None
