"""The limits on a source file, checked before it is parsed."""

from sscs_core.records import SscsError

MAX_BYTES = 4_000_000
MAX_LINE_BYTES = 100_000


def vet_size(data: bytes) -> None:
    """Refuse text that is binary, too large, or has too long a line."""
    if len(data) > MAX_BYTES:
        raise SscsError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    if b"\0" in data:
        raise SscsError("the file is binary: it holds a NUL byte")
    start = 0
    while len(data) - start > MAX_LINE_BYTES:
        # Leap to the last line ending in reach, so the cost is per leap and not per line.
        ending = data.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)
        if ending < 0:
            line = data.count(b"\n", 0, start) + 1
            raise SscsError(f"line {line} is longer than the limit of {MAX_LINE_BYTES:,} bytes")
        start = ending + 1
