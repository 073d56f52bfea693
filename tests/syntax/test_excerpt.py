"""An excerpt gives what the whole file's tree gives, or nothing."""

import re
from pathlib import PurePath

import pytest

from sscs_core.features.graph import code_of
from sscs_core.languages.base import SourceFile
from sscs_core.languages.registry import language_for
from sscs_core.project.entries import profile_of
from sscs_core.records import Edit
from sscs_core.service.editor.cursor import glimpsed_at, named_at
from sscs_core.syntax.source import Source

# The start of a class, a member and the end. Every other member gets the doc.
CLASSES = {
    "py": (
        "class C%d:\n",
        "\n    @cached\n    def f%d(self, a):\nDOC        b = a\n\n    # why\n        return b\n",
        "\n",
    ),
    "java": ("class C%d {\n", "\nDOC\n  @Pure\n  int f%d(int a) {\n    return a;\n  }\n", "}\n\n"),
    "js": ("class C%d {\n", "\nDOC\tf%d(a) {\n\t\treturn `${a}`;\n\t}\n", "}\n\n"),
    "ts": ("export class C%d {\n", "\nDOC  f%d(a: T): T {\n    return a;\n  }\n", "}\n\n"),
    "go": ("type C%d int\n", "\nDOCfunc (c C) f%d(a int) int {\n\treturn a\n}\n", "\n"),
}
DOCS = {"py": '        """Do it."""\n', "go": "// Does it.\n"}


def classes(suffix, count=4, members=500):
    start, member, end = CLASSES[suffix]
    doc = DOCS.get(suffix, "  /** Does it. */\n")
    body = "".join((member % n).replace("DOC", doc * (n % 2)) for n in range(members))
    return "".join(start % n + body + end for n in range(count))


def unparsed(suffix, text):
    language = language_for(path := PurePath(f"a.{suffix}"))
    return SourceFile(path, language, Source(text.encode(), language.grammar(path.suffix)))


def seen(definition):
    return code_of(definition), profile_of(definition), bool(definition.doc), definition.is_broken


def agreeing(suffix, text):
    """Look at names all over a text, and give the share that an excerpt answered for."""
    whole, early = unparsed(suffix, text), unparsed(suffix, text)
    names = list(re.finditer(rb"\bf\d+", whole.source.data))
    offsets = [name.start() for name in names[:: len(names) // 20 | 1]]
    found = {offset: glimpse for offset in offsets if (glimpse := glimpsed_at(early, offset))}
    for offset, (span, definition) in found.items():
        real = named_at(whole, offset)
        assert real
        assert (span, seen(definition)) == (real.name_node.byte_range, seen(real))
    assert early.source.is_unparsed
    return len(found) / len(offsets)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("suffix", CLASSES)
def test_a_member_is_found_without_parsing_its_file(suffix, newline):
    assert agreeing(suffix, classes(suffix).replace("\n", newline)) >= 0.9


@pytest.mark.parametrize(
    ("suffix", "opener", "closer"),
    [
        ("py", 'text = """', '"""'),
        ("py", "text = '''", "'''"),
        ("java", "/*", "*/"),
        ("java", 'String text = """', '""";'),
        ("ts", "const text = `", "`;"),
        ("go", "var text = `", "`"),
    ],
)
def test_code_in_a_comment_or_string_is_no_definition(suffix, opener, closer):
    hidden = re.sub(r'""".*"""|/\*.*\*/', "", classes(suffix))
    code = CLASSES[suffix][0] % 9 + CLASSES[suffix][1].replace("DOC", "").replace("f%d", "g")
    code += CLASSES[suffix][2]
    assert agreeing(suffix, f"{code * 2}{opener}\n\n{hidden}{closer}\n\n{code * 2}") == 0


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("java", re.sub(r"(?m)^ +", "", classes("java"))),
        ("java", "class Outer {\n" + re.sub(r"(?m)^(?=.)", "  ", classes("java")) + "}\n"),
        ("js", "(() => {\n" + re.sub(r"(?m)^(?=.)", "\t", classes("js")) + "})();\n"),
        ("py", "if new:\n" + re.sub(r"(?m)^(?=.)", "    ", classes("py"))),
    ],
    ids=["unindented", "nested", "wrapped", "conditional"],
)
def test_a_member_never_lands_in_another_class(suffix, text):
    assert agreeing(suffix, text) < 1


def test_a_long_doc_that_stands_apart_is_not_taken_for_the_files():
    functions = (f"/**{' Long.' * 200} */\n\nfunction f{n}() {{}}\n\n" for n in range(60))
    assert agreeing("js", "let a;\n\n" + "".join(functions)) < 1


def test_a_small_file_or_one_with_a_tree_to_reuse_needs_no_excerpt():
    small, large = (unparsed("py", classes("py", members=n)) for n in (50, 500))
    offset = small.source.data.index(b"f40")
    assert glimpsed_at(large, offset)
    assert large.source.root
    for file in (small, large, large.edited(Edit(0, 0, ""))):
        assert glimpsed_at(file, offset) is None


@pytest.mark.parametrize("opener", ["text = ", "text = rb", "text = str("])
def test_a_stray_mark_on_each_side_does_not_hide_a_string(opener):
    code, stray = "def g(a):\n    return a\n\n" * 100, 'mark = \'"""\'\n\n'
    hidden, closer = classes("py").replace(DOCS["py"], ""), ")" * opener.count("(")
    assert agreeing("py", f'{stray}{code}{opener}"""\n{hidden}"""{closer}\n\n{stray}{code}') == 0
