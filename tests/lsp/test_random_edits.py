"""After any edits, the server holds what a fresh open of the same text gives it."""

import hashlib
import random
import re
from pathlib import Path

import pytest
from lsp_client import FULL, GENERATE, Editor, Refused, started
from lsprotocol import converters
from lsprotocol import types as lsp

from sscs_core.features.graph import _Walk
from sscs_lsp.documents import Document

ENCODINGS = ["utf-8", "utf-16", "utf-32"]
STARTS = {
    ".py": 'class Box:\n    def fn_a(self, b="🙂"):\n        return b  # é\n\n'
    "def fn_b(c):\n    raise E(c)\n",
    ".java": 'class Box {\r\n  @A("🙂") int fn_a(int b) { return b; }\r\n  void fn_b() {}\r\n}\r\n',
    ".js": "function fn_a(b = '🙂') { return b; }\rconst fn_b = (c) => c;\n",
    ".ts": "class Box {\n  fn_a(b: string = '🙂') { return b; }\n}\nfunction fn_b() {}",
    ".go": 'package a\n\nfunc fn_a(b int) string { return "🙂" }\n\nfunc fn_b() {}\n',
}
LINE_ENDS = ["\n", "\r\n", "\r"]
PIECES = [
    *LINE_ENDS,
    "🙂",
    "é",
    "\f",
    "\v",
    "\x85",
    "\u2028",
    "\ufeff",
    " ",
    "x",
    "(",
    "}",
    '"',
    "",
]


def random_edit(rng, text, suffix):
    """Most edits leave the code sound, so that there are docstrings to compare."""
    if rng.random() < 0.2:
        start = rng.randint(0, len(text))
        end = min(start + rng.choice([0, 1, 4]), len(text))
        new = "".join(rng.choices(PIECES, k=2))
    else:
        ends = [found.span() for found in re.finditer(r"\r\n|\r|\n", text)]
        start, end = rng.choice(ends or [(0, 0)])
        comment = (" #" if suffix == ".py" else " //") + "".join(rng.choices("🙂é\f\v\x85 ", k=3))
        new = rng.choice(["", comment]) + "".join(rng.choices(LINE_ENDS, k=rng.randint(1, 2)))
    # No position can name the middle of a CRLF.
    start, end = (i - (text[max(i - 1, 0) : i + 1] == "\r\n" and i > 0) for i in (start, end))
    return start, end, new


def edit_randomly(rng, editor, uri, suffix):
    text, edits = editor.texts[uri], []
    for _ in range(rng.randint(1, 3)):
        edits.append(edit := random_edit(rng, text, suffix))
        text = text[: edit[0]] + edit[2] + text[edit[1] :]
    if rng.random() < 0.1:
        editor.texts[uri] = text
        editor.send_changes(uri, [{"text": text}])
    else:
        editor.change(uri, *edits)


async def observed(editor, uri):
    seen = [(await editor.status(uri))["sha1"]]
    for name in re.finditer("fn_", editor.texts[uri]):
        seen.append(await editor.hover(uri, name.start()))
        action = (await editor.actions(uri, name.start())).get(GENERATE)
        try:
            seen.append(action and (await editor.edit_of(action))["documentChanges"][0]["edits"])
        except Refused as refusal:
            seen.append(str(refusal))
    return seen


@pytest.mark.parametrize("encoding", ENCODINGS)
async def test_the_servers_text_hovers_and_edits(encoding, tmp_path):
    rng, compared = random.Random(encoding), 0
    capabilities = FULL | {"general": {"positionEncodings": [encoding]}}
    async with started(tmp_path, capabilities, {"background": False}) as editor:
        assert editor.encoding == encoding
        for suffix, start in [*STARTS.items()] * 2:
            uri = editor.open(tmp_path / f"a{suffix}", start)
            for _ in range(3):
                edit_randomly(rng, editor, uri, suffix)
                await editor.actions(uri, 0)  # so that the next edit has a tree to reuse
            text, edited = editor.texts[uri], await observed(editor, uri)
            assert edited[0] == hashlib.sha1(text.encode()).hexdigest()
            editor.close(uri)
            assert await observed(editor, editor.open(uri, text)) == edited
            editor.close(uri)
            compared += sum(isinstance(each, list) for each in edited)
    assert compared >= 8


class Wired(Editor):
    """An editor wired straight to a Document, where its features can be seen."""

    converter = converters.get_converter()

    def __init__(self, encoding):
        self.encoding, self.texts, self.versions = encoding, {}, {}

    def notify(self, method, **params):
        if method == "textDocument/didOpen":
            item = self.converter.structure(params["textDocument"], lsp.TextDocumentItem)
            self.document = Document.open(item, Path(), self.encoding)
        else:
            sent = self.converter.structure(params, lsp.DidChangeTextDocumentParams)
            for change in sent.content_changes:
                self.document = self.document.changed(change, 0)

    def features(self):
        # Past the cache, which would hide a difference.
        return [(d.span, d.is_broken, _Walk(d).code()) for d in self.document.file.definitions()]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("suffix", STARTS)
def test_the_documents_text_and_features(encoding, suffix):
    rng = random.Random(encoding + suffix)
    for _ in range(15):
        edited, fresh = Wired(encoding), Wired(encoding)
        uri = edited.open(f"file:///a{suffix}", STARTS[suffix])
        for _ in range(10):
            edit_randomly(rng, edited, uri, suffix)
            document = edited.document
            fresh.open(uri, text := edited.texts[uri])
            assert document.file.source.data.decode() == text.removeprefix("\ufeff")
            assert list(document.lines.starts) == list(fresh.document.lines.starts)
            assert edited.features() == fresh.features()
