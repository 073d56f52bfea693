import asyncio
import threading

import pytest

from sscs_core.records import Code, Example, Kind, Request, Sentence, SscsError
from sscs_core.service.batcher import Batcher, Priority
from sscs_core.service.editor.idle import Idle


def request(name, nodes=1, examples=()):
    return Request(
        Code("python", Kind.FUNCTION, name, "", ("x",) * nodes, (), (), (), ()), examples
    )


class GatedWriter:
    """Echoes each name, and stays between two decoding steps until its gate opens."""

    def __init__(self, identity="model", is_open=True):
        self.identity = identity
        self.started = []
        self.finished = []
        self.gate = threading.Event()
        if is_open:
            self.gate.set()

    def write(self, requests, between_steps=None):
        names = [each.code.name for each in requests]
        self.started.append(names)
        while not self.gate.wait(0.001):
            between_steps()
        between_steps()
        if "bad" in names:
            raise SscsError("damaged")
        self.finished.append(names)
        return [(Sentence(name, 1.0, "model"),) for name in names]

    async def begun(self, batches):
        async with asyncio.timeout(20):
            while len(self.started) < batches:
                await asyncio.sleep(0.001)


def ask(batcher, writer, name, priority=Priority.CURSOR, **shape):
    return asyncio.create_task(batcher.write(writer, request(name, **shape), priority))


async def test_equal_requests_are_merged_and_then_cached():
    batcher, writer = Batcher(), GatedWriter()
    answers = await asyncio.gather(*(ask(batcher, writer, name) for name in "aab"))
    assert [answer[0].text for answer in answers] == ["a", "a", "b"]
    await ask(batcher, writer, "a")
    assert writer.started == [["a", "b"]]


async def test_the_cache_tells_models_and_examples_apart():
    batcher, first, second = Batcher(), GatedWriter("one"), GatedWriter("two")
    await asyncio.gather(ask(batcher, first, "a"), ask(batcher, second, "a"))
    await ask(batcher, first, "a", examples=(Example("b", "", "Do it.", frozenset("b")),))
    assert (first.finished, second.finished) == ([["a"], ["a"]], [["a"]])


async def test_the_cache_forgets_what_was_used_least_lately():
    batcher, writer = Batcher(cache_size=2), GatedWriter()
    for name in "abacab":
        await ask(batcher, writer, name)
    assert writer.finished == [["a"], ["b"], ["c"], ["b"]]


async def test_a_batch_holds_similar_lengths():
    batcher, writer = Batcher(), GatedWriter()
    lengths = [10, 200, 11, 201, 12, 202, 13, 203]
    await asyncio.gather(
        *(ask(batcher, writer, str(n), Priority.BACKGROUND, nodes=n) for n in lengths)
    )
    assert writer.finished == [["10", "11", "12", "13"], ["200", "201", "202", "203"]]


async def test_background_work_gives_way_between_steps_and_is_not_lost():
    batcher, writer = Batcher(), GatedWriter(is_open=False)
    background = ask(batcher, writer, "later", Priority.BACKGROUND)
    await writer.begun(1)
    hover = ask(batcher, writer, "now")
    await writer.begun(2)
    writer.gate.set()
    await asyncio.gather(background, hover)
    assert writer.finished == [["now"], ["later"]]


async def test_a_hover_joins_the_background_batch_that_holds_its_request():
    batcher, writer = Batcher(), GatedWriter(is_open=False)
    background = ask(batcher, writer, "a", Priority.BACKGROUND)
    await writer.begun(1)
    hover = ask(batcher, writer, "a")
    await asyncio.sleep(0)
    writer.gate.set()
    assert await hover == await background
    assert writer.started == [["a"]]


async def test_cancelled_requests_are_dropped_whether_queued_or_running():
    batcher, writer = Batcher(), GatedWriter(is_open=False)
    running = ask(batcher, writer, "running")
    await writer.begun(1)
    queued, kept = ask(batcher, writer, "queued"), ask(batcher, writer, "kept")
    await asyncio.sleep(0)
    queued.cancel()
    running.cancel()
    await writer.begun(2)
    writer.gate.set()
    await kept
    assert writer.finished == [["kept"]]


async def test_cancelling_one_of_two_equal_requests_keeps_the_other():
    batcher, writer = Batcher(), GatedWriter(is_open=False)
    first, second = ask(batcher, writer, "a"), ask(batcher, writer, "a")
    await writer.begun(1)
    first.cancel()
    await asyncio.sleep(0)
    writer.gate.set()
    assert (await second)[0].text == "a"


async def test_a_failure_reaches_its_caller_and_the_queue_goes_on():
    batcher, writer = Batcher(), GatedWriter()
    with pytest.raises(SscsError, match="damaged"):
        await ask(batcher, writer, "bad")
    assert (await ask(batcher, writer, "good"))[0].text == "good"
    await asyncio.sleep(0)
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_the_idle_gate_stays_shut_while_a_request_is_under_way():
    idle = Idle()
    with idle.held():
        step = asyncio.create_task(idle.wait())
        for _ in range(10):
            await asyncio.sleep(0)
        assert not step.done()
    await step
