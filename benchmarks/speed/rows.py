"""One measurement beside its peer and its target, as a row of a Markdown table."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

HEADER = "| What | SSCS | Peer | Ratio | Target | Result |\n" + "| --- " * 6 + "|"


class Row(NamedTuple):
    """The cells of a row. `met` is None where there is no target."""

    what: str
    figure: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        result = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {' | '.join([*self[:-1], result])} |"


class Time(NamedTuple):
    """A duration, with what to say after it."""

    seconds: float
    note: str = ""

    def __str__(self) -> str:
        value, unit = (self.seconds, "s") if self.seconds >= 1 else (self.seconds * 1000, "ms")
        return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}{self.note}"


def within(what: str, ours: Time, peer: Time, limit: float | None) -> Row:
    """Compare a time that may be at most `limit` times its peer's."""
    ratio = ours.seconds / peer.seconds
    row = Row(what, str(ours), str(peer), f"{ratio:.2f}× the time")
    return row._replace(target=f"at most {limit:g}×", met=ratio <= limit) if limit else row


def faster(what: str, ours: Time, peer: Time, least: float | None) -> Row:
    """Compare a time that its peer's must be at least `least` times."""
    ratio = peer.seconds / ours.seconds
    row = Row(what, str(ours), str(peer), f"{ratio:.1f}× as fast")
    return row._replace(target=f"at least {least:g}×", met=ratio >= least) if least else row


def at_most(what: str, value: float, limit: float, unit: str, note: str = "") -> Row:
    """Hold a figure that has no peer against a limit."""
    figure = f"{value:.{2 if abs(value) < 10 else 0}f} {unit}{note}"
    return Row(what, figure, target=f"at most {limit:g} {unit}", met=value <= limit)


def p95(values: Sequence[float]) -> float:
    """Return the 95th percentile, by nearest rank."""
    return sorted(values)[ceil(0.95 * len(values)) - 1]
