import asyncio
import os

import pytest

from sscs_core.records import SscsError
from sscs_core.service.editor.sidecar import Sidecar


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
