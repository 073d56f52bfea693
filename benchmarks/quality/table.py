"""The benchmark's scores, as a Markdown table."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from benchmarks.quality.sample import COLUMNS
from benchmarks.quality.systems import ALONE, CHAT, NAME, NEAREST, OURS, Record
from sscs_core.features.words import subtokens
from sscs_core.training.metrics import codexglue_bleu, rouge_l
from sscs_core.training.significance import compare

_SYSTEMS = {
    NAME: "The name, spelled out",
    NEAREST: "The nearest documented function",
    CHAT: "SmolLM2-360M-Instruct, two examples",
    ALONE: "SSCS, no examples",
    OURS: "SSCS",
}


def table(records: Sequence[Record]) -> str:
    """Tabulate BLEU / ROUGE-L. A system is scored on all of a column's functions or not at all."""
    rows: list[tuple[str, tuple[str, ...], Callable[..., str]]] = [
        ("Functions", (), lambda column: str(len(column))),
        *((label, (system,), _means) for system, label in _SYSTEMS.items()),
        ("Lead over SmolLM2", (OURS, CHAT), _lead),
        ("Lead over the name, no examples", (ALONE, NAME), _lead),
        ("Fell back to the name", (OURS,), _fallbacks),
        ("Fell back to the name, no examples", (ALONE,), _fallbacks),
    ]
    columns = [[record for record in records if record["column"] == name] for name in COLUMNS]
    lines = [["BLEU / ROUGE-L", *COLUMNS], ["---"] * (len(COLUMNS) + 1)]
    for label, systems, cell in rows:
        lines.append([label, *map(partial(_cell, systems, cell), columns)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(systems: Sequence[str], cell: Callable[..., str], column: Sequence[Record]) -> str:
    missing = sum(any(system not in record["outputs"] for system in systems) for record in column)
    return f"{missing} missing" if missing or not column else cell(column, *systems)


def _scores(column: Sequence[Record], system: str) -> list[list[float]]:
    pairs = [
        [
            " ".join(subtokens(text))
            for text in (record["outputs"][system]["text"], record["reference"])
        ]
        for record in column
    ]
    return [[metric(*pair) for pair in pairs] for metric in (codexglue_bleu, rouge_l)]


def _means(column: Sequence[Record], system: str) -> str:
    return " / ".join(f"{fmean(scores):.1f}" for scores in _scores(column, system))


def _lead(column: Sequence[Record], ours: str, theirs: str) -> str:
    pairs = zip(_scores(column, ours), _scores(column, theirs), strict=True)
    leads = (compare(*pair).difference for pair in pairs)
    return " / ".join(f"{mean:+.1f} ±{(high - low) / 2:.1f}" for mean, low, high in leads)


def _fallbacks(column: Sequence[Record], system: str) -> str:
    return f"{fmean(record['outputs'][system]['source'] == 'name' for record in column):.1%}"
