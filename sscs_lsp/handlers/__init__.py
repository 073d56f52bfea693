"""One small handler a request: convert positions, call the core, convert back."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from sscs_core.records import SscsError
from sscs_lsp import markup
from sscs_lsp.handlers import actions, completion, hover, lens, status, sync, workspace
from sscs_lsp.names import STATUS_REQUEST
from sscs_lsp.session import Session

_Request = Callable[[Session, Any], Awaitable[Any]]

# The connection calls these directly and in order, so none may be a coroutine.
_NOTIFICATIONS: dict[str, Callable[[Session, Any], None]] = {
    lsp.INITIALIZED: workspace.initialized,
    lsp.TEXT_DOCUMENT_DID_OPEN: sync.did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: sync.did_change,
    lsp.TEXT_DOCUMENT_DID_CLOSE: sync.did_close,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: workspace.did_change_configuration,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: workspace.did_change_watched_files,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: workspace.did_change_folders,
}
# Editors send these unbidden, so a fault is shown once and the answer is "nothing".
_OFFERS: dict[str, _Request] = {
    lsp.TEXT_DOCUMENT_HOVER: hover.hover,
    lsp.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
    lsp.TEXT_DOCUMENT_COMPLETION: completion.completion,
    lsp.TEXT_DOCUMENT_CODE_LENS: lens.code_lenses,
}
_ORDERS: dict[str, _Request] = {
    lsp.CODE_ACTION_RESOLVE: actions.resolve_action,
    lsp.WORKSPACE_EXECUTE_COMMAND: actions.execute_command,
    lsp.CODE_LENS_RESOLVE: lens.resolve_lens,
    STATUS_REQUEST: status.status,
}


def routes(session: Session) -> dict[str, Callable[[Any], Any]]:
    """Bind each method's handler to a session."""

    async def answer(method: str, handler: _Request, params: object) -> object:
        try:
            with session.idle.held():
                return await handler(session, params)
        except SscsError as error:
            if method not in _OFFERS:
                message = markup.label(str(error))
                raise JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed) from error
            session.client.warn(str(error))
            return None

    return {
        **{method: partial(each, session) for method, each in _NOTIFICATIONS.items()},
        **{method: partial(answer, method, each) for method, each in (_OFFERS | _ORDERS).items()},
    }
