"""A keystroke in a large file, beside tree-sitter's own reparse of the same keystroke."""

import asyncio
import time
from collections.abc import AsyncIterator
from statistics import median

from tree_sitter import Node, Parser

from benchmarks.speed.bench import LARGE_FILES, Bench, spread, undocumented
from benchmarks.speed.rows import Row, Time, within
from benchmarks.speed.session import ACTIONS, call_on, open_file, our_server, position, round_trip
from sscs_core.languages.base import Definition
from sscs_core.syntax.nodes import walk

_GAP = 0.03  # both sides wake from a sleep, as they would between two keys


async def edit(bench: Bench) -> AsyncIterator[Row]:
    """Type a letter in one function after another, and then ask for its code actions."""
    for name in LARGE_FILES[: bench.count(len(LARGE_FILES))]:
        root = bench.copied([bench.corpus / name], name.partition("/")[0] + "-file")
        functions = undocumented(root / name)
        file = functions[0].file
        parser, data = Parser(file.source.grammar.language), file.source.data
        tree = parser.parse(data)
        edited, unedited, reparsed = [], [], []
        async with our_server(root) as editor:
            editor.configure(examples=False, background=False)  # so that it settles at once
            uri = open_file(editor, file)
            await editor.settle()
            # From the end, so that no edit moves the place of a later one.
            places = [(_last_name(f), f) for f in spread(functions, bench.count(20))]
            for word, function in sorted(places, key=lambda place: -place[0].end_byte):
                call, where = call_on(function, ACTIONS), position(file, word.end_byte)
                await asyncio.sleep(_GAP)
                editor.send_changes(uri, [{"range": {"start": where, "end": where}, "text": "x"}])
                edited.append(await round_trip(editor, call))
                await asyncio.sleep(_GAP)
                unedited.append(await round_trip(editor, call))

                at, (row, column) = word.end_byte, word.end_point
                data = data[:at] + b"x" + data[at:]
                await asyncio.sleep(_GAP)
                start = time.perf_counter()
                tree.edit(at, at, at + 1, (row, column), (row, column), (row, column + 1))
                tree = parser.parse(data, tree)
                reparsed.append(time.perf_counter() - start)
        added = median(after - before for after, before in zip(edited, unedited, strict=True))
        ours = Time(added, f" ({Time(median(edited))} with the request)")
        lines = data.count(b"\n")
        what = f"An edit to ready, {lines:,} lines of {file.language.name}"
        yield within(what, ours, Time(median(reparsed), " (tree-sitter)"), 2)


def _last_name(function: Definition) -> Node:
    names = function.file.language.shapes.names
    found = (node for node, _ in walk(function.node) if node.type in names)
    return max(found, key=lambda node: node.end_byte, default=function.name_node)
