import asyncio
import os
from pathlib import Path

import pytest
from lsp_client import started

from sscs_core.service.editor.errands import nearest_first

BARE = "def send(retry_budget):\n    print(retry_budget)\n"


def documented(words):
    doc = f"Post it.\n\n    Args:\n        retry_budget: {words}\n    "
    return f'def post(retry_budget):\n    """{doc}"""\n'


async def docstring(editor, folder):
    """Generate a docstring; a parameter's words come from the index if it has them."""
    await editor.settle()
    uri = editor.open(folder / "new.py", BARE)
    text = await editor.run(uri, 0)
    editor.close(uri)
    return text


def tell(editor, path, change):
    editor.notify(
        "workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": change}]
    )


async def test_the_index_follows_files_buffers_and_folders(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    saved = first / "net" / "post.py"
    saved.parent.mkdir(parents=True)
    saved.write_text(documented("Words from disk."))
    (first / ".gitignore").write_text("ignored.py\n")
    (first / "pickle.py").write_text("raise SystemExit('a module of the project was imported')\n")
    second.mkdir()
    (second / "post.py").write_text(documented("Words of another project."))

    async with started(first, options={"background": False}, cwd=first) as editor:
        for kind in ("begin", "report", "end"):
            await editor.hear("$/progress", lambda params: params["value"]["kind"] == kind)  # noqa: B023
        assert "*.py" in str(await editor.hear("client/registerCapability"))
        assert "Words from disk." in await docstring(editor, first)

        saved.write_text(documented("Words saved later."))
        tell(editor, saved, 2)
        assert "Words saved later." in await docstring(editor, first)

        uri = editor.open(saved, documented("Words not yet saved."))
        assert "Words not yet saved." in await docstring(editor, first)
        editor.close(uri)
        assert "Words saved later." in await docstring(editor, first)

        saved.unlink()
        saved.parent.rmdir()
        tell(editor, saved.parent, 3)
        (first / "ignored.py").write_text(documented("Words to ignore."))
        tell(editor, first / "ignored.py", 1)
        assert "Words" not in await docstring(editor, first)

        (first / "made.py").write_text(documented("Words of a new file."))
        tell(editor, first / "made.py", 1)
        added, removed = ([{"uri": each.as_uri(), "name": ""}] for each in (second, first))
        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
        assert "Words of a new file." in await docstring(editor, first)
        assert "Words of another project." in await docstring(editor, second)
        editor.notify(
            "workspace/didChangeWorkspaceFolders", event={"added": [], "removed": removed}
        )
        assert "Words" not in await docstring(editor, first)

        (second / "sscs.toml").write_text('style = "sphinx"\n')
        tell(editor, second / "sscs.toml", 1)
        assert ":param retry_budget:" in await docstring(editor, second)

        # An insertion waits for its own file, with no idle time in between.
        uri = editor.open("untitled:a", documented("Words just above.") + BARE, "python")
        assert (await editor.run(uri, "send")).count("Words just above.") == 2


async def test_an_untrusted_workspace_cannot_choose_the_model(tmp_path):
    (tmp_path / "sscs.toml").write_text('model = "theirs"\n')
    async with started(tmp_path, options={"trusted": False, "model": "relative"}) as editor:
        assert (await editor.status())["model"] == "shipped"
        editor.configure(model=None)
        assert (await editor.status())["model"] == "shipped"
        editor.configure(model=None, trusted=True)
        with pytest.raises(Exception, match="theirs"):
            await editor.status()


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads Linux's /proc")
async def test_an_idle_server_uses_no_cpu(tmp_path):
    async with started(tmp_path) as editor:

        def ticks():
            fields = Path(f"/proc/{editor.process.pid}/stat").read_text().rpartition(")")[2].split()
            return int(fields[11]) + int(fields[12])

        editor.open(tmp_path / "a.py", BARE)
        await editor.settle()
        before = ticks()
        await asyncio.sleep(1)
        assert ticks() - before <= 1


def test_files_are_read_nearest_first():
    paths = ["/p/ab/x.py", "/p/a/deep/x.py", "/p/top.py", "/p/a/other.py", "/p/a/this.py"]
    paths = [path.replace("/", os.sep) for path in paths]
    assert nearest_first(paths, paths[-1]) == [paths[i] for i in (4, 3, 1, 2, 0)]


async def test_the_editor_flags_only_what_check_reports(tmp_path):
    stale = documented("Words.").replace("(retry_budget)", "(retry_budget, delay)")
    (tmp_path / "sscs.toml").write_text('exclude = ["old.py"]')
    texts = {
        "a.py": stale,
        "tests/test_a.py": stale,
        "old.py": stale,
        "vendor/a.py": stale,
        "made.py": "# @generated\n" + stale,
        "cli.py": "@click.command()\n" + stale,
    }
    async with started(tmp_path, options={"background": False}) as editor:
        uris = {name: editor.open(tmp_path / name, text) for name, text in texts.items()}
        flagged = [name for name, uri in uris.items() if await editor.diagnostics(uri)]
        assert flagged == ["a.py", "tests/test_a.py"]
        assert "Update docstring" in await editor.actions(uris["cli.py"], "post")
