import asyncio
import json
import sys

import pytest
from lsp_client import PATIENCE, SERVER, Refused, spawned, started

CODE = "def add_up(a, b):\n    return a + b\n"


async def code_of(reply):
    with pytest.raises(Refused) as refusal:
        await reply
    return refusal.value.code


async def exit_status(editor):
    return await asyncio.wait_for(editor.process.wait(), PATIENCE)


async def test_the_lifecycle_and_every_kind_of_bad_message(tmp_path):
    async with spawned() as editor:
        uri = editor.open(tmp_path / "early.py", CODE)
        assert await code_of(editor.hover(uri, "add_up")) == -32002
        assert (
            await code_of(editor.request("initialize", {"capabilities": 3, "processId": "x"}))
            == -32602
        )
        await editor.initialize(tmp_path)
        assert await editor.hover(uri, "add_up") is None  # that didOpen came too early
        assert await code_of(editor.request("initialize", {"capabilities": {}})) == -32600

        here = {"textDocument": {"uri": uri}}
        ticket = {"action": "nonsense", "uri": uri, "revision": 1, "offset": 0}
        for method, params in [
            ("textDocument/hover", None),
            ("textDocument/hover", here),
            ("textDocument/hover", here | {"position": {"line": -1, "character": 0}}),
            ("textDocument/codeAction", here | {"range": "all"}),
            ("codeAction/resolve", {"title": "x"}),
            ("codeAction/resolve", {"title": "x", "data": ticket}),
            ("workspace/executeCommand", {"command": "other"}),
            ("workspace/executeCommand", {"command": "sscs.apply", "arguments": [[]]}),
        ]:
            assert await code_of(editor.request(method, params)) == -32602
        for method in ("textDocument/rename", "$/unknown"):
            assert await code_of(editor.request(method)) == -32601
        for body, code in [(b"{oops", -32700), (b"\xff", -32700), (b"[]", -32600)]:
            editor.send_raw(body)
            reply = await editor.hear(None)
            assert (reply["id"], reply["error"]["code"]) == (None, code)
        editor.notify("textDocument/didChange", textDocument=7)
        editor.notify("$/cancelRequest", id=999)
        editor.notify("unknown/notification")

        editor.open(uri, CODE)
        cancelled = editor.hover(uri, "add_up")
        editor.notify("$/cancelRequest", id=editor.last_id)
        assert await code_of(cancelled) == -32800
        assert await editor.hover(uri, "add_up")

        assert await editor.request("shutdown") is None
        assert await code_of(editor.hover(uri, "add_up")) == -32600
        editor.send(method="exit")
        assert await exit_status(editor) == 0


async def test_exit_without_shutdown_is_a_failure():
    async with spawned() as editor:
        editor.send(method="exit")
        assert await exit_status(editor) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="only the pipe is watched there")
async def test_the_server_ends_when_the_editor_dies_and_the_pipe_stays_open():
    parent = await asyncio.create_subprocess_exec("cat", stdin=asyncio.subprocess.PIPE)
    async with spawned() as editor:
        await editor.initialize(processId=parent.pid)
        await parent.communicate(b"")
        assert await exit_status(editor) == 1


# A server with a library that prints, and that tells how many futures pygls holds.
NOISY = """
import os
from sscs_lsp import handlers, main

async def noisy(session, params):
    print("stray", flush=True)
    os.write(1, b"stray from C")
    return len(session.client._connection._request_futures)

handlers._ORDERS["noisy"] = noisy
main.main()
"""


async def test_stray_prints_miss_the_protocol_and_changes_leave_no_futures(tmp_path):
    command = (sys.executable, "-c", NOISY)
    async with started(None, {}, command=command, stderr=asyncio.subprocess.PIPE) as editor:
        uri = editor.open(tmp_path / "a.py", CODE)
        for _ in range(50):
            editor.change(uri, (0, 0, "\n"))
        assert await editor.request("noisy") == 1
    assert await editor.process.stderr.read() == b"stray\nstray from C"


async def test_initialize_is_answered_before_the_heavy_imports(tmp_path):
    body = json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}
    )
    with (tmp_path / "out").open("w") as out:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-X", "importtime", *SERVER),
            stdin=asyncio.subprocess.PIPE,
            stdout=out,
            stderr=out,
        )
        await process.communicate(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
    before, after = (tmp_path / "out").read_text().split("hoverProvider")
    assert "numpy" in after and "numpy" not in before and "tree_sitter" not in before
    assert " torch\n" not in before + after
