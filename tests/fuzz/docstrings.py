"""A doc comment of any text: read, checked, mended, and taken as the prose of a new one.

An update mends all that is reported, or refuses. No word is lost, and no code changes.
"""

import tempfile
from pathlib import Path

from edits import prose_for

from benchmarks.docstrings.parsers.program import program
from benchmarks.docstrings.updates import mended, words
from fuzz.pieces import Pieces, pick
from sscs_core.docstrings.reading import prose_of
from sscs_core.languages.registry import parse
from sscs_core.project.settings import Settings
from sscs_core.project.style import Styles
from sscs_core.records import SscsError
from sscs_core.service.check import check_definition
from sscs_core.service.document import asks_for, insertion

PIECES = Pieces(
    *("\n", "\n\n", "\n    ", "\n        ", "\n\t", "Args:", "Returns:", "Raises:", "Yields:"),
    *("Attributes:", "Keyword Args:", "Example:", "Parameters\n----------", "Returns\n-------"),
    *("Raises\n------", "Notes\n-----", ":param ", ":type ", ":return:", ":rtype:", ":raises "),
    *("@param ", "@return ", "@returns ", "@throws ", "@template ", "@see ", "{@link ", "{int} "),
    *("size", "items", "old", "*args", "**more", "None", "KeyError", "IOException", "<T>", " : "),
    *(": ", " - ", " (int)", "Some words.", ">>> ", ".. note::", "```", "<p>", "&amp;", "\\u"),
    *('"""', "*/", "é", "🙂", "\u2028", "\x85", "\ue000", "getSize is ", "word " * 20),
)
GOOGLE = (
    "Do.\n\nArgs:\n    size (int): Some words.\n    old: More\n        text.\n\nReturns:\n    It."
)
NUMPY = "Do.\n\nParameters\n----------\nold, size : int\n    Some words.\n\nRaises\n------\nOSError"
SPHINX = "Do.\n\n:param items: Some words.\n:type items: int\n:param size: It.\n:return: It."
TAGS = "Do.\n\n@param items - Some words.\n@param {int} old More\n    text.\n@throws OSError If."
PYTHON = "def f(size, items=1):\n    %s\n    raise KeyError\n"
# A file's name and code; the comment's opener, margin and closer; and texts to start from.
FRAMES = [
    ("a.py", PYTHON, '"""', "    ", '\n    """', [GOOGLE, NUMPY, SPHINX]),
    ("a.py", "def f(size, *args):\n\t%s\n\treturn 1\n", 'r"""', "\t", '"""', [GOOGLE, SPHINX]),
    ("a.py", "@dataclass\nclass A:\n  %s\n  size: int\n", "'''\n  ", "  ", "'''", [GOOGLE, NUMPY]),
    ("a.py", PYTHON, '"', "", '"', [":param old: It."]),
    (
        "A.java",
        "class A {\n%s\n<T> void f(int size, T items) throws IOException {}\n}\n",
        *("/**\n * ", " * ", "\n */", [TAGS.replace("{int} ", "")]),
    ),
    ("A.java", "%s\nrecord A(int size, int items) {}\n", "/// ", "/// ", "", [TAGS]),
    (
        "a.js",
        "%s\nfunction f(size, items) { throw new RangeError() }",
        "/** ",
        " * ",
        " */",
        [TAGS],
    ),
    ("a.ts", "%s\nfunction f<T>(size: T, ...items) { return 1 }", "/**\n", "", "*/", [TAGS]),
    ("a.go", "package a\n\n%s\nfunc getSizes() {}\n", "// ", "// ", "", ["getSize is it."]),
]
SEEDS = [
    bytes([number, mode]) + PIECES.data(text)
    for number, (*_, texts) in enumerate(FRAMES)
    for text in texts
    for mode in (0, 1, 7)
]

_empty = tempfile.TemporaryDirectory()
SETTINGS = Settings(Path(_empty.name))
STYLES = Styles(SETTINGS)


def run(data):
    if len(data) < 2:
        return
    (name, code, opener, margin, closer, _), text = pick(FRAMES, data[0]), PIECES.text(data[2:])
    if data[1] % 8 == 7:
        vet_insertion(parse(name, (code % "").encode()), text)
        return
    comment = opener + text.replace("\r", "").replace("\n", "\n" + margin) + closer
    source = (code % comment).replace("\n", pick(["\n", "\r\n"], data[1])).encode()
    try:
        file = parse(name, source)
    except SscsError:
        return
    if not file.source.has_error and (name != "a.py" or program(source)):
        vet_update(file)


def vet_insertion(file, text):
    definition, style = file.definitions()[-1], STYLES.for_file(file)
    prose = prose_for(asks_for(definition, style), text, text)
    after = edited(file, [insertion(definition, style, prose)])
    assert after.definitions()[-1].doc
    assert not check_definition(after.definitions()[-1], SETTINGS)


def vet_update(file):
    old = next((each for each in file.definitions() if each.doc), None)
    if not old or not old.doc_is_inert:
        return
    prose_of(old)
    found = check_definition(old, SETTINGS)
    try:
        done = mended(old, STYLES.for_file(file), SETTINGS)
    except SscsError:
        assert found
        return
    if not done.edits:
        assert not found
        return
    after = edited(file, done.edits)
    new = next(each for each in after.definitions() if each.doc)
    lost = words(file.source.text(old.doc)) - words(after.source.text(new.doc))
    lost -= words(" ".join(done.dropped))
    if any(each.code == "SSCS106" for each in found):  # what was said twice stays once
        lost = {word: lost[word] for word in lost.keys() - words(after.source.text(new.doc))}
    assert lost.keys() <= words(" ".join(each.message for each in found)).keys()
    assert not mended(new, STYLES.for_file(after), SETTINGS).edits


def edited(file, edits):
    [edit] = edits
    after = file.edited(edit)
    assert file.same_code(after)
    assert file.path.suffix != ".py" or program(file.source.data) == program(after.source.data)
    return after
