"""The habits that a project's linters and formatters are set to. Their files are only read."""

import configparser
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.languages.base import Language
from sscs_core.project.files import read_bytes
from sscs_core.project.settings import parse_toml
from sscs_core.records import SscsError

_Found = Iterator[tuple[str, object]]

_ESLINT = (
    *(f".eslintrc{suffix}" for suffix in ("", ".json", ".yml", ".yaml", ".js", ".cjs")),
    *(f"eslint.config.{suffix}" for suffix in ("js", "mjs", "cjs", "ts", "mts")),
)
_PRETTIER = (
    *(f".prettierrc{suffix}" for suffix in ("", ".json", ".yml", ".yaml", ".toml", ".js")),
    *(f"prettier.config.{suffix}" for suffix in ("js", "mjs", "cjs")),
    "package.json",
)
_CHECKSTYLE = ("checkstyle.xml", "config/checkstyle/checkstyle.xml")
_INI = ("setup.cfg", "tox.ini", ".flake8", ".pydocstyle", ".pydocstyle.ini", ".darglint")
_PYTHON_KEYS = {
    "line_length": ("line-length", "max-line-length", "max-doc-length"),
    "name": ("docstring-style", "docstring-convention", "convention", "style"),
    "types": ("arg-type-hints-in-docstring",),
}
_PYTHON_TOOLS = ("black", "pylint", "flake8", "pycodestyle", "pydocstyle", "darglint", "ruff")


def linter_habits(root: Path, language: Language) -> dict[str, Any]:
    """Read the habits set for a language's styles; a more specific tool wins."""
    found = [*_editorconfig(root, language)]
    if reader := _READERS.get(language.styles[0]):
        found += reader(root)
    habits: dict[str, Any] = {}
    for habit, value in found:
        text = str(value).lower()
        if habit == "line_length":
            if re.fullmatch(r"[0-9]{2,3}", text) and int(text) >= 40:
                habits[habit] = int(text)
        elif habit == "name":
            if text in CONVENTIONS:
                habits[habit] = text
        else:
            habits[habit] = value if habit == "quotes" else text == "true"
    return habits


def _text(root: Path, *names: str) -> str:
    texts = []
    for name in names:
        try:
            texts.append(read_bytes(root / name).decode("utf-8-sig", "replace"))
        except SscsError:
            continue
    return "\n".join(texts)


def _ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(
        strict=False, interpolation=None, inline_comment_prefixes=("#", ";")
    )
    try:
        parser.read_string("[ top ]\n" + text)
    except configparser.Error:
        return {}  # another tool's file, and its fault to report
    return {section: dict(parser[section]) for section in parser.sections()}


def _toml(text: str) -> dict[str, Any]:
    try:
        return parse_toml(text)
    except (ValueError, RecursionError):
        return {}


def _editorconfig(root: Path, language: Language) -> _Found:
    for pattern, keys in _ini(_text(root, ".editorconfig")).items():
        suffixes = {f".{word}" for word in re.findall(r"\w+", pattern.rpartition("*")[2])}
        if pattern in ("*", "**") or not suffixes.isdisjoint(language.suffixes):
            yield "line_length", keys.get("max_line_length")


def _python(root: Path) -> _Found:
    tools = _toml(_text(root, "pyproject.toml")).get("tool")
    tools = dict(tools) if isinstance(tools, dict) else {}
    for name in _INI:
        tools |= _ini(_text(root, name))
    for name in ("ruff.toml", ".ruff.toml"):
        tools |= {"ruff": table} if (table := _toml(_text(root, name))) else {}
    if "numpydoc_validation" in tools:
        yield "name", "numpy"
    if "pydoclint" in tools:  # its defaults
        yield from (("name", "numpy"), ("types", True), ("args_in_class", True))
    for tool in (*_PYTHON_TOOLS, "pydoclint"):
        keys = _leaves(tools.get(tool))
        for habit, names in _PYTHON_KEYS.items():
            yield from ((habit, keys[name]) for name in names if name in keys)
        if "allow-init-docstring" in keys:
            yield "args_in_class", str(keys["allow-init-docstring"]).lower() != "true"
        if keys.get("docstring-quotes") == "single":
            yield "quotes", "'''"
        yield from _rules(keys)


def _leaves(table: object) -> dict[str, object]:
    """Flatten a tool's nested tables, which it spreads its few relevant keys over."""
    leaves: dict[str, object] = {}
    tables = [table] if isinstance(table, dict) else []
    for each in tables:
        for key, value in each.items():
            if not isinstance(value, dict):
                leaves[key.replace("_", "-")] = value
            elif key in ("lint", "format", "FORMAT", "pydocstyle", "pycodestyle", "flake8-quotes"):
                tables.append(value)
    return leaves


def _rules(keys: dict[str, object]) -> _Found:
    def named(*options: str) -> set[str]:
        return set(re.findall(r"\bD\d*\b", " ".join(str(keys.get(each, "")) for each in options)))

    on = named("select", "extend-select", "add-select")
    off = named("ignore", "extend-ignore", "add-ignore")
    if "D213" in on - off or ("D212" in off and "D213" not in off and "convention" not in keys):
        yield "second_line", True
    elif "D212" in on - off:
        yield "second_line", False
    if "D413" in on - off:
        yield "gap_before_close", True
    if "D401" in on - off or (keys.get("convention") in ("numpy", "pep257") and "D401" not in off):
        yield "imperative", True


def _scripts(root: Path) -> _Found:
    # These files may be programs, which we never run: a pattern finds the plain cases.
    eslint = _text(root, *_ESLINT)
    for width in re.findall(r"printWidth\W+(\d+)", _text(root, *_PRETTIER)):
        yield "line_length", width
    for width in re.findall(r"""max-len\W+(?:(?:error|warn|[12])\W+)?(?:code\W+)?(\d+)""", eslint):
        yield "line_length", width
    if "eslint-plugin-tsdoc" in eslint or "tsdoc/syntax" in eslint or _text(root, "tsdoc.json"):
        yield "name", "tsdoc"
    elif "plugin:jsdoc/" in eslint or "eslint-plugin-jsdoc" in eslint:
        yield "name", "jsdoc"
    if re.search(r"startLines\W+1", eslint):
        yield "gap_before_tags", True
    if re.search(r"require-hyphen-before-param-description\W+\w+\W+never", eslint):
        yield "dash", False


def _typed_scripts(root: Path) -> _Found:
    yield from _scripts(root)
    # This preset forbids types; the project's untyped files have another, which wants them.
    if re.search(r"(?:plugin:jsdoc|flat)/recommended-typescript(?!-flavor)", _text(root, *_ESLINT)):
        yield "types", False


def _java(root: Path) -> _Found:
    module = r'"LineLength">(?:(?!</module>).)*?name="max"\s+value="(\d+)"'
    for width in re.findall(module, _text(root, *_CHECKSTYLE), re.DOTALL):
        yield "line_length", width


# By a language's default style.
_READERS: dict[str, Callable[[Path], _Found]] = {
    "google": _python,
    "jsdoc": _scripts,
    "tsdoc": _typed_scripts,
    "javadoc": _java,
}
