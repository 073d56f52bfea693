import shutil

import pytest
from commands import ADD, finish, sscs, start
from trees import plant

from sscs_core.cli.main import main
from sscs_core.inference.bundle import MANIFEST, SHIPPED
from sscs_core.project import models
from sscs_core.project.settings import KEYS
from sscs_core.service import author


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(models.platformdirs, "user_data_path", lambda name: tmp_path / "data")


def rows(output):
    return {line[:21].strip(): line[22:] for line in output.splitlines() if line.startswith("  ")}


def test_info_shows_the_model_the_folders_and_every_setting(here):
    result = sscs("info", "--root", plant(here, {"sscs.toml": 'style = "numpy"'}))
    shown = rows(result.stdout)
    assert result.exit_code == 0
    assert (shown["folder"], shown["style"]) == (str(SHIPPED), '"numpy"')
    assert shown["settings file"] == str(here.resolve() / "sscs.toml")
    assert shown["back end"]
    assert {key.replace("_", "-") for key in KEYS} <= shown.keys()


def test_info_says_how_to_go_back_from_a_tuned_model(here):
    tuned = shutil.copytree(SHIPPED, models.tuned_folder(here))
    assert rows(sscs("info").stdout)["back to shipped"] == f"delete {tuned}"


def test_a_training_runs_logs_are_no_tuned_model(here):
    (models.tuned_folder(here) / "logs").mkdir(parents=True)
    assert rows(sscs("info").stdout)["tuned model"].endswith("(none yet)")


def test_info_waits_for_the_worker_that_the_device_setting_asks_for(here, monkeypatch):
    monkeypatch.setattr("sscs_core.service.dispatcher.GPU", "cpu")
    result = sscs("info", "--root", plant(here, {"sscs.toml": 'device = "cuda"'}))
    author._load.cache_clear()  # which ends the worker
    assert rows(result.stdout)["back end"] == "torch (cpu)"


def test_info_goes_on_past_a_damaged_model(here):
    result = sscs("info", "--root", plant(here, {"sscs.toml": 'model = "m"', f"m/{MANIFEST}": "{"}))
    assert result.exit_code == 2
    assert "damaged model bundle" in result.stderr
    assert rows(result.stdout)["back to shipped"] == "remove the model setting"
    assert "project" in rows(result.stdout)


@pytest.mark.parametrize("damage", ["truncated", "newer"])
def test_doc_names_a_bad_bundle_once_and_writes_nothing(here, damage):
    bundle = shutil.copytree(SHIPPED, here.parent / "bundle")
    plant(bundle, {"encoder.onnx": "x"} if damage == "truncated" else {MANIFEST: '{"format": 99}'})
    plant(here, {"a.py": ADD, "b.py": ADD})
    status, _, err = finish(start("doc", ".", "--write", "--model", str(bundle), model=False))
    assert status == 2
    assert err.count("error: ") == 1
    assert ("damaged" if damage == "truncated" else "upgrade") in err
    assert (here / "a.py").read_text() == ADD


def test_doc_with_the_shipped_model(here):
    plant(here, {"a.py": ADD})
    assert finish(start("doc", "a.py:1", "--write", model=False))[0] == 0
    assert "    Args:\n        a: " in (here / "a.py").read_text()


@pytest.mark.parametrize("command", [[], *([name] for name in main.list_commands(None))], ids=str)
def test_every_help_has_an_example(command):
    assert " ".join(["sscs", *command]) in sscs(*command, "--help").stdout.partition("Example")[2]
