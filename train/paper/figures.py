"""The validation curves of §4.7 and the examples of §4.8."""

import io
import random
import textwrap
from collections.abc import Iterator, Sequence

from matplotlib import rc_context
from matplotlib.figure import Figure

from sscs_core.training.datasets import Row
from train.paper.markdown import HEADINGS, escaped, fenced, table
from train.paper.report import Results
from train.paper.results import subsets
from train.paper.variants import FULL, TABLES, VARIANTS

_EXAMPLES = 20


def curves(results: Results) -> bytes:
    """Plot each table's models as SVG, with a line for every seed."""
    figure = Figure((4.5 * len(TABLES), 7), layout="constrained")
    grid = figure.subplots(2, len(TABLES), sharex=True, sharey="row")
    for panels, metric in zip(grid, ("bleu", "rouge_l"), strict=True):
        panels[0].set_ylabel(f"Validation {HEADINGS[metric]}")
        for panel, variants in zip(panels, TABLES.values(), strict=True):
            for colour, variant in enumerate(variants):
                for seed, result in enumerate(results.get(variant, [])):
                    steps, scores = zip(*sorted(result.curves[metric].items()), strict=True)
                    label = None if seed else VARIANTS[variant].label
                    panel.plot(steps, scores, ".-", color=f"C{colour}", label=label, linewidth=1)
    for top, bottom, title in zip(*grid, TABLES, strict=True):
        top.set_title(title)
        top.legend()
        bottom.set_xlabel("Step")
    svg = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": FULL}):  # the same bytes each time
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()


def examples(results: Results, rows: Sequence[Row]) -> Iterator[str]:
    """Yield the blocks of a page that sets every model's summary beside the reference."""
    name, mask = next(iter(subsets(rows).items()))
    numbers = mask.nonzero()[0].tolist()
    yield "# Examples"
    yield f"A seeded random draw from the test rows ({name}). SSCS is its first seed."
    for i in sorted(random.Random(0).sample(numbers, min(_EXAMPLES, len(numbers)))):
        code = rows[i].code
        yield from (f"## Row {i + 1}", fenced(code if "\n" in code else textwrap.fill(code, 100)))
        said = [
            [VARIANTS[variant].label, escaped(r.predictions[i]), f"{r.scores['bleu'][i]:.0f}"]
            for variant, (r, *_) in results.items()
        ]
        yield table(["", "Summary", "BLEU"], [["Reference", escaped(rows[i].summary), ""], *said])
