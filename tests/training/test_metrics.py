import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import fmean

import pytest

from sscs_core.training.datasets import read_rows
from sscs_core.training.evaluation import evaluate
from sscs_core.training.metrics import (
    METRICS,
    bleu,
    cleaned,
    codexglue_bleu,
    prefix_accuracy,
    rouge_l,
    suffix_accuracy,
)
from sscs_core.training.significance import compare, estimate

DATA = Path(__file__).parents[3] / "shared" / "data"
PUBLISHED = {name: cache(METRICS[name]) for name in ("bleu", "rouge_l", "codexglue_bleu")}
SUBSETS = {
    "all": lambda rows: rows,
    "dedup": lambda rows: [row for row in rows if row.in_dedup_test],
    "first_1000": lambda rows: rows[:1000],
    "java": lambda rows: [row for row in rows if row.language == "java"],
    "python": lambda rows: [row for row in rows if row.language == "python"],
}
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public test sets are absent")


def test_bleu_smooths_every_order():
    precisions = (3 / 4) * (2 / 3) * (1 / 2) * 1
    assert bleu("closes the file", "closes the stream") == pytest.approx(100 * precisions**0.25)
    assert bleu("a b", "c d") > 0
    assert bleu("", "c d") == 0


def test_codexglue_bleu_needs_a_word_and_ignores_case_and_spacing():
    assert codexglue_bleu("a b", "c d") == pytest.approx(0)
    assert codexglue_bleu("Gets user_id.", "gets user _ id .") == pytest.approx(100)


def test_rouge_l_favours_recall():
    assert rouge_l("a b c d", "a c") > rouge_l("a c", "a b c d") > rouge_l("x", "a b") == 0


def test_prefix_and_suffix_are_counted_from_their_own_ends():
    reference = "returns the name of the current user ."
    assert prefix_accuracy("returns the name .", reference) == 75
    assert suffix_accuracy("returns the name .", reference) == 0
    assert suffix_accuracy("id of the current user", reference) == 100
    assert prefix_accuracy("closes it", "closes it") == 100
    assert suffix_accuracy("", ".") == 0


def test_cleaning_masks_numbers_and_endings():
    assert cleaned("returns 12 sorted rows .") == "return <number> sort row ."


def test_an_interval_has_the_width_that_theory_gives():
    mean, low, high = estimate([0, 100] * 200)
    assert mean == 50
    assert (low, high) == pytest.approx((50 - 1.96 * 2.5, 50 + 1.96 * 2.5), abs=0.6)
    assert estimate([0, 100] * 200) == (mean, low, high)


def test_pairing_finds_a_small_steady_lead_and_no_false_one():
    scores = [float(row) for row in range(100)]
    lead, p = compare([score + 1 for score in scores], scores)
    assert (lead, p < 0.001) == ((1, 1, 1), True)
    assert compare(scores, scores).p_value == 1
    assert compare(scores, scores[::-1]).p_value > 0.9


def test_three_wins_in_three_rows_happen_one_time_in_four():
    assert compare([1, 1, 1], [0, 0, 0]).p_value == pytest.approx(0.25, abs=0.03)


def test_scoring_imports_neither_torch_nor_a_parser():
    code = "import sys, sscs_core.training.evaluation; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "tree_sitter"}.isdisjoint(modules)


@needs_data
@pytest.mark.parametrize("name", PUBLISHED)
def test_pairs_score_as_in_the_original_scorers(name):
    vectors = json.loads((DATA / "metric_vectors.json").read_text())
    scores = [PUBLISHED[name](pair["hypothesis"], pair["reference"]) for pair in vectors["pairs"]]
    assert scores == pytest.approx([pair[name] or 0 for pair in vectors["pairs"]], abs=1e-9)
    assert fmean(scores) == pytest.approx(vectors["all_pairs"][name])


@needs_data
def test_every_system_scores_as_in_the_original_scorers(monkeypatch):
    monkeypatch.setattr("sscs_core.training.significance.RESAMPLES", 1)
    for file, subsets in json.loads((DATA / "peer_scores.json").read_text())["scores"].items():
        rows = list(read_rows(DATA / file))
        for subset, systems in subsets.items():
            for system, expected in systems.items():
                result = evaluate(SUBSETS[subset](rows), PUBLISHED, system)
                found = {name: score.mean for name, score in result.scores.items()}
                found["rows"] = result.rows
                wanted = {name: expected[name] for name in found}
                assert found == pytest.approx(wanted, abs=0.01), (file, subset, system)
