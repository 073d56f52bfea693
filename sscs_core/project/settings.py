"""A project's root and its settings. Settings are plain data: none names code to run."""

import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from sscs_core.languages.registry import LANGUAGES
from sscs_core.records import SscsError

OWN_FILE = "sscs.toml"
SHARED_FILE = "pyproject.toml"
_REPOSITORIES = (".git", ".hg", ".jj", ".svn")
_MANIFESTS = (
    SHARED_FILE,
    "setup.py",
    "package.json",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
)
_MAX_BYTES = 1_000_000

# Frameworks that show a docstring to users, or to a model, at run time.
_RUNTIME_DECORATORS = (
    *("command", "group", "callback"),
    *("*.get", "*.post", "*.put", "*.patch", "*.delete", "*.head", "*.options"),
    *("route", "api_route", "websocket", "api_view"),
    *("tool", "tool_plain", "function_tool", "*.prompt", "*.resource"),
    *("computed_field", "pydantic.dataclasses.dataclass"),
)
_RUNTIME_BASES = ("BaseModel", "BaseSettings", "RootModel", "SQLModel")


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _width(value: object) -> int:
    if not isinstance(value, int) or not 40 <= value <= 1000:
        raise ValueError("a whole number from 40 to 1000")
    return value


def _folder(value: object) -> Path:
    if not isinstance(value, str | Path) or not str(value) or "\0" in str(value):
        raise ValueError("a folder's path")
    try:
        return Path(value).expanduser()
    except RuntimeError:
        raise ValueError("a folder's path") from None


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
        raise ValueError("a list of strings")
    return tuple(value)


def _choice(value: object, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise ValueError(f"one of {', '.join(choices)}")
    return value.lower()


def _device(value: object) -> str:
    return _choice(value, ("auto", "cpu", "cuda"))


def style_names() -> list[str]:
    """List the docstring styles of every language."""
    return list(dict.fromkeys(name for each in LANGUAGES.values() for name in each.styles))


def _style(value: object) -> str:
    return _choice(value, style_names())


def _setting(default: Any, read: Callable[[object], object]) -> Any:
    """Declare a field that users set; `read` raises ValueError with what it expected."""
    return field(default=default, metadata={"read": read})


@dataclass(frozen=True)
class Settings:
    """What a project, an editor and the command line have chosen. None means "detect it"."""

    root: Path = Path()  # what `exclude` is relative to
    model: Path | None = _setting(None, _folder)  # noqa: RUF009
    examples: bool = _setting(True, _flag)
    device: Literal["auto", "cpu", "cuda"] = _setting("auto", _device)
    style: str | None = _setting(None, _style)
    types: bool | None = _setting(None, _flag)
    line_length: int | None = _setting(None, _width)
    exclude: tuple[str, ...] = _setting((), _strings)
    select: tuple[str, ...] = _setting((), _strings)
    ignore: tuple[str, ...] = _setting((), _strings)
    runtime_decorators: tuple[str, ...] = _setting(_RUNTIME_DECORATORS, _strings)
    runtime_bases: tuple[str, ...] = _setting(_RUNTIME_BASES, _strings)


_READERS = {each.name: each.metadata["read"] for each in fields(Settings) if each.metadata}
KEYS = tuple(_READERS)


def enclosing_project(path: Path) -> Path | None:
    """Find the nearest folder with settings, else the repository, else the nearest package."""
    start = path.resolve() if path.is_dir() else path.parent.resolve()
    package = None
    # Unlike Path.home(), this does not fail for a container's nameless user.
    home = Path(os.path.expanduser("~"))  # noqa: PTH111
    for folder in (start, *start.parents):
        # A repository of dotfiles does not make one project of everything a user has.
        if folder == home and folder != start:
            break
        if starts_project(folder):
            return folder
        if package is None and _holds(folder, *_MANIFESTS):
            package = folder
    return package


def find_root(path: Path) -> Path:
    """Find the project that encloses a file or folder; outside any, its own folder."""
    return enclosing_project(path) or (path if path.is_dir() else path.parent).resolve()


def starts_project(folder: Path) -> bool:
    """Tell whether a folder is a project of its own, whatever lies around it."""
    return is_repository(folder) or _names_settings(folder)


def is_repository(folder: Path) -> bool:
    """Tell whether a folder is the top of a working tree under version control."""
    return _holds(folder, *_REPOSITORIES)


def settings_file(root: Path) -> Path | None:
    """Find the file that holds a project's settings; `sscs.toml` wins."""
    if _holds(root, OWN_FILE):
        return root / OWN_FILE
    shared = root / SHARED_FILE
    # A fault in a pyproject.toml that never mentions us is not ours to report.
    if _holds(root, SHARED_FILE) and b"sscs" in _head(shared) and _table(shared) is not None:
        return shared
    return None


def load_settings(root: Path, overrides: Mapping[str, object] | None = None) -> Settings:
    """Read a project's settings, then those of the editor or the command line over them.

    An override of None is no override. A relative `model` is relative to the root.
    """
    root = root.resolve()
    values: dict[str, Any] = {}
    if path := settings_file(root):
        values = _validated(_table(path) or {}, str(path))
    given = {key: value for key, value in (overrides or {}).items() if value is not None}
    values |= _validated(given, "settings")
    if "model" in values:
        values["model"] = root / values["model"]
    return Settings(root, **values)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, or raise ValueError or RecursionError. Any value in it can be printed."""
    document = tomllib.loads(text)
    repr(document)  # a hexadecimal number can be too long for that, and a dotted key too deep
    return document


def _holds(folder: Path, *names: str) -> bool:
    # Path.exists() raises inside a folder that we may not enter.
    return any(os.path.exists(folder / name) for name in names)  # noqa: PTH110


def _names_settings(folder: Path) -> bool:
    try:
        return settings_file(folder) is not None
    except SscsError:
        return True  # loading them reports the fault


def _head(path: Path) -> bytes:
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            raise SscsError(f"{path}: not a regular file")
        with path.open("rb") as stream:
            return stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise SscsError(f"{path}: {error.strerror}") from error


def _table(path: Path) -> dict[str, object] | None:
    raw = _head(path)
    if len(raw) > _MAX_BYTES:
        raise SscsError(f"{path}: larger than the limit of {_MAX_BYTES:,} bytes")
    try:
        document = parse_toml(raw.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SscsError(f"{path}: not UTF-8 text") from error
    except ValueError as error:
        raise SscsError(f"{path}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise SscsError(f"{path}: nested too deeply") from error
    tool = document.get("tool")
    table = tool.get("sscs") if isinstance(tool, dict) else None
    if path.name == OWN_FILE and (table is None or len(document) > 1):
        return document
    if not isinstance(table, dict | None):
        raise SscsError(f"{path}: tool.sscs must be a table")
    return table


def _validated(table: Mapping[str, object], where: str) -> dict[str, Any]:
    values = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in _READERS:
            raise SscsError(f"{where}: unknown setting {key!r}; {_hint(name)}")
        if name in values:
            raise SscsError(f"{where}: {key!r} is set twice")
        try:
            values[name] = _READERS[name](value)
        except ValueError as error:
            raise SscsError(f"{where}: {key} must be {error}, not {value!r:.60}") from error
    return values


def _hint(name: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), KEYS, n=1)
    return f"did you mean {close[0]!r}?" if close else f"the settings are {', '.join(KEYS)}"
