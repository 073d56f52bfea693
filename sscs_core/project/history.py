"""Files as they stood at a git revision.

Git is asked for stored objects only. Its comparisons with the working tree would run the
filters, diff drivers and file monitors that a repository's config names.
"""

import hashlib
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from sscs_core.records import SscsError

# A partial clone would otherwise fetch what it lacks, through a program that its config names.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
# Git sets these for its hooks, which need not run in the repository that we look at.
_NOT_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Blob(NamedTuple):
    """One stored version of a file."""

    repository: Path
    id: str

    def read(self) -> bytes:
        """Fetch its bytes."""
        return _git(self.repository, "cat-file", "blob", self.id)

    def equals(self, path: Path) -> bool:
        """Tell, without running git, whether a file is this version but for its line ends."""
        try:
            raw = path.read_bytes() if path.is_file() else b""
        except OSError:
            return False
        return self.id in (self._hash(raw), self._hash(raw.replace(b"\r\n", b"\n")))

    def _hash(self, data: bytes) -> str:
        digest = hashlib.new("sha1" if len(self.id) == 40 else "sha256", usedforsecurity=False)
        digest.update(b"blob %d\0%b" % (len(data), data))
        return digest.hexdigest()


class Revision:
    """The files of one commit, under the names they have now."""

    def __init__(self, inside: Path, name: str) -> None:
        top = next((each for each in (inside, *inside.parents) if (each / ".git").exists()), None)
        if top is None:
            raise SscsError(f"--since: {inside} is not in a git repository")
        self.top = top
        tree = self._tree(name)
        self._blobs: dict[bytes, bytes] = {}
        for row in _git(top, "ls-tree", "-r", "-z", tree).split(b"\0")[:-1]:
            about, path = row.split(b"\t", 1)
            self._blobs[path] = about.split()[2]
        renames = ("--cached", "--find-renames", "--diff-filter=R", "--ignore-submodules", "-z")
        cells = _git(top, "diff-index", *renames, tree, "--").split(b"\0")
        for old, new in zip(cells[1::3], cells[2::3], strict=True):
            self._blobs[new] = self._blobs[old]

    def blob(self, path: Path) -> Blob | None:
        """Find the stored version of a file, or None if the file is new."""
        real = path.resolve()
        if not real.is_relative_to(self.top):
            raise SscsError(f"{path}: --since: outside the git repository {self.top}")
        found = self._blobs.get(os.fsencode(real.relative_to(self.top).as_posix()))
        return Blob(self.top, found.decode()) if found else None

    def _tree(self, name: str) -> str:
        unknown = f"--since: no revision {name!r} in {self.top}"
        if name.startswith("-"):
            raise SscsError(unknown)
        # In two steps, since a suffix would become part of a name like ":/text".
        for suffix in ("", "^{tree}"):
            found = _git(self.top, "rev-parse", "--verify", "-q", name + suffix, silent=unknown)
            name = found.decode().strip()
        if not name.isalnum():  # "^HEAD" passes for a revision
            raise SscsError(unknown)
        return name


def _git(top: Path, *arguments: str, silent: str = "--since: git failed") -> bytes:
    """Run git; `silent` is the error to give if it fails without a word."""
    # Windows would otherwise prefer a git.exe in the current folder.
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    env = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
    try:
        done = subprocess.run(
            ["git", "-C", str(top), "-c", "core.fsmonitor=", "--no-pager", *arguments],
            env=env | _OFFLINE,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise SscsError(f"--since: cannot run git: {error.strerror}") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise SscsError(f"--since: git: {said}" if said else silent)
    return done.stdout
