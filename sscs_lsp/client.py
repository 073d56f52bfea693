"""What the editor can do, and the messages that the server sends it unasked."""

import logging
from collections import deque
from collections.abc import Iterable
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp._capabilities import get_capability

from sscs_lsp import markup
from sscs_lsp.connection import Connection
from sscs_lsp.names import ENCODINGS, SECTION
from sscs_lsp.progress import Progress

log = logging.getLogger(__name__)


class Client:
    """The editor. Whatever it does not declare, it is taken to lack."""

    def __init__(self, connection: Connection, capabilities: lsp.ClientCapabilities) -> None:
        def has(path: str) -> Any:
            return get_capability(capabilities, path, ())

        self._connection = connection
        self._warned: deque[str] = deque(maxlen=100)
        offered = has("general.position_encodings")
        self.encoding: str = next((each for each in offered if each in ENCODINGS), "utf-16")
        self.markdown = lsp.MarkupKind.Markdown in has("text_document.hover.content_format")[:1]
        self.resolves = "edit" in has("text_document.code_action.resolve_support.properties")
        self.action_literals = bool(has("text_document.code_action.code_action_literal_support"))
        self.applies_edits = bool(has("workspace.apply_edit"))
        self.versioned_edits = bool(has("workspace.workspace_edit.document_changes"))
        item = "text_document.completion.completion_item"
        self.snippets = bool(has(f"{item}.snippet_support"))
        modes = has(f"{item}.insert_text_mode_support.value_set")
        self.inserts_as_is = lsp.InsertTextMode.AsIs in modes
        self._configurable = bool(has("workspace.configuration"))
        self._registers_configuration = has(
            "workspace.did_change_configuration.dynamic_registration"
        )
        self._watches = bool(has("workspace.did_change_watched_files.dynamic_registration"))
        self._shows_progress = bool(has("window.work_done_progress"))
        self._refreshes_lenses = bool(has("workspace.code_lens.refresh_support"))

    def warn(self, message: str) -> None:
        """Show a problem, unless it was shown lately."""
        if message not in self._warned:
            self._warned.append(message)
            log.warning("%s", message)
            shown = lsp.ShowMessageParams(lsp.MessageType.Warning, markup.label(f"SSCS: {message}"))
            self._connection.notify(lsp.WINDOW_SHOW_MESSAGE, shown)

    def publish(self, uri: str, diagnostics: list[lsp.Diagnostic], version: int | None) -> None:
        """Replace a document's diagnostics."""
        params = lsp.PublishDiagnosticsParams(uri, diagnostics, version)
        self._connection.notify(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def refresh_lenses(self) -> None:
        """Have the editor ask for its code lenses again."""
        if self._refreshes_lenses:
            self._connection.send_request(lsp.WORKSPACE_CODE_LENS_REFRESH)

    def subscribe(self, watchers: Iterable[lsp.FileSystemWatcher]) -> None:
        """Ask to hear of changed files and settings."""
        wanted: dict[str, object] = {}
        if self._watches:
            options = lsp.DidChangeWatchedFilesRegistrationOptions(list(watchers))
            wanted[lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES] = options
        if self._registers_configuration:
            wanted[lsp.WORKSPACE_DID_CHANGE_CONFIGURATION] = None
        for method, value in wanted.items():
            params = lsp.RegistrationParams([lsp.Registration(method, method, value)])
            self._connection.send_request(lsp.CLIENT_REGISTER_CAPABILITY, params)

    async def configuration(self) -> object:
        """Fetch our section of the editor's settings, or None."""
        if not self._configurable:
            return None
        params = lsp.ConfigurationParams([lsp.ConfigurationItem(section=SECTION)])
        try:
            sections = await self._connection.send_request_async(
                lsp.WORKSPACE_CONFIGURATION, params
            )
        except JsonRpcException:
            return None
        return sections[0] if isinstance(sections, list) and sections else None

    def apply(self, edit: lsp.WorkspaceEdit, label: str) -> None:
        """Send an edit without waiting: some editors answer only once their command returns."""
        params = lsp.ApplyWorkspaceEditParams(edit, label)
        self._connection.send_request(lsp.WORKSPACE_APPLY_EDIT, params)

    def begin_progress(self) -> Progress:
        """Start a progress bar for indexing."""
        return Progress(self._connection, self._shows_progress)
