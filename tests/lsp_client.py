"""A small editor that talks to a real `sscs-lsp`. It shares no code with the server."""

import asyncio
import json
import re
import sys
from collections import Counter
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

SERVER = (str(Path(sys.executable).with_name("sscs-lsp")), "--stdio")
PATIENCE = 120

GENERATE = "Generate docstring"
UPDATE = "Update docstring"
GENERATE_ALL = "Generate docstrings for this file"

FULL = {
    "workspace": {
        "applyEdit": True,
        "configuration": True,
        "workspaceEdit": {"documentChanges": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "codeLens": {"refreshSupport": True},
    },
    "window": {"workDoneProgress": True},
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "completion": {
            "completionItem": {
                "snippetSupport": True,
                "insertTextModeSupport": {"valueSet": [1, 2]},
            }
        },
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "resolveSupport": {"properties": ["edit"]},
        },
    },
}


class Refused(Exception):
    """An error reply."""

    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Editor:
    def __init__(self, process):
        self.process = process
        self.encoding = "utf-16"
        self.settings = None
        self.texts = {}
        self.versions = {}
        self.answers = Counter()  # by request id
        self.heard = []  # everything else that the server sent
        self.ids = count(1)
        self._waiting = {}
        self._outbox = bytearray()
        self._news = asyncio.Event()
        self.reading = asyncio.create_task(self._read())

    def send_raw(self, body):
        """Messages sent before the next `await` arrive together."""
        if not self._outbox:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outbox += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def _flush(self):
        self.process.stdin.write(bytes(self._outbox))
        self._outbox.clear()

    def send(self, **message):
        self.send_raw(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def request(self, method, params=None):
        """Send now, and return the future reply."""
        self.last_id = next(self.ids)
        self._waiting[self.last_id] = asyncio.get_running_loop().create_future()
        self.send(id=self.last_id, method=method, params=params)
        return self._waiting[self.last_id]

    async def _read(self):
        stdout = self.process.stdout
        try:
            while not stdout.at_eof():
                header = await stdout.readuntil(b"\r\n\r\n")
                length = re.fullmatch(
                    rb"Content-Length: (\d+)\r\n(Content-Type: .*\r\n)?\r\n", header
                )
                assert length, f"not the protocol: {header}"
                self._take(json.loads(await stdout.readexactly(int(length[1]))))
        except asyncio.IncompleteReadError as end:
            assert not end.partial, f"not the protocol: {end.partial}"
        finally:
            for reply in self._waiting.values():
                reply.cancel()

    def _take(self, message):
        if "method" not in message:
            self.answers[message["id"]] += 1
            if reply := self._waiting.pop(message["id"], None):
                if "error" in message:
                    reply.set_exception(Refused(message["error"]))
                else:
                    reply.set_result(message["result"])
                return
        elif "id" in message:
            results = {
                "workspace/configuration": [self.settings],
                "workspace/applyEdit": {"applied": True},
            }
            self.send(id=message["id"], result=results.get(message["method"]))
        self.heard.append(message)
        self._news.set()

    async def hear(self, method, test=lambda params: True):
        """Take the first matching message from the server, waiting if need be."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in self.heard:
                    if message.get("method") == method and test(message.get("params")):
                        self.heard.remove(message)
                        return message.get("params", message)
                self._news.clear()
                await self._news.wait()

    async def initialize(self, root=None, capabilities=FULL, options=None, **more):
        params = {
            "processId": None,
            "rootUri": root and root.as_uri(),
            "capabilities": capabilities,
            "initializationOptions": options,
        }
        result = await self.request("initialize", params | more)
        self.encoding = result["capabilities"]["positionEncoding"]
        self.notify("initialized")
        return result

    def configure(self, **options):
        self.notify("workspace/didChangeConfiguration", settings={"sscs": options})

    def status(self, uri=None):
        return self.request("sscs/status", {"uri": uri})

    async def settle(self, uri=None):
        """Wait until the background work is done."""
        async with asyncio.timeout(PATIENCE):
            while (status := await self.status(uri))["busy"]:
                await asyncio.sleep(0.1)
        return status

    def open(self, where, text, language=""):
        uri = where if isinstance(where, str) else where.as_uri()
        self.texts[uri], self.versions[uri] = text, 1
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)
        return uri

    def close(self, uri):
        del self.texts[uri]
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def change(self, uri, *edits):
        """Send edits of (start, end, text), in characters, as one notification."""
        changes = []
        for start, end, new in edits:
            where = {"start": self.position(uri, start), "end": self.position(uri, end)}
            changes.append({"range": where, "text": new})
            self.texts[uri] = self.texts[uri][:start] + new + self.texts[uri][end:]
        self.send_changes(uri, changes)

    def send_changes(self, uri, changes):
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def replace(self, uri, old, new):
        start = self.texts[uri].index(old)
        self.change(uri, (start, start + len(old), new))

    def width(self, text):
        unit = {"utf-8": 1, "utf-16": 2, "utf-32": 4}[self.encoding]
        return len(text.encode(self.encoding if unit == 1 else f"{self.encoding}-le")) // unit

    def position(self, uri, where):
        """Convert an index, or the start of the first occurrence of a text."""
        text = self.texts[uri]
        index = text.index(where) if isinstance(where, str) else where
        lines = re.split(r"\r\n|\r|\n", text[:index])
        return {"line": len(lines) - 1, "character": self.width(lines[-1])}

    def index(self, uri, position):
        text = self.texts[uri]
        starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
        start = index = starts[position["line"]]
        while self.width(text[start:index]) < position["character"]:
            assert text[index] not in "\r\n"
            index += 1
        assert self.width(text[start:index]) == position["character"]
        return index

    def text_of(self, uri, where):
        return self.texts[uri][self.index(uri, where["start"]) : self.index(uri, where["end"])]

    def at(self, method, uri, where):
        params = {"textDocument": {"uri": uri}, "position": self.position(uri, where)}
        return self.request(f"textDocument/{method}", params)

    def hover(self, uri, where):
        return self.at("hover", uri, where)

    async def actions(self, uri, where, **context):
        position = self.position(uri, where)
        params = {
            "textDocument": {"uri": uri},
            "range": {"start": position, "end": position},
            "context": {"diagnostics": [], **context},
        }
        return {a["title"]: a for a in await self.request("textDocument/codeAction", params)}

    async def edit_of(self, action):
        """Get an action's edit by whichever way the action calls for."""
        if command := action.get("command"):
            command = action if isinstance(command, str) else command
            await self.request("workspace/executeCommand", command)
            return (await self.hear("workspace/applyEdit"))["edit"]
        return action.get("edit") or (await self.request("codeAction/resolve", action))["edit"]

    def apply(self, uri, edit):
        if "documentChanges" in edit:
            (change,) = edit["documentChanges"]
            assert change["textDocument"] == {"uri": uri, "version": self.versions[uri]}
        self.apply_edits(uri, edit["changes"][uri] if "changes" in edit else change["edits"])

    def apply_edits(self, uri, edits):
        spans = [
            (*(self.index(uri, each["range"][end]) for end in ("start", "end")), each["newText"])
            for each in edits
        ]
        self.change(uri, *reversed(spans))

    async def run(self, uri, where, title=GENERATE):
        """Choose and apply an action, and return the new text."""
        self.apply(uri, await self.edit_of((await self.actions(uri, where))[title]))
        return self.texts[uri]

    async def diagnostics(self, uri):
        """Wait for those of the current version."""
        wanted = (uri, self.versions[uri])
        params = await self.hear(
            "textDocument/publishDiagnostics", lambda p: (p["uri"], p.get("version")) == wanted
        )
        return params["diagnostics"]


@asynccontextmanager
async def spawned(command=SERVER, **how):
    """Start a server, and end it afterwards."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, **how)
    editor = Editor(process)
    try:
        yield editor
    finally:
        await asyncio.sleep(0)
        process.stdin.close()
        await asyncio.wait_for(process.wait(), PATIENCE)
        await editor.reading
    assert all(times == 1 for key, times in editor.answers.items() if key is not None)


@asynccontextmanager
async def started(root=None, capabilities=FULL, options=None, **how):
    """Start a server and initialize it."""
    async with spawned(**how) as editor:
        await editor.initialize(root, capabilities, options)
        yield editor
