"""The indexing progress bar."""

import uuid
from concurrent.futures import Future

from lsprotocol import types as lsp

from sscs_lsp.connection import Connection


class Progress:
    """Shows once the editor has accepted it; the work never waits for that."""

    def __init__(self, connection: Connection, is_supported: bool) -> None:
        self._connection = connection
        self._token = str(uuid.uuid4())
        self._percent = 0
        self._is_shown = self._has_ended = False
        if is_supported:
            params = lsp.WorkDoneProgressCreateParams(self._token)
            asked = connection.send_request(lsp.WINDOW_WORK_DONE_PROGRESS_CREATE, params)
            asked.add_done_callback(self._begin)

    def report(self, done: int, total: int) -> None:
        """Move the bar, by whole percents only."""
        if (percent := 100 * done // total) > self._percent:
            self._percent = percent
            self._send(lsp.WorkDoneProgressReport(message=f"{done}/{total}", percentage=percent))

    def end(self) -> None:
        """Take the bar away."""
        self._has_ended = True
        self._send(lsp.WorkDoneProgressEnd())

    def _begin(self, asked: Future[None]) -> None:
        self._is_shown = not asked.cancelled() and not asked.exception()
        self._send(lsp.WorkDoneProgressBegin("SSCS: indexing docstrings", percentage=0))
        if self._has_ended:
            self.end()

    def _send(self, value: object) -> None:
        if self._is_shown:
            self._connection.notify(lsp.PROGRESS, lsp.ProgressParams(self._token, value))
