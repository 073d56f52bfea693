"""What the server does while the user pauses: diagnostics, examples, then summaries."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any

from lsprotocol import types as lsp

from sscs_core.records import SscsError
from sscs_core.service.check import Finding
from sscs_core.service.editor.assistant import Assistant
from sscs_lsp.documents import Document

if TYPE_CHECKING:
    from sscs_lsp.session import Session

log = logging.getLogger(__name__)

_QUIET_AFTER_EDIT = 0.25
_SUMMARIES = "summaries"


class Background:
    """Named jobs; starting one cancels the earlier job of its name."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._unbegun: set[str] = set()  # documents whose review still waits for a pause
        self._active = ""  # the document with the cursor, as far as we can tell
        self._cursor = 0

    @property
    def is_busy(self) -> bool:
        """Whether any job is left."""
        return bool(self._jobs)

    def start(self, name: str, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Run a job. Its faults are logged, since no request waits for it."""
        self.cancel(name)
        self._jobs[name] = asyncio.create_task(self._run(name, job))

    def cancel(self, name: str) -> None:
        """Stop a job, if it is running. A document's review is named by its URI."""
        self._unbegun.discard(name)
        if task := self._jobs.pop(name, None):
            task.cancel()

    def warm(self, assistant: Assistant) -> None:
        """Load a project's model before the first hover asks for it."""

        async def load() -> None:
            with self._session.idle.held():
                await assistant.writer()

        self.start("model", load)

    def review(self, uri: str) -> None:
        """Work through a document's newest version once typing stops."""
        self._session.idle.postpone(_QUIET_AFTER_EDIT)
        self._active = uri
        self.cancel(_SUMMARIES)
        if uri not in self._unbegun:  # so that a keystroke need not end one task and start another
            self.start(uri, lambda: self._review(uri))
            self._unbegun.add(uri)

    def follow(self, document: Document, cursor: int) -> None:
        """Note where the user is."""
        self._cursor = cursor
        if self._active != document.uri:
            self._active = document.uri
            self.refresh()

    def refresh(self) -> None:
        """Summarize the active document, unless its review is still to end by doing so."""
        if self._active not in self._jobs:
            self.start(_SUMMARIES, self._summarize)

    async def _run(self, name: str, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await job()
        except SscsError as error:
            log.warning("%s: %s", name, error)
        except Exception:
            log.exception("%s failed", name)
        finally:
            if self._jobs.get(name) is asyncio.current_task():
                del self._jobs[name]

    async def _review(self, uri: str) -> None:
        session, pause = self._session, self._session.idle.wait
        await pause()
        self._unbegun.discard(uri)
        document = session.documents[uri]
        snapshot, assistant = document.snapshot, session.assistant(document)
        if session.options.diagnostics:
            is_readable = session.document(uri)
            findings = await assistant.reported(snapshot, pause) if is_readable else []
            diagnostics = [diagnostic(document, finding) for finding in findings]
            session.client.publish(uri, diagnostics, document.version)
        await assistant.index(snapshot, pause)
        if self._active == uri:
            self.start(_SUMMARIES, self._summarize)

    async def _summarize(self) -> None:
        session, options, pause = self._session, self._session.options, self._session.idle.wait
        await pause()
        if document := session.document(self._active):
            assistant = session.assistant(document)
            await assistant.find_voice(document.snapshot, pause)
            if options.background and (options.hover or options.code_lens):
                await assistant.summarize_ahead(document.snapshot, self._cursor, pause)


def diagnostic(document: Document, finding: Finding) -> lsp.Diagnostic:
    """Convert a finding."""
    return lsp.Diagnostic(
        document.lines.range(*finding.span),
        finding.message,
        severity=lsp.DiagnosticSeverity.Information,
        code=finding.code,
        source="sscs",
    )
