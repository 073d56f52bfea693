"""pygls's JSON-RPC, with the lifecycle and the error replies that the protocol specifies."""

import asyncio
import json
import logging
import os
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from lsprotocol import types as lsp
from pygls import exceptions as rpc
from pygls.protocol import JsonRPCProtocol

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 256 << 20


class Connection(JsonRPCProtocol):
    """Answers every request exactly once, whatever is wrong with it."""

    initialized = False
    shut_down = False

    def get_message_type(self, method: str) -> type[Any] | None:
        """Return the protocol's type for a method's message."""
        return lsp.METHOD_TO_TYPES.get(method, (None,))[0]

    def get_result_type(self, method: str) -> type[Any] | None:
        """Return the protocol's type for a method's reply."""
        return lsp.METHOD_TO_TYPES.get(method, (None, None))[1]

    def receive(self, body: bytes) -> None:
        """Handle one message."""
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, rpc.JsonRpcParseError())
            return
        if not isinstance(data, dict) or not isinstance(data.get("id", 0), int | str | None):
            self._refuse(None, rpc.JsonRpcInvalidRequest())
        elif "method" not in data and ("result" in data or "error" in data):
            error = lsp.ResponseError(0, str(data["error"])) if data.get("error") else None
            self._handle_response(data.get("id", ""), data.get("result"), error)
        else:
            try:
                self._dispatch(data)
            except rpc.JsonRpcException as error:
                if "id" in data:
                    self._refuse(data["id"], error)
                elif isinstance(error, rpc.JsonRpcInvalidParams):
                    log.warning("Dropped a notification. %s", error)

    def shutdown(self) -> None:
        """Cancel the requests under way, and refuse later ones."""
        self.shut_down = True
        for future in list(self._request_futures.values()):
            future.cancel()

    def _dispatch(self, data: dict[str, Any]) -> None:
        method = data.get("method")
        if data.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            raise rpc.JsonRpcInvalidRequest()
        if method != lsp.EXIT:
            self._check_order(method)
        if method != lsp.CANCEL_REQUEST and method not in self.fm.features:
            raise rpc.JsonRpcMethodNotFound.of(method)
        params = self._params(method, data)
        if "id" in data:
            self._handle_request(data["id"], method, params)
        elif method == lsp.CANCEL_REQUEST:
            self._handle_notification(method, params)
        else:
            try:  # pygls would wrap each keystroke in a future, and draw it a random id
                self.fm.features[method](params)
            except Exception:
                log.exception("%s failed", method)

    def _check_order(self, method: str) -> None:
        if self.shut_down:
            raise rpc.JsonRpcInvalidRequest("The server has shut down.")
        if self.initialized and method == lsp.INITIALIZE:
            raise rpc.JsonRpcInvalidRequest("The server is already initialized.")
        if not self.initialized and method != lsp.INITIALIZE:
            raise rpc.JsonRpcServerNotInitialized()

    def _params(self, method: str, data: dict[str, Any]) -> Any:
        message_type = self.get_message_type(method)
        if message_type is None or method in (lsp.INITIALIZED, lsp.SHUTDOWN, lsp.EXIT):
            return data.get("params")
        try:
            return self._converter.structure(data, message_type).params
        except Exception as error:
            raise rpc.JsonRpcInvalidParams(f"Invalid params for {method}.") from error

    def _refuse(self, request_id: int | str | None, error: rpc.JsonRpcException) -> None:
        # A plain dict: pygls would leave out an id of null.
        fault = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": fault})


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Take both pipes for the protocol, so that no library or child can print into it."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing


async def listen(stream: BinaryIO, connection: Connection, on_arrival: Callable[[], None]) -> None:
    """Pass messages to the connection until the stream ends. `on_arrival` runs on a thread."""
    loop = asyncio.get_running_loop()
    inbox: asyncio.Queue[bytes | None] = asyncio.Queue()

    def read() -> None:
        try:
            while (body := _read_message(stream)) is not None:
                on_arrival()
                loop.call_soon_threadsafe(inbox.put_nowait, body)
        finally:
            loop.call_soon_threadsafe(inbox.put_nowait, None)

    threading.Thread(target=read, name="sscs-stdin", daemon=True).start()
    while (body := await inbox.get()) is not None:
        connection.receive(body)
        # The handler starts now, and sees the text as it was before the next edit.
        await asyncio.sleep(0)


def _read_message(stream: BinaryIO) -> bytes | None:
    length = None
    while line := stream.readline(4096):
        # Found anywhere in the line, to get back in step after a wrong length.
        _, found, value = line.lower().rpartition(b"content-length:")
        if found and value.strip().isdigit():
            length = int(value)
        elif length is not None and not line.strip():
            if length > MAX_MESSAGE_BYTES:
                log.error("A message is larger than the limit of %d bytes.", MAX_MESSAGE_BYTES)
                return None
            return stream.read(length)
    return None
