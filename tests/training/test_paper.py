import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import tiny
from click.testing import CliRunner

from sscs_core.features.config import PRESETS
from sscs_core.records import SscsError
from sscs_core.training.datasets import Row
from sscs_core.training.recipe import RECIPES as PRESET_RECIPES
from sscs_core.training.recipe import changed, read_changes
from sscs_core.training.significance import Comparison, Estimate
from train.paper import markdown, overlap, verdicts
from train.paper.__main__ import main
from train.paper.processes import Processes
from train.paper.report import report
from train.paper.results import Result, split_alike_bleu
from train.paper.variants import CLAIMS, FULL, RECIPES, TABLES, VARIANTS
from train.paper.verdicts import Verdict

ROOT = Path(__file__).parents[2]
ROWS = [
    Row("java", f"void {verb}{noun.title()}() {{ {noun}.{verb}(); }}", f"{verb}s the {noun} .")
    for verb in tiny.VERBS
    for noun in tiny.NOUNS
]


def run(*arguments):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def write_rows(path, rows, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(asdict(row) | fields) + "\n" for row in rows))
    return path


def cells(page, *start):
    """Return the first row of a table whose first cells begin with some texts."""
    rows = (line[2:-2].split(" | ") for line in page.splitlines() if line.startswith("| "))
    return next(row for row in rows if all(map(str.startswith, row, start)))


def test_table_2_is_the_paper_preset():
    model, training = read_changes([RECIPES / "table2.toml"])
    assert changed(PRESETS["paper"], model) == PRESETS["paper"]
    assert changed(PRESET_RECIPES["paper"], training) == PRESET_RECIPES["paper"]


def test_variants_differ_in_the_network_alone_at_either_size():
    for size in ([], [RECIPES / "reduced.toml"]):
        changes = [read_changes([*size, RECIPES / f"{name}.toml"]) for name in VARIANTS]
        assert len({changed(PRESETS["paper"], model) for model, _ in changes}) == len(VARIANTS)
        assert len({changed(PRESET_RECIPES["paper"], training) for _, training in changes}) == 1
    assert {name for claim in CLAIMS for name in claim[1:3]} == VARIANTS.keys()
    assert {name for names in TABLES.values() for name in names} == VARIANTS.keys()


@pytest.mark.parametrize(
    ("gap", "p", "seeds", "verdict"),
    [
        (1.1, 0.01, [20, 20.5, 21], Verdict.HOLDS),
        (-1.1, 0.01, [20, 20.5, 21], Verdict.FAILS),
        (0.9, 0.001, [20, 20.5, 21], Verdict.UNTOLD),
        (-0.9, 0.001, [20, 20.5, 21], Verdict.UNTOLD),
        (5, 0.2, [20, 20.5, 21], Verdict.UNTOLD),
        (5, 0.001, [20, 20], Verdict.UNTOLD),
    ],
)
def test_a_gap_must_beat_both_the_seeds_and_the_paired_test(gap, p, seeds, verdict):
    assert verdicts.of_gap(Comparison(Estimate(gap, gap, gap), p), seeds) == verdict


@pytest.mark.parametrize(
    ("rival", "verdict"),
    [
        ({1: 5, 2: 15, 3: 99}, Verdict.HOLDS),
        ({1: 10, 2: 15}, Verdict.UNTOLD),
        ({1: 15, 2: 15}, Verdict.FAILS),
        ({7: 0}, Verdict.UNTOLD),
    ],
)
def test_a_curve_must_lead_at_every_shared_step(rival, verdict):
    seeds = [{1: 10 + i, 2: 20 + i} for i in range(3)]
    assert verdicts.of_curves(seeds, rival) == verdict


def test_the_report_judges_each_subset_by_the_mean_of_the_seeds():
    rows = [Row("java", "", "", in_dedup_test=i < 20) for i in range(40)]

    def result(fresh, repeated):
        scores = np.array([fresh] * 20 + [repeated] * 20, float)
        metrics = dict.fromkeys(["bleu", "rouge_l", "prefix_accuracy", "suffix_accuracy"], scores)
        evaluation = {"rows": 40, "seconds": 2, "from_name": 0, "unparsed": 0}
        return Result([], metrics, {"bleu": {5: 2, 10: 1}}, evaluation, 1, 10, 1, 0.1)

    results = {
        FULL: [result(19, 19), result(20, 20), result(21, 21)],
        "no_bidecoder": [result(15, 45)],
        "fusion_add": [result(19, 19)],
    }
    _, fresh, everything = "\n".join(report(results, rows, "")).split("## Test rows")
    claim = "Table 5: the bidirectional"
    assert cells(fresh, claim)[1] == "**holds**"
    assert cells(fresh, claim)[3].startswith("+5.00")
    assert cells(fresh, claim)[4:] == ["2.00", "+3.08"]
    assert cells(everything, claim)[1] == "**fails**"
    assert cells(fresh, "Table 6: adaptive")[1] == "**cannot be told**"
    assert "hierarchical" not in fresh
    assert cells(everything, "Addition", "0")[3:6] == ["10", "5", "100"]


def test_a_sets_own_way_of_splitting_does_not_count_when_split_alike():
    assert (
        split_alike_bleu("opens a file - like utf 8 stream", "opens a file-like utf8 stream") == 100
    )


def test_a_summary_cannot_break_out_of_its_cell_nor_code_out_of_its_fence():
    assert markdown.escaped("a | <b>\n*c*") == r"a \| \<b\> \*c\*"
    assert markdown.fenced("```") == "````\n```\n````"


def test_a_row_is_found_in_a_project_by_its_name_and_summary_together(tmp_path, monkeypatch):
    origins = [o for o in overlap.read_manifest(overlap.MANIFEST) if o.name in ("ant", "jgit")]
    monkeypatch.setattr(overlap, "read_manifest", lambda _: origins)
    for origin in origins:
        tiny.write_java_project(tmp_path / origin.name)
    summary = "opens the door in the yard ."
    sets = {
        "same": [Row("java", "void openDoor() {}", summary)],
        "other name": [Row("java", "void unlock() {}", summary)],
        "other summary": [Row("java", "void openDoor() {}", summary + " twice")],
    }
    assert overlap.shared_projects(sets, tmp_path) == {
        "same": Counter(ant=1),
        "other name": Counter(),
        "other summary": Counter(),
    }


def test_a_failure_names_its_cause_and_ends_the_other_commands(tmp_path):
    processes, log = Processes(2), tmp_path / "log.txt"
    commands = ["import time; time.sleep(999)", "raise SystemExit('error: the disk is full')"]
    with pytest.raises(SscsError, match="status 1: the disk is full"):
        processes.each(lambda code: processes.call(["-c", code], log), commands)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux binds a run to its cores")
def test_each_run_has_a_core_and_a_thread_of_its_own(tmp_path):
    allowed = os.sched_getaffinity(0)
    processes, together, seen = Processes(len(allowed)), threading.Barrier(len(allowed)), set()
    code = "import os; print(*os.sched_getaffinity(0), os.environ['OMP_NUM_THREADS'], end='')"

    def work(_):
        together.wait()
        seen.add(processes.call(["-c", code], tmp_path / "log.txt"))

    processes.each(work, list(allowed))
    assert seen == {f"{core} 1" for core in allowed}
    assert os.sched_getaffinity(0) == allowed


def test_an_interrupted_set_goes_on_to_its_report_and_refuses_other_data(tmp_path):
    out, model = tmp_path / "out", tmp_path / "out/runs" / f"{FULL}-0/model"
    splits = [write_rows(tmp_path / f"{n}.jsonl", ROWS[::n]) for n in (1, 10, 5)]
    training = {"steps": 40, "batch": 8, "validate_every": 10, "validation_samples": 1}
    recipe = tiny.write_recipe(tmp_path / "toy.toml", warmup=2, precision="float32", **training)
    arguments = [
        "claims",
        *splits,
        "--recipe",
        recipe,
        "--out",
        out,
        "--only",
        FULL,
        "--seeds",
        "1",
    ]
    with subprocess.Popen([sys.executable, "-m", "train.paper", *arguments], cwd=ROOT) as process:
        while not any((model / "logs").glob("*")):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    assert (model / "checkpoint").exists()

    assert run(*arguments).exit_code == 0
    page = (out / "claims.md").read_text(encoding="utf-8")
    bleu = json.loads((model.parent / "eval.json").read_text())["bleu"]
    assert float(cells(page, "SSCS")[1].split()[0]) == pytest.approx(bleu, abs=0.01)
    assert cells(page.partition("## Cost")[2], "SSCS")[3] == "40"
    assert "Validation BLEU" in (out / "curves.svg").read_text(encoding="utf-8")
    assert (out / "examples.md").read_text(encoding="utf-8").count("| Reference |") == 8

    write_rows(splits[2], ROWS[:3])
    refused = run(*arguments)
    assert (refused.exit_code, "other data" in refused.stderr) == (2, True)


def test_peers_are_scored_on_the_rows_that_they_answered(tmp_path, toy_bundle):
    rows = [Row("java", r.code, r.summary, {"Solr": "unrelated"}, True) for r in ROWS[:2]]
    write_rows(tmp_path / "data/tlcodesum/test.jsonl", [*rows, ROWS[2]])
    assert run("peers", tmp_path / "data", "--model", toy_bundle, "--out", tmp_path).exit_code == 0
    page = (tmp_path / "peers.md").read_text(encoding="utf-8")
    solr = cells(page, "tlcodesum/test, all", "Solr")
    assert (solr[2].split()[0], solr[3], solr[5]) == ("Retrieves", "2", "0.00")
    assert cells(page, "tlcodesum/test, all", "**This")[3] == "3"
    ours = cells(page, "tlcodesum/test, de-duplicated", "**This")
    mine, theirs, lead = (float(cell.split()[0]) for cell in (ours[4], solr[4], solr[-1]))
    assert (ours[3], lead) == ("2", pytest.approx(mine - theirs, abs=0.02))


@pytest.mark.parametrize(("steps", "status"), [(400, 0), (1, 1)])
def test_by_heart_passes_only_once_both_directions_are_exact(tmp_path, steps, status):
    data = write_rows(tmp_path / "rows.jsonl", ROWS[::11])
    training = {"steps": steps, "learning_rate": 0.01, "precision": "float32"}
    recipe = tiny.write_recipe(tmp_path / "toy.toml", {"dropout": 0.0}, **training)
    result = run("by-heart", data, "--rows", 4, "--recipe", recipe)
    assert result.exit_code == status
    assert result.stdout.endswith("forward 4/4 exact, backward 4/4 exact\n") == (status == 0)
