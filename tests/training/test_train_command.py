import json
import os
import signal
import subprocess
import sys
import time

import pytest
import safetensors.torch
import tiny
import torch
from click.testing import CliRunner
from commands import sscs

from sscs_core.cli import train
from sscs_core.inference.bundle import Bundle
from sscs_core.project import models
from sscs_core.training import storage
from sscs_core.training.checkpoint import load_checkpoint
from sscs_core.training.samples import write_corpus

EXACT = {"batch": 8, "micro_batch": 4, "precision": "float32", "optimizer": "adam"}
NO_PARSER = "import sys; sys.modules.update(tree_sitter=None, onnx=None, onnxruntime=None)"


def run(*arguments):
    return CliRunner().invoke(train.main, [str(a) for a in arguments], catch_exceptions=False)


def command(*arguments, prelude=""):
    code = f"{prelude}\nfrom sscs_core.cli.train import main\nmain()"
    return [sys.executable, "-c", code, *map(str, arguments)]


def weights(folder):
    return safetensors.torch.load_file(folder / "weights.safetensors")


def wait_for_step(out, step, process):
    state = out / "checkpoint" / "state.safetensors"
    while not state.exists() or load_checkpoint(state)[1].step < step:
        assert process.poll() is None
        time.sleep(0.05)


@pytest.fixture
def toy(tmp_path):
    """Return a function that gives the arguments of a small run from scratch."""
    held_out = [sample._replace(held_out=True) for sample in tiny.samples()[:4]]
    write_corpus(tmp_path / "toy.db", tiny.samples() + held_out, "toy")

    def arguments(out, model=None, **training):
        recipe = tiny.write_recipe(tmp_path / f"{out}.toml", model, **EXACT | training)
        start = ["--from-scratch", "--recipe", recipe]
        return ["--prepared", tmp_path / "toy.db", *start, "--out", tmp_path / out]

    return arguments


def test_a_model_trained_on_a_project_summarizes_it(tmp_path, toy_bundle):
    project, out = tiny.write_java_project(tmp_path / "yard"), tmp_path / "model"
    recipe = tiny.write_recipe(tmp_path / "r.toml", steps=50, warmup=5, **EXACT | {"batch": 16})
    flags = ["--lang", "java", "--model", toy_bundle, "--recipe", recipe]
    assert run("--source", project, *flags, "--out", out).exit_code == 0
    bundle = Bundle.open(out)
    assert (bundle.steps, bundle.corpus) == (Bundle.open(toy_bundle).steps + 50, "toy; yard")
    assert not (out / "checkpoint").exists()
    assert list((out / "logs").iterdir())
    rows = json.loads(sscs("summarize", project / "Door.java:6", "--model", out, "--json").stdout)
    assert [(row["name"], row["line"]) for row in rows] == [("openDoor", 6)]
    assert rows[0].keys() == {"path", "line", "name", "summary", "confidence", "source"}


@pytest.mark.parametrize(("learning_rate", "is_kept"), [(0.01, True), (0.0, False)])
def test_a_tuned_model_serves_its_own_project_and_only_if_better(
    tmp_path, toy_bundle, monkeypatch, learning_rate, is_kept
):
    monkeypatch.setattr(models.platformdirs, "user_data_path", lambda name: tmp_path / "data")
    for module in (models, train):
        monkeypatch.setattr(module, "SHIPPED", toy_bundle)
    project = tiny.write_java_project(tmp_path / "yard")
    (project / "sscs.toml").touch()
    monkeypatch.chdir(project)
    training = EXACT | {"steps": 80, "learning_rate": learning_rate, "patience": 20}
    recipe = tiny.write_recipe(tmp_path / "r.toml", {"max_summary": 10}, **training)
    assert run("--source", ".", "--recipe", recipe).exit_code == 0
    assert (models.unset_folder(project) != toy_bundle) == is_kept
    assert models.unset_folder(tmp_path / "elsewhere") == toy_bundle


def test_interrupted_and_killed_runs_resume_to_the_unbroken_result(tmp_path, toy):
    settings = {"model": {"dropout": 0.1}, "steps": 60, "optimizer": "muon", "patience": 99}
    assert run(*toy("whole", **settings)).exit_code == 0
    out = tmp_path / "broken"
    arguments = toy("broken", checkpoint_minutes=0, **settings)
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True) as process:
        wait_for_step(out, 3, process)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert process.returncode == 130
    assert "--resume" in errors
    assert "Traceback" not in errors
    assert "unfinished run" in run(*arguments).stderr
    for flags in (["--lang", "go"], ["--source", tmp_path]):
        assert "other data" in run("--out", out, "--resume", *flags).stderr
    reached = load_checkpoint(out / "checkpoint" / "state.safetensors")[1].step
    with subprocess.Popen(command("--out", out, "--resume"), stderr=subprocess.DEVNULL) as process:
        wait_for_step(out, reached + 2, process)
        process.kill()
    assert run("--out", out, "--resume").exit_code == 0
    torch.testing.assert_close(weights(out), weights(tmp_path / "whole"), rtol=0, atol=0)


def test_two_processes_match_one(tmp_path, toy):
    assert run(*toy("one", {"dropout": 0.1}, steps=6, warmup=0)).exit_code == 0
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    rendezvous = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    arguments = map(str, toy("two", {"dropout": 0.1}, steps=6, warmup=0))
    subprocess.run([*torchrun, *rendezvous, "-m", "sscs_core.cli.train", *arguments], check=True)
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"))


def test_a_prepared_corpus_trains_without_a_parser_or_onnx_and_exports_elsewhere(tmp_path, toy):
    done = subprocess.run(command(*toy("m", steps=2), prelude=NO_PARSER), capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"--export" in done.stdout
    out, corpus = ((tmp_path / n).rename(tmp_path / f"moved-{n}") for n in ("m", "toy.db"))
    assert run("--out", out, "--prepared", corpus, "--export").exit_code == 0
    assert Bundle.open(out).steps == 2


def test_a_folder_in_the_checkpoints_place_is_left_alone(tmp_path, toy):
    theirs = tmp_path / "m" / "checkpoint" / "notes.txt"
    theirs.parent.mkdir(parents=True)
    theirs.touch()
    assert "in the way" in run(*toy("m", steps=1)).stderr
    assert theirs.exists()


def test_a_nan_loss_stops_and_keeps_the_last_good_checkpoint(tmp_path, toy):
    result = run(*toy("m", steps=30, learning_rate=1e30, checkpoint_minutes=0))
    assert result.exit_code == 2
    assert "NaN" in result.stderr
    parts, _ = load_checkpoint(tmp_path / "m" / "checkpoint" / "state.safetensors")
    assert all(value.isfinite().all() for value in parts["live"].values())


def test_a_full_disk_stops_and_keeps_the_last_good_checkpoint(tmp_path, toy, monkeypatch):
    state = tmp_path / "m" / "checkpoint" / "state.safetensors"

    def fsync(descriptor):
        if state.exists() and load_checkpoint(state)[1].step == 2:
            raise OSError(28, os.strerror(28))

    monkeypatch.setattr(storage.os, "fsync", fsync)
    result = run(*toy("m", steps=30, checkpoint_minutes=0))
    assert (result.exit_code, result.stderr.count("No space left")) == (2, 1)
    assert load_checkpoint(state)[1].step == 2
    assert not list(state.parent.glob(".*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--source", "absent"], "No such file"),
        (["--source", ".", "--lang", "cobol"], "unsupported language cobol"),
        (["--source", "."], "too little training data"),
        (["--source", ".", "--model", "."], "not a model bundle"),
        (["--prepared", "rows.jsonl"], "not a prepared corpus"),
        (["--data", "rows.jsonl"], "rows.jsonl:2"),
        (["--source", ".", "--recipe", "typo.toml"], "unknown recipe key rate"),
        (["--source", ".", "--recipe", "value.toml"], "fusion cannot be 'adaptiv'"),
        (["--source", ".", "--exclude", "rows.jsonl"], "--exclude goes with --manifest"),
        (["--resume"], "no checkpoint"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    row = {"language": "python", "code": "def f(): pass", "summary": "does nothing"}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row) + "\n{broken\n")
    (tmp_path / "typo.toml").write_text("[training]\nrate = 1\n")
    (tmp_path / "value.toml").write_text("[model]\nfusion = 'adaptiv'\n")
    result = run(*arguments, "--from-scratch", "--out", "model")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
    assert not (tmp_path / "model").exists()
