"""Turns a run's best weights into a bundle."""

from dataclasses import replace
from pathlib import Path

from sscs_core.inference.bundle import WEIGHTS, Bundle
from sscs_core.inference.loading import open_writer
from sscs_core.model.weights import dump_weights
from sscs_core.training.export import export
from sscs_core.training.loop import Loop
from sscs_core.training.storage import save_bundle
from sscs_core.training.validation import drawn, scores


def publish(loop: Loop, out: Path, rival: Path | None) -> list[str]:
    """Export, judge and save; out of the way, if the rival scores better. Return a report."""
    progress, vocabulary, recipe = loop.progress, loop.bundle.vocabulary, loop.run.recipe
    validated = progress.best > float("-inf")
    network = loop.trainer.best if validated else loop.trainer.average.cpu()
    files = {WEIGHTS: dump_weights(network), **export(network, vocabulary)}
    draft = replace(
        loop.bundle,
        folder=loop.run.folder / "draft",
        steps=loop.bundle.steps + progress.step,
        minutes=round(loop.bundle.minutes + progress.seconds / 60, 1),
    )
    draft = save_bundle(draft, vocabulary, files)
    # Judging should not take longer than a short run did, but a contest needs enough samples.
    count = min(max(round(progress.seconds), 128 if rival else 32), recipe.validation_samples)
    rows = loop.corpus.rows(True, loop.run.languages)
    samples = drawn(loop.corpus, rows, count)
    ours = scores(open_writer(draft), samples)
    report = [f"This model: {_told(ours)} on {len(samples)} held-out definitions"]
    if rival:
        theirs = scores(open_writer(Bundle.open(rival)), samples)
        report.append(f"The model in use: {_told(theirs)}")
        if sum(ours.values()) <= sum(theirs.values()):
            out /= "unused"
            report.append("It is no better, so the project will not use it.")
    save_bundle(replace(draft, folder=out), vocabulary, files)
    return [*report, f"Saved to {out}"]


def _told(figures: dict[str, float]) -> str:
    return f"BLEU {figures['bleu']:.1f}, ROUGE-L {figures['rouge_l']:.1f}"
