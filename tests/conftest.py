import os

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests' models are too small to share out


@pytest.fixture(autouse=True)
def cache_home(tmp_path_factory, monkeypatch):
    """Keep each test, and the commands that it starts, out of the user's cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def toy_bundle(tmp_path_factory):
    """Train a small model until it knows the toy samples."""
    import tiny
    from click.testing import CliRunner

    from sscs_core.cli.train import main
    from sscs_core.training.samples import write_corpus

    folder = tmp_path_factory.mktemp("toy")
    held_out = [sample._replace(held_out=True) for sample in tiny.samples()[::5]]
    write_corpus(folder / "toy.db", tiny.samples() + held_out, "toy")
    training = {"steps": 160, "batch": 16, "warmup": 5, "learning_rate": 0.01, "hidden_names": 0}
    recipe = tiny.write_recipe(folder / "toy.toml", precision="float32", **training)
    arguments = ["--prepared", f"{folder}/toy.db", "--from-scratch", "--recipe", recipe]
    result = CliRunner().invoke(
        main, [*arguments, "--out", f"{folder}/model"], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return folder / "model"
