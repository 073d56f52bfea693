"""The names that the server adds to the protocol."""

from enum import StrEnum

SECTION = "sscs"
APPLY_COMMAND = "sscs.apply"
STATUS_REQUEST = "sscs/status"


class Action(StrEnum):
    """The code actions, each by its kind."""

    GENERATE = "refactor.rewrite.sscs.generate"
    UPDATE = "refactor.rewrite.sscs.update"
    GENERATE_ALL = "source.sscs.generateAll"
