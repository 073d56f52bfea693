"""Our settings, the editor's options, linters' files and ignore files.

Any text gives settings that work or a refusal that names its source, however it was saved.
"""

import json
import tempfile
from pathlib import Path

import pathspec.patterns.gitignore.spec  # noqa: F401 - not while a run is being timed
from edits import prose_for

from fuzz.pieces import Pieces, pick
from sscs_core.languages.registry import parse
from sscs_core.project.files import walk
from sscs_core.project.ignores import is_excluded
from sscs_core.project.settings import KEYS, load_settings
from sscs_core.project.style import Styles
from sscs_core.records import SscsError
from sscs_core.service.document import asks_for, insertion
from sscs_core.service.selection import reason_to_skip
from sscs_core.service.targets import vet_codes
from sscs_lsp.options import read_options, section_of

PIECES = Pieces(
    *(f"\n{key} = " for key in KEYS),
    *(f'"{key}": ' for key in KEYS),
    *("[tool.sscs]", "[tool.ruff]", "[tool.ruff.lint]", "[tool.pydoclint]", "[flake8]", "[*.py]"),
    *("[lint]", "[DEFAULT]", "tool", "sscs", "convention = ", "max_line_length = ", "max-len"),
    *("docstring-quotes = ", "allow-init-docstring = ", "printWidth", '"LineLength">', "line-"),
    *("true", "false", "null", "nan", "1979-05-27", "88", "9" * 5000, "0x" + "f" * 5000, '"""'),
    *('"numpy"', '"go"', '"SSCS201"', '"D213"', '"single"', "**/", "[a-", "[[:alpha:]]", "~", "!"),
    *("é", "İ", "🙂", "\u2028", "\udcff", "\\u0000", "\\ud800", "[" * 600, "*a" * 12),
)
CODE = {
    "a.py": "@x.command\ndef f(a): return a",
    "A.java": "class A<T> {}",
    "a.ts": "function f(a: B) { return a }",
}
EDITOR = "the editor's options"
START = [
    ("sscs.toml", "a.py", '\nstyle = "numpy"\nline_length = 88\nexclude = ["**/a", "!b/"]'),
    ("sscs.toml", "a.ts", '\nmodel = "~/m"\ntypes = true\nruntime_decorators = ["*.[a-z]"]'),
    ("pyproject.toml", "a.py", '[tool.sscs]\nselect = ["SSCS201"]\ndevice = "cpu"'),
    ("pyproject.toml", "a.py", '[tool.ruff.lint]\nselect = ["D213"]\n[tool.pydoclint]\nstyle = 1'),
    ("ruff.toml", "a.py", 'line-length = 88\n[lint]\nconvention = "numpy"'),
    ("setup.cfg", "a.py", "[flake8]\nmax-line-length = 88\nallow-init-docstring = true"),
    (".editorconfig", "a.py", "[*.py]\nmax_line_length = 88"),
    (".eslintrc", "a.ts", '{"max-len": ["error", {"code": 88}], "startLines": 1}'),
    ("checkstyle.xml", "A.java", '<m name="LineLength"><p name="max" value="88"/></module>'),
    (".gitignore", "a.py", "**/b/\n![a-c].py\n*a*\\ \n/d/*"),
    (EDITOR, "a.py", '{"sscs": {"style": "numpy", "lineLength": 88, "hover": false}}'),
]
SEEDS = [bytes([number]) + PIECES.data(text) for number, (*_, text) in enumerate(START)]

_folder = tempfile.TemporaryDirectory()
ROOT = Path(_folder.name).resolve()
LISTED = [ROOT / "a.py", ROOT / "b" / ("a" * 60 + ".py")]
for _path in LISTED:
    _path.parent.mkdir(exist_ok=True)
    _path.touch()


def run(data):
    if not data:
        return
    name, code, _ = pick(START, data[0])
    text = PIECES.text(data[1:]).replace("\r", "")
    if name == EDITOR:
        try:
            sent = json.loads(text)
        except (ValueError, RecursionError):
            return
        effect("settings", code, read_options(section_of(sent) or {}, len).overrides)
        return
    path, effects = ROOT / name, []
    try:
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
            path.write_bytes(saved.encode(errors="surrogateescape"))
            effects.append(effect(str(path), code))
    finally:
        path.unlink()
    assert effects[0] == effects[1]


def effect(source, code, overrides=None):
    try:
        vet_codes(settings := load_settings(ROOT, overrides))
    except SscsError as error:
        assert str(error).startswith(f"{source}: ")
        assert len(str(error)) < 1000
        return None
    found = list(walk([ROOT], settings))
    assert source.endswith(".gitignore") or found == [
        path for path in LISTED if not is_excluded(path, settings)
    ]
    file = parse(ROOT / code, CODE[code].encode())
    definition, style = file.definitions()[0], Styles(settings).for_file(file)
    edit = insertion(definition, style, prose_for(asks_for(definition, style)))
    assert file.same_code(file.edited(edit))
    return settings, found, edit, reason_to_skip(definition, settings)
