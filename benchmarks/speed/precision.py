"""What the shortcuts cost: the shipped model beside its weights in float, searched in full."""

import math
import sys
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.quality.sample import PER_COLUMN, Project, draw
from benchmarks.speed.bench import Bench
from benchmarks.speed.rows import Row, at_most
from sscs_core.docstrings.wording import summary_for
from sscs_core.features.words import subtokens
from sscs_core.inference.bundle import SHIPPED, Bundle
from sscs_core.project.settings import Settings
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY
from sscs_core.service.author import Author
from sscs_core.training.metrics import codexglue_bleu
from sscs_core.training.significance import compare


async def int8(bench: Bench) -> AsyncIterator[Row]:
    """Summarize the quality benchmark's validation sample both ways, with examples."""
    unquantized = _in_float(bench.scratch / "float")
    ours: list[float] = []
    exact: list[float] = []
    for project in draw(bench.corpus, "validation", bench.count(PER_COLUMN)):
        shipped, in_float = _scores(project, (SHIPPED, unquantized))
        ours, exact = ours + shipped, exact + in_float
        if bench.quick:
            break
    cost, low, high = compare(exact, ours).difference
    what = f"What int8 and the shorter search cost, on {len(ours)} validation functions"
    row = at_most(what, cost, 0.3, "BLEU", f" ±{(high - low) / 2:.2f} (shipped {fmean(ours):.2f})")
    yield row._replace(peer=f"{fmean(exact):.2f} (float)")


def _in_float(folder: Path) -> Path:
    from sscs_core.model.weights import load_network
    from sscs_core.training.export import export
    from sscs_core.training.storage import save_bundle

    bundle = Bundle.open(SHIPPED)
    graphs = export(load_network(bundle), bundle.vocabulary, quantize=False)
    # No beam stops for trailing, and every sentence found is scored in both directions.
    config = replace(bundle.config, beam_margin=math.inf, shortlist=sys.maxsize)
    exact = replace(bundle, folder=folder, config=config)
    return save_bundle(exact, bundle.vocabulary, graphs).folder


def _scores(project: Project, models: tuple[Path, ...]) -> list[list[float]]:
    authors = [Author(Settings(project.root, model=m, device="cpu")) for m in models]
    for path, file in project.files.items():
        authors[0].index.put(project.root / path, file.entries)
    styles, scores = Styles(authors[0].settings), []
    for author in authors:
        author.index = authors[0].index
        answers = author.write_all([(each.definition, (SUMMARY,)) for each in project.targets])
        own = []
        for target, answer in zip(project.targets, answers, strict=True):
            style = styles.for_file(target.definition.file)
            texts = summary_for(target.definition, style, answer[SUMMARY].text), target.reference
            own.append(codexglue_bleu(*(" ".join(subtokens(text)) for text in texts)))
        scores.append(own)
    return scores
