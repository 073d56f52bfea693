import asyncio
import os
from types import SimpleNamespace

import pytest

from sscs_core.languages.registry import parse
from sscs_core.project.settings import Settings
from sscs_core.records import SscsError
from sscs_core.service.editor.assistant import Assistant
from sscs_core.service.editor.sidecar import Sidecar
from sscs_core.service.editor.snapshot import Snapshot, take_turns


async def test_the_sidecar_survives_faults_prints_and_cancelled_calls():
    sidecar = Sidecar()
    first = await sidecar.call(os.getpid)
    with pytest.raises(SscsError, match="invalid literal"):
        await sidecar.call(int, "x")
    await sidecar.call(os.write, 1, b"noise")
    abandoned = asyncio.create_task(sidecar.call(abs, -1))
    await asyncio.sleep(0)
    abandoned.cancel()
    assert await sidecar.call(os.getpid) == first != os.getpid()

    with pytest.raises(SscsError, match="stopped"):
        await sidecar.call(os._exit, 1)
    assert await sidecar.call(os.getpid) != first
    with pytest.raises(SscsError, match="stopped"):
        await sidecar.call(os._exit, 0)


async def test_a_failed_reading_of_the_style_is_tried_again(tmp_path):
    class Flaky:
        faults = iter([True, False])

        async def call(self, function, *arguments):
            if next(self.faults):
                raise SscsError("the indexing process stopped")
            return function(*arguments)

    assistant = Assistant(Settings(tmp_path), SimpleNamespace(index=None), None, Flaky())
    snapshot = Snapshot(parse(tmp_path / "a.py", b"def f(): pass"))
    with pytest.raises(SscsError):
        await assistant.find_voice(snapshot, take_turns)
    await assistant.find_voice(snapshot, take_turns)
    assert snapshot.voice.name == "google"
