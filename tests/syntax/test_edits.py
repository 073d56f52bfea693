import gc
import random
import weakref

import pytest

from sscs_core.languages.registry import parse
from sscs_core.records import Edit, Span
from sscs_core.syntax.nodes import walk

SOURCES = {
    "py": 'class A:\n    """🙂"""\n    @b\n    def f(self, é):\n        raise Odd(é)\n\n'
    "def g(a):\n    def h(): yield a\n    return h\n",
    "java": "/** 🙂 */\nclass A {\n  @B\n  int f(int é) {\n    throw new Odd();\n  }\n"
    "  // why\n  A() {}\n}\n",
    "js": "/** 🙂 */\nexport const f = memo((é) => {\n  throw new Odd();\n});\n"
    "A.b = { g(a) { return `${a}` }, h: () => 1 };\n",
    "ts": "@a()\nexport class A {\n  @b(1)\n  // 🙂\n  @c\n  f(é: B): C {\n    return é;\n  }\n"
    "  @d g = () => 1;\n}\nconst h = () => 1, i = () => 2;\n",
    "go": "package a\n\n// A 🙂\ntype A interface {\n\tF(é int)\n}\n\nfunc (a A) g() int {\n"
    "\treturn 1\n}\n\nvar h = func() {}\n",
}
TYPED = ["", "", "x", " ", "\n", "\r", "\r\n", "\f", "🙂", "é", "(", ")", "{", "}", '"', "/*", "#"]


def described(definitions):
    return [
        (d.name, d.line, d.kind, d.owner, d.span, d.facts, d.doc, d.slot, d.is_broken, d.is_nested)
        for d in definitions
    ]


def shape(file):
    return [(n.type, depth, n.byte_range, n.start_point) for n, depth in walk(file.source.root)]


@pytest.mark.parametrize("suffix", SOURCES)
def test_an_edited_file_equals_a_fresh_parse(suffix):
    chance = random.Random(suffix)
    for _ in range(60):
        newline = chance.choice(["\n", "\r\n", "\r"])
        file = parse(f"a.{suffix}", SOURCES[suffix].replace("\n", newline).encode())
        for _ in range(5):
            text = file.source.data.decode()
            start = chance.randrange(len(text))
            ends = (len(text[:i].encode()) for i in (start, start + chance.choice([0, 0, 1, 4])))
            file = file.edited(Edit(*ends, chance.choice(TYPED)))
            if chance.random() < 0.3:  # several edits may come between two parses
                continue
            fresh = parse(file.path, file.source.data)
            assert shape(file) == shape(fresh)
            assert described(file.definitions()) == described(fresh.definitions())


@pytest.mark.parametrize("suffix", SOURCES)
def test_a_search_by_offset_agrees_with_the_whole_list(suffix):
    file = parse(f"a.{suffix}", SOURCES[suffix].encode())
    for offset in range(len(file.source.data) + 1):
        covering = [d.name for d in file.definitions() if d.span.start <= offset < d.span.end]
        assert [d.name for d in file.definitions(Span(offset, offset))] == covering, offset


def test_an_edit_leaves_the_old_version_whole():
    old = parse("a.py", b"def f(a): pass")
    assert old.edited(Edit(4, 5, "longer")).definitions()[0].name == "longer"
    assert old.definitions()[0].name_node.text == b"f"


@pytest.mark.parametrize("suffix", SOURCES)
def test_a_tree_is_freed_without_the_garbage_collector(suffix):
    gc.disable()
    try:
        file = parse(f"a.{suffix}", SOURCES[suffix].encode())
        assert described(file.definitions())
        assert all(each.members is not None for named in file.classes.values() for each in named)
        source = weakref.ref(file.source)
        del file
        assert source() is None
    finally:
        gc.enable()
