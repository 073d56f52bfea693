"""Applying doc edits to a stored file, with proof that nothing else changes."""

from collections.abc import Sequence

from sscs_core.project.files import Stored, decode
from sscs_core.records import Edit, SscsError


def spliced(data: bytes, edits: Sequence[Edit]) -> bytes:
    """Apply sorted edits in one pass."""
    pieces, at = [], 0
    for start, end, text in edits:
        if start < at:
            raise SscsError("left alone: two of its docstrings would overlap")
        pieces += [data[at:start], text.encode()]
        at = end
    return b"".join([*pieces, data[at:]])


def rewritten(stored: Stored, edits: Sequence[Edit]) -> bytes:
    """Return a file's bytes after sorted edits, or refuse if more than its docs would change."""
    before, encoding = stored.file, stored.encoding
    data = before.source.data
    if data.decode().encode(encoding) != stored.raw:
        raise SscsError(f"left alone: saving it as {encoding} would change other bytes")
    edited = spliced(data, edits)
    try:
        raw = edited.decode().encode(encoding)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise SscsError(f"left alone: {encoding} cannot hold {character!a}") from error
    # Read back from the very bytes to be saved: an edit could even move a coding line.
    after = decode(stored.path, raw).file
    if after.source.data != edited or not before.same_code(after):
        raise SscsError("left alone: the edit would change more than its documentation")
    return raw


def can_hold(stored: Stored, text: str) -> bool:
    """Tell whether a file's encoding has every character of a text."""
    return text.encode(stored.encoding, "ignore").decode(stored.encoding) == text
