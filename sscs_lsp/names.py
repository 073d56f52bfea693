"""Names that the server uses in the protocol."""

from enum import StrEnum

SECTION = "sscs"
APPLY_COMMAND = "sscs.apply"
STATUS_REQUEST = "sscs/status"

# Each encoding's codec, and the bytes in one of its units.
ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Action(StrEnum):
    """The code actions, each by its kind."""

    GENERATE = "refactor.rewrite.sscs.generate"
    UPDATE = "refactor.rewrite.sscs.update"
    GENERATE_ALL = "source.sscs.generateAll"
