import textwrap

import pytest
from marked import at_cursor


@pytest.mark.parametrize(
    ("body", "raised"),
    [
        ("raise Odd('a') from error", "Odd"),
        ("raise (Odd if a else Even)", "Even Odd"),
        ("raise Odd().with_traceback(tb)", "Odd"),
        ("raise OddError.from_code(1)", "OddError"),
        ("raise make_error()", ""),
        ("raise self.error('a')", ""),
        ("raise socket.timeout", "socket.timeout"),
        ("raise LAST_ERROR", ""),
        ("raise", ""),
        ("error = Odd()\nerror.code = 1\nraise error", "Odd"),
        ("error = error\nraise error", ""),
        ("try: raise Odd\nexcept (Even, Odd): pass", ""),
        ("try: raise Odd\nexcept Even: pass", "Odd"),
        ("try: raise Odd\nexcept: pass", ""),
        ("try: raise Odd\nexcept Exception: pass", ""),
        ("try: raise Odd\nexcept* Odd: pass", ""),
        ("try: raise SystemExit\nexcept Exception: pass", "SystemExit"),
        ("try: raise KeyError\nexcept LookupError: pass", ""),
        ("try: raise LookupError\nexcept KeyError: pass", "LookupError"),
        ("try: raise FileNotFoundError\nexcept IOError: pass", ""),
        ("try: raise IOError\nexcept OSError: pass", ""),
        ("try: raise Local\nexcept ValueError: pass", ""),
        ("try: raise a.Error\nexcept b.Error: pass", "a.Error"),
        ("try: g()\nexcept Odd: pass\nelse: raise Odd", "Odd"),
        ("try: g()\nexcept Odd: pass\nfinally: raise Odd", "Odd"),
        ("try: g()\nexcept Even: raise Odd\nexcept Odd: pass", "Odd"),
        ("try: g()\nexcept (Even, Odd) as e: raise e", "Even Odd"),
        ("try: g()\nexcept Even as e: raise Odd from e", "Odd"),
        ("try: g()\nexcept: raise", ""),
        ("try: raise Odd\nexcept: raise", "Odd"),
        ("try:\n try: g()\n except Odd: raise\nexcept Odd: pass", ""),
        ("try:\n def g(): raise Odd\nfinally: pass", ""),
        ("with contextlib.suppress(Odd): raise Odd", ""),
        ("with lock: raise Odd", "Odd"),
    ],
)
def test_python(body, raised):
    text = f"class Local(UnicodeError): pass\ndef $0f():\n{textwrap.indent(body, '  ')}\n"
    assert list(at_cursor("py", text).facts.raises) == raised.split()


@pytest.mark.parametrize(
    ("method", "raised"),
    [
        ("{ throw new a.Odd<B>(); }", "a.Odd"),
        ("throws java.io.IOException { throw new IOException(); }", "java.io.IOException"),
        ("throws @B Odd {}", "Odd"),
        ("{ throw a ? new Odd() : (Even) b; }", "Even Odd"),
        ("{ throw make(); }", ""),
        ("{ var e = new Odd(); throw e; }", "Odd"),
        ("{ Odd e = make(); throw e; }", "Odd"),
        ("{ try { throw new Odd(); } catch (Even | Odd e) {} }", ""),
        ("{ try (A a = b) { throw new Odd(); } catch (final Odd e) {} }", ""),
        ("{ try (A a = b) { throw new Odd(); } }", "Odd"),
        ("{ try { throw new Odd(); } catch (Exception e) {} }", ""),
        ("{ try { throw new AssertionError(); } catch (Exception e) {} }", "AssertionError"),
        ("{ try { throw new EOFException(); } catch (IOException e) {} }", ""),
        ("{ try { throw new Local(); } catch (IllegalArgumentException e) {} }", ""),
        ("throws Odd { try { throw new Odd(); } catch (RuntimeException e) {} }", "Odd"),
        ("{ try { g(); } catch (Even | Odd e) { throw e; } }", "Even Odd"),
        ("throws Odd { try { g(); } catch (Exception e) { throw e; } }", "Odd"),
        ("{ try { g(); } catch (Odd e) {} finally { throw new Odd(); } }", "Odd"),
        ("{ switch (a) { case 1 -> throw new Odd(); } }", "Odd"),
        ("{ class B { B() { throw new Odd(); } } }", ""),
    ],
)
def test_java(method, raised):
    text = f"class A {{ class Local extends NumberFormatException {{}} void $0f() {method} }}"
    assert list(at_cursor("java", text).facts.raises) == raised.split()


@pytest.mark.parametrize("suffix", ["js", "ts"])
@pytest.mark.parametrize(
    ("body", "raised"),
    [
        ("throw new errors.Odd", "errors.Odd"),
        ("throw TypeError('a')", "TypeError"),
        ("throw 'a'", ""),
        ("throw makeError()", ""),
        ("throw Object.assign(new Odd(), { a })", "Odd"),
        ("const e = new Odd(); e.a = 1; throw e", "Odd"),
        ("try { throw new Odd() } finally {}", "Odd"),
        ("try { throw new Odd() } catch (e) { throw new Even() }", "Even"),
        ("try { throw new Odd() } catch (e) { throw e }", "Odd"),
        ("try { g() } catch (e) { throw e }", ""),
        ("g(() => { throw new Odd() })", ""),
    ],
)
def test_scripts(suffix, body, raised):
    assert list(at_cursor(suffix, f"function $0f() {{ {body} }}").facts.raises) == raised.split()


@pytest.mark.parametrize(
    ("suffix", "text", "raised"),
    [
        ("py", "class A:\n def $0f(s): raise self.g()\n def g(s):\n  e = Odd()\n  return e", "Odd"),
        ("py", "class A:\n def $0f(s): raise other.g()\n def g(s): return Odd()", ""),
        ("py", "class A:\n def $0f(s): raise self.g()\nclass B:\n def g(s): return Odd()", ""),
        ("py", "def $0f(): raise g()\ndef g(): return Odd() if a else Even()", "Even Odd"),
        ("py", "def $0f(g): raise g()\ndef g(): return Odd()", ""),
        ("py", "def $0f():\n try: raise g()\n except Odd: pass\ndef g(): return Odd()", ""),
        ("py", "def $0f(): raise g()\ndef g(): return g()", ""),
        (
            "java",
            "class A { void $0f() { throw g(1); } Odd g(int a) { return new Odd(); } }",
            "Odd",
        ),
        ("java", "class A { void $0f() { throw g(a); } <T> T g(T a) { return a; } }", ""),
        ("js", "function $0f() { throw g() }\nconst g = () => new Odd()", "Odd"),
        ("ts", "class A { $0f() { throw this.#g() }\n #g() { return new Odd() } }", "Odd"),
    ],
)
def test_a_helper_in_the_same_file_is_followed(suffix, text, raised):
    assert list(at_cursor(suffix, text + "\n").facts.raises) == raised.split()
