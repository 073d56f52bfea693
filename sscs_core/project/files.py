"""Finding a project's source files, and reading them."""

import codecs
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from sscs_core.languages.base import SourceFile
from sscs_core.languages.registry import LANGUAGES, language_for, parse
from sscs_core.project.ignores import Ignores
from sscs_core.project.settings import Settings, is_repository, starts_project
from sscs_core.records import SscsError
from sscs_core.syntax.limits import MAX_BYTES

Origin = Literal["source", "test", "generated", "vendored"]

# Installed packages and tools' own folders: entered only when named.
_NEVER_ENTERED = frozenset(
    {".git", ".hg", ".jj", ".svn", ".tox", ".nox", ".venv", ".eggs", ".yarn", "__pycache__"}
    | {"node_modules", "bower_components", "site-packages", "dist-packages"}
)
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_VENDORED = _NEVER_ENTERED | {"vendor", "vendored", "_vendor", "_vendored", "extern"}
_VENDORED |= {"third_party", "third-party", "thirdparty", "3rdparty"}
_GENERATED = frozenset({"generated", "__generated__", "generated-sources", ".next", ".nuxt"})
_BUILT = frozenset({"build", "dist", "target"})  # at the top only: deeper, they name packages
_GENERATED_NAME = re.compile(r"(?:[.-]min|\.bundle|\.pb|_pb2|_pb2_grpc|[._]generated|\.gen)\.\w+$")
_GENERATED_MARK = re.compile(
    rb"""^[ ]?(?:\#|//|/\*|\*|\"\"\")[^\r\n]{0,200}?(?:
        @generated | generated\b[^\r\n]{0,200}\bdo\ not\ (?:edit|modify)
      | (?-i:DO\ NOT\ EDIT)
      | this\ (?:file|code|module)\ (?:is|was|has\ been)\ (?:auto[a-z]*[ -]?)?generated
    ) | ^[ ]?(?:\#|//|/\*+|\*)[ \t]*(?:auto[a-z]*[ -]?generated|generated\ (?:by|from))\b""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_MINIFIED_DENSITY = 5


@dataclass(frozen=True)
class Stored:
    """A source file, with what it takes to write it back as it was saved."""

    path: Path
    file: SourceFile
    raw: bytes
    encoding: str


def walk(
    paths: Iterable[Path],
    settings: Settings,
    on_error: Callable[[SscsError], None] = lambda error: None,
    may_enter: Callable[[Path], bool] = lambda project: False,
) -> Iterator[Path]:
    """Yield each file named, and the supported files under each folder in sorted order.

    Inside a folder, ignore files and `exclude` are honoured, and no link is followed: what it
    leads to is either found under its own name, or outside the folder. A subfolder that is
    a project of its own is left out, unless `may_enter` says otherwise.
    """
    for path in paths:
        if path.is_dir():
            yield from _walk_folder(path, settings, on_error, may_enter)
        else:
            yield path


def _walk_folder(
    top: Path,
    settings: Settings,
    on_error: Callable[[SscsError], None],
    may_enter: Callable[[Path], bool],
) -> Iterator[Path]:
    # A file is stacked without rules, so that it comes out in order among the folders.
    stack: list[tuple[Path, Ignores | None]] = [(top, Ignores.above(top, settings))]
    while stack:
        path, ignores = stack.pop()
        if ignores is None:
            yield path
            continue
        try:
            with os.scandir(path) as listing:
                entries = {entry.name: entry for entry in listing}
            if path != top and not _ENVIRONMENT_MARKS.isdisjoint(entries):
                continue
            if path != top and starts_project(path) and not may_enter(path):
                continue
            ignores = ignores.with_files(entries)
            for name in sorted(entries, reverse=True):
                if _is_real_folder(entries[name]):
                    if name not in _NEVER_ENTERED and not ignores.hides(name + "/"):
                        stack.append((path / name, ignores.inside(name)))
                elif _is_real_source(entries[name]) and not ignores.hides(name):
                    stack.append((path / name, None))
        except OSError as error:
            on_error(SscsError(f"{error.filename or path}: {error.strerror}"))


def _is_real_source(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(("._", ".#")):  # macOS's attributes of a file, and Emacs's lock on it
        return False
    return entry.is_file(follow_symlinks=False) and language_for(Path(entry.name)) is not None


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    if not entry.is_dir(follow_symlinks=False):
        return False
    # A Windows junction is a link that passes for a folder.
    tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return tag != getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)


def read(path: Path) -> SourceFile:
    """Read and parse a file, or refuse it by name."""
    return load(path).file


def load(path: Path) -> Stored:
    """Read and parse a file, keeping its bytes and encoding, or refuse it by name."""
    return decode(path, read_bytes(path))


def decode(path: Path, raw: bytes) -> Stored:
    """Decode and parse a file's bytes, or refuse it by name."""
    language = language_for(path)
    if language is None:
        known = " ".join(suffix for each in LANGUAGES.values() for suffix in each.suffixes)
        raise SscsError(f"{path}: unsupported language; the suffixes known are {known}")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SscsError(f"{path}: cannot decode UTF-16; save the file as UTF-8")
    if b"\0" in raw:
        raise SscsError(f"{path}: a binary file (it holds a NUL byte)")
    try:
        encoding = "utf-8-sig" if raw.startswith(codecs.BOM_UTF8) else language.encoding(raw)
        file = parse(path, raw.decode(encoding).encode(), language)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise SscsError(f"{path}: cannot decode line {line} as {error.encoding}") from error
    except (LookupError, UnicodeError) as error:
        raise SscsError(f"{path}: cannot decode: {error}") from error
    except SscsError as error:
        raise named(path, error) from error
    return Stored(path, file, raw, encoding)


def named(path: Path, error: SscsError) -> SscsError:
    """Make an error start with the file it is about."""
    return error if str(error).startswith(f"{path}:") else SscsError(f"{path}: {error}")


def read_bytes(path: Path) -> bytes:
    """Read a file that is within the size limit, or refuse it by name."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SscsError(f"{path}: not a regular file")
        if status.st_size > MAX_BYTES:
            raise SscsError(f"{path}: the file is larger than the limit of {MAX_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise SscsError(f"{path}: {error.strerror}") from error


def origin(path: Path, root: Path, data: bytes) -> Origin:
    """Tell a project's own code from its tests and from code that others wrote.

    Only the part of the path below the root counts. Minified code counts as generated.
    """
    folder, kind = _place(path.parent.absolute(), root.absolute())
    if kind != "source":
        return kind
    if _GENERATED_NAME.search(path.name.lower()) or looks_generated(data):
        return "generated"
    language = language_for(path)
    return "test" if language and language.is_test(folder / path.name) else "source"


def is_borrowed(folder: Path, root: Path) -> bool:
    """Tell whether a folder holds a project's vendored or generated code."""
    return _place(folder.absolute(), root.absolute())[1] != "source"


@lru_cache(maxsize=256)  # a folder's files come one after another
def _place(folder: Path, root: Path) -> tuple[Path, Origin]:
    """Return the way from the root to a folder, and what that says of the files in it."""
    root, folder = root.resolve(), folder.resolve()
    below = folder.relative_to(root) if folder.is_relative_to(root) else Path()
    names = [part.lower() for part in below.parts]
    in_submodule = is_repository(root) and any(
        is_repository(root / each) for each in (below, *below.parents)[:-1]
    )
    if in_submodule or not _VENDORED.isdisjoint(names):
        return below, "vendored"
    built = not (_GENERATED.isdisjoint(names) and _BUILT.isdisjoint(names[:1]))
    return below, "generated" if built else "source"


def looks_generated(data: bytes) -> bool:
    """Tell whether a file is minified, or starts by saying that a program wrote it."""
    lines = max(data.count(b"\n"), data.count(b"\r")) + 1
    # Many statements to a line, which a long line of data does not have.
    if data.count(b";") + data.count(b"{") > _MINIFIED_DENSITY * lines + 40:
        return True
    return _GENERATED_MARK.search(b"\n".join(data[:4000].splitlines()[:40])) is not None
