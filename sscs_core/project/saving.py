"""Replacing a user's file so that, whatever happens, it is whole: old or new."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sscs_core.records import SscsError


def save(path: Path, old: bytes, new: bytes) -> None:
    """Put `new` in place of `old`, keeping the file's permissions and any link to it."""
    try:
        _replace(path.resolve(strict=True), old, new)
    except SscsError as error:
        raise SscsError(f"{path}: not written: {error}") from error
    except OSError as error:
        raise SscsError(f"{path}: not written: {error.strerror}") from error


def _replace(path: Path, old: bytes, new: bytes) -> None:
    status = path.stat()
    # A rename would succeed on a read-only file, and the superuser may write to any.
    if not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise SscsError("the file is read-only")
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".sscs-", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(new)
            stream.flush()
            os.fsync(descriptor)
        _copy_permissions(path, status, draft)
        with _locked(path):
            if path.read_bytes() not in (old, new):
                raise SscsError("the file changed during the run")
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(path: Path, status: os.stat_result, draft: Path) -> None:
    if sys.platform != "win32":
        # Apart, since anyone may keep the group but only the superuser the owner.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    shutil.copystat(path, draft)  # with Linux's access control lists
    os.utime(draft)  # build tools must see a change


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keep another run from replacing the file between our last look and our rename."""
    if sys.platform == "win32":
        yield  # a file that is open cannot be replaced there
        return
    import fcntl

    with path.open("r+b") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SscsError("another program is writing the file") from None
        except OSError:
            pass  # a file system without locks
        yield
