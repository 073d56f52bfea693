"""A request as numbers. Needs no parser, so that a prepared corpus trains anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sscs_core.features.config import Config
from sscs_core.features.vocabulary import PAD, Vocabulary
from sscs_core.features.words import jaccard, stem, stems
from sscs_core.records import Ask, Code, Example, Request, Task

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

TOKEN, TYPE, ROLE, SHAPE, MARK, POSITION = range(6)  # the columns of a node
MARKS = 64
EXAMPLE_LENGTH = 40
_NAME_LENGTH = 10
_LEAF_LENGTH = 12
_LIKENESS_STEPS = 8
_TASKS = {task: i for i, task in enumerate(Task)}
SYMBOLS = (
    "owner",
    *(
        f"example {part} {likeness}"
        for part in ("name", "sibling", "summary")
        for likeness in range(_LIKENESS_STEPS + 1)
    ),
)


@dataclass(frozen=True)
class Features:
    """One request, unpadded. N counts nodes, one for each piece of a leaf."""

    nodes: Ints  # [N, 6]
    edges: Mask  # [N, N], symmetric and with self-loops
    lines: list[list[int]]
    tasks: list[int]  # one for each ask
    subjects: Mask  # [asks, N], the nodes that name each ask's subject

    def shows(self, number: int, ask: Ask) -> bool:
        """Tell whether an ask's subject, if it has one, lies within the nodes that are read."""
        return not ask.subject or bool(self.subjects[number].any())


class Inputs(NamedTuple):
    """A padded batch: the encoder's arguments, in order."""

    nodes: Ints  # [B, N, 6]
    masks: Mask  # [B, 3, N, N]: global, structure, local
    lines: Ints  # [lines of the whole batch, T]
    line_rows: Ints  # [B, S], each function's rows of `lines`, padded with -1
    tasks: Ints  # [B, A]
    subjects: Floats  # [B, A, N], weights that average


def is_inner(label: str) -> bool:
    """Tell an inner node's label from a leaf's text."""
    return label[0] == "<" and label[-1] == ">" and label[1:-1].isidentifier()


def code_stems(code: Code) -> frozenset[str]:
    """Return the stems of every word in a definition and its class's name."""
    return stems(code.owner, *{token for line in code.lines for token in line})


def encode(request: Request, config: Config, vocabulary: Vocabulary) -> Features:
    """Number a request's tree, examples and lines."""
    code, examples = request.code, request.examples[: config.examples]
    if not config.inner_nodes:
        code = _as_tokens(code)
    sequence = _Sequence(vocabulary)
    own, name = code_stems(code), stems(code.name)
    theirs = [(frozenset(map(stem, e.words)), stems(e.name), stems(e.summary)) for e in examples]
    told = frozenset().union(*(summary for _, _, summary in theirs))
    nearest_code, nearest_name, _ = theirs[0] if theirs else (frozenset[str](),) * 3
    overlap = _Overlap(16 if examples else 0, (told, nearest_code, name, nearest_name))

    for label, role in zip(code.labels, code.roles, strict=True):
        room = config.max_nodes - len(sequence.rows)
        if room <= 0:
            break
        if is_inner(label):
            sequence.add_inner(label, role)
        else:
            sequence.add_text(label, role, overlap, len(sequence.rows), min(room, _LEAF_LENGTH))
    kept = len(sequence.labels)
    pairs = [*enumerate(code.parents[:kept])][1:]
    pairs += [pair for pair in code.flows if max(pair) < kept]

    if config.class_context:
        owner = sequence.add_text(code.owner, "owner", overlap, config.max_nodes, _NAME_LENGTH)
        pairs += [(owner, 0), (owner, 1)]
    for rank, (example, (words, their_name, _)) in enumerate(zip(examples, theirs, strict=True)):
        others = frozenset().union(*(t[2] for i, t in enumerate(theirs) if i != rank))
        overlap = _Overlap(32, (own, words, name, their_name, others))
        likeness = round(_LIKENESS_STEPS * jaccard(own, words))
        start = config.max_nodes + _NAME_LENGTH + rank * EXAMPLE_LENGTH
        head = sequence.add_example(example, code, likeness, overlap, start)
        pairs += [(head, 1), (head, head + 1)]

    sources = np.array(sequence.sources)
    adjacent = np.eye(len(sequence.labels), dtype=bool)
    left, right = np.array(pairs).T
    adjacent[left, right] = adjacent[right, left] = True
    subjects = np.zeros((len(request.asks), len(sequence.labels)), bool)
    for i, ask in enumerate(request.asks):
        if subject := ask.subject.rpartition(".")[2]:
            first = 1 if ask.task is Task.SUMMARY else 2  # a hidden name may be the own one, node 1
            subjects[i, first:kept] = [label == subject for label in code.labels[first:kept]]
    return Features(
        np.array(sequence.rows, dtype=np.int64),
        adjacent[sources][:, sources],
        _lines(code, config, vocabulary),
        [_TASKS[ask.task] for ask in request.asks],
        subjects[:, sources],
    )


def positions(config: Config) -> int:
    """Count the positions that a node can have."""
    return config.max_nodes + _NAME_LENGTH + config.examples * EXAMPLE_LENGTH


def collate(batch: Sequence[Features], config: Config, grain: int = 1) -> Inputs:
    """Pad features to a multiple of `grain`, and build the three masks (Eq. 1 to 5)."""
    size = _rounded(max(len(features.nodes) for features in batch), grain)
    asks = max(len(features.tasks) for features in batch)
    nodes = np.zeros((len(batch), size, 6), np.int64)
    masks = np.zeros((len(batch), 3, size, size), bool)
    subjects = np.zeros((len(batch), asks, size), np.float32)
    order = np.arange(size)
    window = np.abs(order[:, None] - order) <= config.window
    line_rows, first = [], 0
    for i, features in enumerate(batch):
        n = len(features.nodes)
        nodes[i, :n] = features.nodes
        masks[i, 0, :, :n] = True
        masks[i, 1, :n, :n] = features.edges
        masks[i, 2, :n, :n] = window[:n, :n]
        subjects[i, : len(features.tasks), :n] = features.subjects
        line_rows.append(range(first, first + len(features.lines)))
        first += len(features.lines)
    masks[:, 1:, order, order] = True  # a padding row needs something to attend to
    lines = [line for features in batch for line in features.lines]
    return Inputs(
        nodes,
        masks,
        padded(lines + [[]] * (_rounded(len(lines), grain) - len(lines)), PAD),
        padded(line_rows, -1, grain),
        padded([features.tasks for features in batch], 0),
        subjects / np.maximum(subjects.sum(-1, keepdims=True), 1),
    )


def padded(rows: Sequence[Sequence[int]], filler: int, grain: int = 1) -> Ints:
    """Stack rows of unequal length."""
    array = np.full((len(rows), _rounded(max(1, *map(len, rows)), grain)), filler, np.int64)
    for i, row in enumerate(rows):
        array[i, : len(row)] = row
    return array


def _as_tokens(code: Code) -> Code:
    """Replace the tree by a root and the tokens in their order, for the plain Transformer."""
    labels = (code.labels[0], *(token for line in code.lines for token in line))
    parents = (-1, *[0] * (len(labels) - 1))
    return code._replace(labels=labels, roles=("",) * len(labels), parents=parents, flows=())


def _rounded(length: int, grain: int) -> int:
    return -(-length // grain) * grain


def _lines(code: Code, config: Config, vocabulary: Vocabulary) -> list[list[int]]:
    lines = code.lines
    if len(lines) > config.max_lines:  # how a function ends says much about it
        tail = config.max_lines // 4
        lines = lines[: config.max_lines - tail] + lines[len(lines) - tail :]
    limit = config.max_line_tokens
    return [
        [piece for token in line[:limit] for piece, _, _ in vocabulary.code.encode(token)][:limit]
        for line in lines
    ]


class _Overlap(NamedTuple):
    """Marks a word with one bit for each set that holds it."""

    base: int
    sets: tuple[frozenset[str], ...]

    def mark(self, word: str) -> int:
        root, mark = stem(word), self.base
        for bit, members in enumerate(self.sets):
            if root in members:
                mark += 1 << bit
        return mark


class _Sequence:
    """The encoder's input while it grows. The pieces of one label share its edges."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.pieces = vocabulary.code
        self.symbols = vocabulary.symbol_ids
        self.labels: list[str] = []
        self.rows: list[tuple[int, ...]] = []
        self.sources: list[int] = []  # each row's label

    def add_inner(self, label: str, role: str) -> None:
        kind, symbol = self.symbols.get(label, 0), self.symbols.get(role, 0)
        self.rows.append((PAD, kind, symbol, 0, 0, len(self.rows)))
        self.sources.append(len(self.labels))
        self.labels.append(label)

    def add_text(self, text: str, role: str, overlap: _Overlap, start: int, limit: int) -> int:
        index, symbol = len(self.labels), self.symbols.get(role, 0)
        for position, (piece, shape, word) in enumerate(self.pieces.encode(text)[:limit], start):
            self.rows.append((piece, 0, symbol, shape, overlap.mark(word), position))
            self.sources.append(index)
        self.labels.append(text)
        return index

    def add_example(
        self, example: Example, code: Code, likeness: int, overlap: _Overlap, start: int
    ) -> int:
        part = "sibling" if example.owner == code.owner else "name"
        role = f"example {part} {likeness}"
        head = self.add_text(example.name, role, overlap, start, _NAME_LENGTH)
        role, limit = f"example summary {likeness}", EXAMPLE_LENGTH - _NAME_LENGTH
        self.add_text(example.summary, role, overlap, start + _NAME_LENGTH, limit)
        return head
