"""Summaries, docstrings and findings for the open files of one project."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.style import Style
from sscs_core.docstrings.wording import summary_for
from sscs_core.languages.base import Definition, SourceFile
from sscs_core.project.entries import entry_of
from sscs_core.project.files import origin
from sscs_core.project.ignores import is_excluded
from sscs_core.project.settings import Settings
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY, Ask, Edit, Prose, Sentence, Span, SscsError
from sscs_core.service.author import Author
from sscs_core.service.batcher import BATCH_SIZES, Batcher, Priority, Writer
from sscs_core.service.check import Finding, check_definition
from sscs_core.service.document import asks_for, insertion, marked_insertion
from sscs_core.service.editor.cursor import Opener
from sscs_core.service.editor.errands import sampled
from sscs_core.service.editor.indexer import Indexer
from sscs_core.service.editor.sidecar import Sidecar
from sscs_core.service.editor.snapshot import Pause, Snapshot, sweep, take_turns
from sscs_core.service.rewrite import spliced
from sscs_core.service.selection import checked_origin, is_wanted, reason_to_skip
from sscs_core.service.update import asks_to_update, update

_MOST_AHEAD = 200


class Assistant:
    """Works by one set of settings; the index outlives a change of them."""

    def __init__(
        self, settings: Settings, indexer: Indexer, batcher: Batcher, sidecar: Sidecar
    ) -> None:
        self.settings = settings
        self.indexer = indexer
        self.author = Author(settings)
        self.author.index = indexer.index
        self._batcher = batcher
        self._sidecar = sidecar
        self._styles: dict[str, Styles] = {}  # by language
        self._sampling: dict[str, asyncio.Task[Styles]] = {}
        self._writer: Writer | None = None

    async def writer(self) -> Writer:
        """Return the model, which loads on a thread."""
        self._writer = self._writer or await asyncio.to_thread(lambda: self.author.writer)
        return self._writer

    async def summary(
        self, snapshot: Snapshot, definition: Definition, priority: Priority
    ) -> Sentence:
        """Summarize with the examples that are ready."""
        key, epoch = definition.name_node.start_byte, self.indexer.epoch
        if key not in snapshot.summaries or snapshot.summaries[key][0] != epoch:
            answers = await self._ask(definition, (SUMMARY,), priority)
            snapshot.summaries[key] = epoch, answers[SUMMARY]
        sentence = snapshot.summaries[key][1]
        voice = snapshot.voice or CONVENTIONS[definition.file.language.styles[0]].default
        return sentence._replace(text=summary_for(definition, voice, sentence.text))

    async def summarize_ahead(self, snapshot: Snapshot, cursor: int, pause: Pause) -> None:
        """Summarize the undocumented definitions nearest the cursor, for later hovers."""
        bare = [each async for each in sweep(snapshot.file, pause) if is_bare(each)]
        bare.sort(key=lambda each: abs(each.name_node.start_byte - cursor))
        size = BATCH_SIZES[Priority.BACKGROUND]
        for start in range(0, min(len(bare), _MOST_AHEAD), size):
            await pause()
            group = bare[start : start + size]
            await asyncio.gather(*(self.summary(snapshot, d, Priority.BACKGROUND) for d in group))

    async def find_voice(self, snapshot: Snapshot, pause: Pause) -> None:
        """Detect a file's style ahead of need, with the project's sample read by the sidecar."""
        if snapshot.voice:
            return
        language = snapshot.file.language.name
        if language not in self._styles:
            before = self._sampling.get(language)
            if before is None or (before.done() and (before.cancelled() or before.exception())):
                reading = self._sidecar.call(sampled, self.settings, language)
                self._sampling[language] = asyncio.create_task(reading)
            # Typing cancels this call, and must not start the reading again.
            self._styles[language] = await asyncio.shield(self._sampling[language])
        await pause()
        await self._style(snapshot)

    def findings(self, snapshot: Snapshot, definition: Definition) -> list[Finding]:
        """Check one definition."""
        key = definition.name_node.start_byte
        if key not in snapshot.findings:
            snapshot.findings[key] = check_definition(definition, self.settings)
        return snapshot.findings[key]

    async def reported(self, snapshot: Snapshot, pause: Pause) -> list[Finding]:
        """Find what `sscs check` would report in a file."""
        found: list[Finding] = []
        if kind := checked_origin(snapshot.file, self.settings):
            async for definition in sweep(snapshot.file, pause):
                findings = self.findings(snapshot, definition)
                if findings and not reason_to_skip(definition, self.settings, kind):
                    found += findings
        return found

    async def has_gaps(self, snapshot: Snapshot) -> bool:
        """Tell whether documenting the file would add anything."""
        if snapshot.has_gaps is None:
            async for definition in sweep(snapshot.file):
                if self._is_gap(definition):
                    snapshot.has_gaps = True
                    return True
            snapshot.has_gaps = False
        return snapshot.has_gaps

    async def index(self, snapshot: Snapshot, pause: Pause = take_turns) -> None:
        """Put an open file's docstrings in the index."""
        if snapshot.is_indexed or not self.settings.examples:
            return
        file, path, entries = snapshot.file, Path(snapshot.file.path), []
        await pause()
        is_own = origin(path, self.settings.root, file.source.data) == "source"
        if is_own and not is_excluded(path, self.settings):
            entries = [entry async for each in sweep(file, pause) if (entry := entry_of(each))]
        await self.indexer.put_buffer(path, entries)
        snapshot.is_indexed = True

    async def generate(self, snapshot: Snapshot, definition: Definition) -> list[Edit]:
        """Write one definition's docstring."""
        style = await self._prepare(snapshot)
        prose = await self._prose(definition, asks_for(definition, style), Priority.CURSOR)
        return await _proved(snapshot.file, [insertion(definition, style, prose)])

    async def generate_all(self, snapshot: Snapshot) -> list[Edit]:
        """Write the docstrings of the definitions that `sscs doc` would take in this file."""
        style = await self._prepare(snapshot)

        async def write(definition: Definition) -> Edit:
            prose = await self._prose(definition, asks_for(definition, style), Priority.FILE)
            return insertion(definition, style, prose)

        tasks: list[asyncio.Task[Edit]] = []
        try:
            async for definition in sweep(snapshot.file):
                if self._is_gap(definition):
                    tasks.append(asyncio.create_task(write(definition)))
            return await _proved(snapshot.file, await asyncio.gather(*tasks))
        finally:
            for task in tasks:
                task.cancel()

    async def update(self, snapshot: Snapshot, definition: Definition) -> list[Edit]:
        """Mend one definition's docstring."""
        style = await self._prepare(snapshot)
        asks = asks_to_update(definition, self.settings)
        prose = await self._prose(definition, asks, Priority.CURSOR)
        return await _proved(snapshot.file, update(definition, style, prose, self.settings).edits)

    async def complete(self, opener: Opener) -> tuple[str, list[Span]]:
        """Write the comment that replaces an opener, and find its descriptions' characters."""
        definition, slot = opener.definition, opener.definition.slot
        style = await self._prepare(Snapshot(opener.without))
        prose = await self._prose(definition, asks_for(definition, style), Priority.CURSOR)
        edit, marks = marked_insertion(definition, style, prose)
        lead = len(slot.before)
        comment = edit.text[lead:].removesuffix(slot.after)
        return comment, [Span(start - lead, end - lead) for start, end in marks]

    def _is_gap(self, definition: Definition) -> bool:
        return is_bare(definition) and is_wanted(definition, self.settings)

    async def _prepare(self, snapshot: Snapshot) -> Style:
        """Wait for the file's own examples, since what is inserted stays."""
        await self.index(snapshot)
        return await self._style(snapshot)

    async def _style(self, snapshot: Snapshot) -> Style:
        if snapshot.style is None:
            unread = Styles(self.settings)
            styles = self._styles.setdefault(snapshot.file.language.name, unread)
            snapshot.voice = snapshot.style = await asyncio.to_thread(
                styles.for_file, snapshot.file
            )
        return snapshot.style

    async def _prose(
        self, definition: Definition, asks: tuple[Ask, ...], priority: Priority
    ) -> Prose:
        return Prose.of(await self._ask(definition, asks, priority))

    async def _ask(
        self, definition: Definition, asks: tuple[Ask, ...], priority: Priority
    ) -> dict[Ask, Sentence]:
        prepared = self.author.prepare(definition, asks)
        if not prepared.request.asks:
            return prepared.known
        writer = await self.writer()
        return prepared.answers(await self._batcher.write(writer, prepared.request, priority))


def is_bare(definition: Definition) -> bool:
    """Tell whether a definition has no docstring, and is sound enough to be given one."""
    return definition.doc is None and not definition.is_broken


async def _proved(file: SourceFile, edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits in order, or refuse if they would change more than docs."""
    edits = sorted(edits, key=lambda edit: edit[:2])
    if edits:
        start, end = edits[0].start, edits[-1].end
        data = spliced(file.source.data[:end], edits)[start:]
        if not await asyncio.to_thread(
            file.same_code, file.edited(Edit(start, end, data.decode()))
        ):
            raise SscsError("left alone: the edit would change more than documentation")
    return edits
