from pathlib import Path

import pytest
from trees import plant

from sscs_core.languages.registry import parse
from sscs_core.project.settings import load_settings
from sscs_core.project.style import Styles

SPHINX = 'def f(a):\n    """Does it.\n\n    :param int a: One.\n    """\n'
NUMPY = 'def f(a):\n    """Do it.\n\n    Parameters\n    ----------\n    a\n        One.\n    """\n'
RUFF_GOOGLE = {"pyproject.toml": '[tool.ruff.lint.pydocstyle]\nconvention = "google"\n'}


def style_of(root, files, text="", name="a.py", **overrides):
    plant(root, files)
    return Styles(load_settings(root, overrides)).for_file(parse(Path(name), text.encode()))


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("a.py", "google"),
        ("A.java", "javadoc"),
        ("a.js", "jsdoc"),
        ("a.ts", "tsdoc"),
        ("a.go", "go"),
    ],
)
def test_with_nothing_to_follow_each_language_has_its_default(tmp_path, name, style):
    assert style_of(tmp_path, {}, name=name).name == style


def test_settings_beat_the_file_which_beats_linters_which_beat_other_files(tmp_path):
    assert style_of(tmp_path, {"b.py": NUMPY}).name == "numpy"
    assert style_of(tmp_path, RUFF_GOOGLE).name == "google"
    assert style_of(tmp_path, {}, SPHINX).name == "sphinx"
    assert style_of(tmp_path, {}, SPHINX, style="numpy").name == "numpy"
    assert style_of(tmp_path, {}, SPHINX, style="javadoc").name == "sphinx"


def test_each_habit_comes_from_the_nearest_place_that_shows_it(tmp_path):
    style = style_of(tmp_path, {"b.py": SPHINX}, "def g():\n    '''Get it.'''\n")
    assert (style.quotes, style.imperative) == ("'''", True)
    assert (style.name, style.types, style.inline_types) == ("sphinx", True, True)


def test_one_style_does_not_take_the_entry_habits_of_another(tmp_path):
    style = style_of(tmp_path, {}, SPHINX, style="google")
    assert (style.types, style.imperative) == (False, False)


def test_tests_vendored_and_unreadable_files_have_no_say(tmp_path):
    files = {"tests/b.py": NUMPY, "vendor/c.py": NUMPY, "d.py": b"\xff\xfe\0"}
    assert style_of(tmp_path, files).name == "google"


def test_wrapped_lines_show_the_line_length(tmp_path):
    text = 'def f():\n    """Do.\n\n' + f"    {'word ' * 13}end\n" * 8 + '    """\n'
    assert style_of(tmp_path, {}, text).line_length == 72


@pytest.mark.parametrize(
    ("config", "text", "name", "habits"),
    [
        (
            "ruff.toml",
            'line-length = 60\nlint.select = ["D213"]',
            "a.py",
            {"line_length": 60, "second_line": True},
        ),
        ("pyproject.toml", "[tool.black]\nline-length = 120", "a.py", {"line_length": 120}),
        (
            "pyproject.toml",
            '[tool.pydoclint]\nstyle = "sphinx"',
            "a.py",
            {"name": "sphinx", "types": True, "args_in_class": True},
        ),
        (
            "setup.cfg",
            "\ufeff[flake8]\r\nmax_line_length = 79\r\n[pydocstyle]\r\nconvention = numpy",
            "a.py",
            {"name": "numpy", "line_length": 79},
        ),
        (
            ".editorconfig",
            "root = true\n[*]\nmax_line_length = 70\n[*.{js,go}]\nmax_line_length = 90",
            "a.go",
            {"line_length": 90},
        ),
        (
            ".editorconfig",
            "[*.md]\nmax_line_length = 50\n[*]\nmax_line_length = off",
            "a.py",
            {"line_length": 88},
        ),
        (".eslintrc", "plugin:jsdoc/recommended-typescript", "a.js", {"types": True}),
        (".prettierrc", '{"printWidth": 64}', "a.js", {"line_length": 64}),
        (
            "eslint.config.js",
            'import j from "eslint-plugin-jsdoc"; j.configs["flat/recommended-typescript"]',
            "a.ts",
            {"name": "jsdoc", "types": False},
        ),
        (
            "checkstyle.xml",
            '<module name="LineLength">\n<property name="max" value="110"/></module>',
            "A.java",
            {"line_length": 110},
        ),
        ("pyproject.toml", "[tool.ruff\n", "a.py", {"name": "google"}),
        ("pyproject.toml", "tool = 3", "a.py", {"name": "google"}),
    ],
)
def test_linters(tmp_path, config, text, name, habits):
    style = style_of(tmp_path, {config: text}, name=name)
    assert {habit: getattr(style, habit) for habit in habits} == habits
