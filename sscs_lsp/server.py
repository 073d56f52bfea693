"""The lifecycle, and what the server offers. The features load after `initialize` is answered."""

import asyncio
import gc
import logging
import math
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.io_ import StdoutWriter
from pygls.protocol import default_converter
from pygls.server import JsonRPCServer

from sscs_core.service.editor.idle import Idle
from sscs_lsp.client import Client
from sscs_lsp.connection import Connection, claim_stdio, listen
from sscs_lsp.names import APPLY_COMMAND, Action

log = logging.getLogger(__name__)

_QUIET_AFTER_MESSAGE = 0.01
_EDITOR_CHECK_SECONDS = 2.0


class Server(JsonRPCServer):
    """One editor's server. pygls's own documents are unused: they split lines wrongly."""

    protocol: Connection

    def __init__(self) -> None:
        super().__init__(Connection, default_converter)
        self.idle = Idle()
        self.feature(lsp.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(lsp.SHUTDOWN)(lambda _: self._shut_down())
        self.feature(lsp.EXIT)(lambda _: self.exit())

    async def run(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        """Serve until the editor says `exit`, closes the pipe or dies."""
        self.protocol.set_writer(StdoutWriter(outgoing))
        await listen(incoming, self.protocol, lambda: self.idle.postpone(_QUIET_AFTER_MESSAGE))
        self.exit()

    def exit(self) -> NoReturn:
        """End at once: nothing is unsaved, and other threads may be blocked."""
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(0 if self.protocol.shut_down else 1)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log what no reply explains."""
        if isinstance(error, JsonRpcInternalError) or not isinstance(error, JsonRpcException):
            log.error("%s", error, exc_info=True)

    def _initialize(self, params: lsp.InitializeParams) -> lsp.InitializeResult:
        self.protocol.initialized = True
        client = Client(self.protocol, params.capabilities)
        # Runs after the reply is sent, and before the next message is handled.
        asyncio.get_running_loop().call_soon(self._start, client, params)
        # In a container the editor's id names no process, and then only the pipe can tell.
        if params.process_id and sys.platform != "win32" and _is_alive(params.process_id):
            self._watch(params.process_id)
        return lsp.InitializeResult(_capabilities(client), lsp.ServerInfo("sscs"))

    def _start(self, client: Client, params: lsp.InitializeParams) -> None:
        from sscs_lsp.handlers import routes
        from sscs_lsp.session import Session

        handlers: dict[str, Callable[[Any], Any]] = routes(Session(client, self.idle, params))
        self.protocol.fm.features.update(handlers)
        gc.freeze()  # or every full collection pauses to scan the protocol's thousand classes

    def _shut_down(self) -> None:
        self.idle.postpone(math.inf)
        self.protocol.shutdown()

    def _watch(self, editor: int) -> None:
        """Notice a dead editor even if some other process has inherited its end of the pipe."""
        if not _is_alive(editor):
            self.exit()
        asyncio.get_running_loop().call_later(_EDITOR_CHECK_SECONDS, self._watch, editor)


def serve() -> None:
    """Serve on this process's stdin and stdout."""
    streams = claim_stdio()
    server = Server()
    try:
        asyncio.run(server.run(*streams))
    except (KeyboardInterrupt, BrokenPipeError):
        server.exit()


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _capabilities(client: Client) -> lsp.ServerCapabilities:
    return lsp.ServerCapabilities(
        position_encoding=client.encoding,
        text_document_sync=lsp.TextDocumentSyncOptions(
            open_close=True, change=lsp.TextDocumentSyncKind.Incremental
        ),
        hover_provider=True,
        code_action_provider=lsp.CodeActionOptions(
            [lsp.CodeActionKind.QuickFix, *(action.value for action in Action)],
            resolve_provider=True,
        ),
        completion_provider=lsp.CompletionOptions(trigger_characters=['"', "'", "*"]),
        code_lens_provider=lsp.CodeLensOptions(resolve_provider=True),
        execute_command_provider=lsp.ExecuteCommandOptions([APPLY_COMMAND]),
        workspace=lsp.WorkspaceOptions(
            lsp.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True)
        ),
    )
