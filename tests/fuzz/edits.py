"""An editor's changes, and the edits that we make in turn.

The document holds the text that the protocol prescribes and the tree of a fresh parse. Whatever
code results, documenting it changes nothing else, and leaves nothing to do.
"""

import re
from pathlib import Path

from edits import prose_for
from lsprotocol import types as lsp

from benchmarks.docstrings.parsers.program import program
from fuzz.pieces import Pieces, pick
from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.languages.registry import language_for, parse
from sscs_core.project.settings import Settings
from sscs_core.service.check import check
from sscs_core.service.document import asks_for, insertion, is_left_out
from sscs_core.service.rewrite import spliced
from sscs_core.syntax.nodes import walk
from sscs_lsp.documents import Document
from sscs_lsp.names import ENCODINGS

PIECES = Pieces(
    *("\n", "\r\n", "\r", "\n    ", "\n\t", "\\\n", "\f", "\x85", "\u2028", "\ufeff", "🙂", "é"),
    *("def ", "class ", "async ", "lambda ", "return ", "yield ", "raise ", "throw new ", "pass"),
    *("function ", "export ", "default ", "const ", "static ", "get ", "interface ", "enum "),
    *("func ", "type ", "var ", "record ", "void ", "int ", "=>", "...", "@a", "<T>", "(a)", "{}"),
    *("/** A. */", "/* a */", "// a\n", "# a\n", "//go:a\n", "// @ts-ignore\n", '"""', "/**", "*/"),
)
START = {
    ".py": 'class A:\n    @b\n    def f(self, é="🙂"):\n        raise B(é)\n\ndef g(*a): yield a\n',
    ".java": "class A<T> {\n  @B\n  int f(int é) { throw new C(); }\n  // 🙂\n  A() {}\n}\n",
    ".js": "export const f = (é) => `${é}🙂`;\nA.b = {\n  g({ a }) { throw new C() },\n};\n",
    ".ts": "@a()\nexport class A {\n  @b f(é: B): C { return é }\n  g = () => 1;\n}\ntype D = 1;\n",
    ".go": "package a\n\ntype A interface {\n\tF(é int)\n}\n\nfunc (a A) g() int { return 1 }\n",
}
# A byte each for the language and the encoding. Then the changes: two positions and a text.
SEEDS = [
    bytes([suffix, encoding]) + b"\0".join([b"\2\3\2\5a\x81", b"\1\x7f\2\1\x8a", b"\4\1\4\1\x80"])
    for suffix in range(len(START))
    for encoding in range(len(ENCODINGS))
]


def run(data):
    if len(data) < 2:
        return
    suffix, encoding = pick([*START], data[0]), pick([*ENCODINGS], data[1])
    text = START[suffix]
    item = lsp.TextDocumentItem(f"untitled:a{suffix}", language_for(f"a{suffix}").name, 0, text)
    document = Document.open(item, Path(), encoding)
    for change in data[2:].split(b"\0")[:6]:
        if len(change) < 4:
            continue
        if change[0] < 128:  # else two changes come between two parses
            document.file.source.root  # noqa: B018
        ends = [lsp.Position((change[at] - 1) % 16, change[at + 1] - 1) for at in (0, 2)]
        start, end = sorted(index_of(text, each, encoding) for each in ends)
        new = PIECES.text(change[4:])
        text = text[:start] + new + text[end:]
        event = lsp.TextDocumentContentChangePartial(lsp.Range(*ends), new)
        if change[2] >= 224:
            event = lsp.TextDocumentContentChangeWholeDocument(text)
        document = document.changed(event, 0)
    fresh = parse(f"a{suffix}", text.removeprefix("\ufeff").encode())
    assert document.file.source.data == fresh.source.data
    assert shape(document.file) == shape(fresh)
    edits = insertions(fresh)
    for edit in edits:  # they reach the editor at the same places
        ends = document.text_edit(edit).range
        head = text[: index_of(text, ends.start, encoding)].removeprefix("\ufeff")
        assert len(head.encode()) == edit.start
    if not fresh.source.has_error:
        vet_documenting(fresh, edits)


def index_of(text, position, encoding):
    """Convert a position in the plainest way."""
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)
    index, (codec, unit) = len("".join(lines[: position.line])), ENCODINGS[encoding]
    room = position.character * unit
    for character in "".join(lines[position.line : position.line + 1]).rstrip("\r\n"):
        room -= len(character.encode(codec))
        index += room >= 0
    return index


def shape(file):
    return [(n.type, depth, n.byte_range, n.start_point) for n, depth in walk(file.source.root)]


def insertions(file):
    style = CONVENTIONS[file.language.styles[0]].default
    return sorted(
        insertion(each, style, prose_for(asks_for(each, style)))
        for each in file.definitions()
        if not (each.doc or each.is_broken or is_left_out(each))
    )


def vet_documenting(file, edits):
    is_python, before = file.path.suffix == ".py", file.source.data
    if is_python and program(before) is None:
        return  # our grammar is the more lenient
    after = parse(file.path, spliced(before, edits))
    assert not is_python or program(before) == program(after.source.data)
    assert file.same_code(after)
    assert not insertions(after)
    assert len(check(after, Settings())) <= len(check(file, Settings()))
