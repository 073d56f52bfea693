import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import onnx
import pytest
from commands import ADD, sscs

from sscs_core.inference.bundle import DECODER, ENCODER, FORMAT, SHIPPED, Bundle


def edit_manifest(folder, **changes):
    path = folder / "bundle.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: os.truncate(folder / "encoder.onnx", 1000), "encoder.onnx fails its"),
        (lambda folder: (folder / "prose.model").unlink(), "prose.model is missing"),
        (lambda folder: os.truncate(folder / "bundle.json", 50), "damaged model bundle"),
        (lambda folder: edit_manifest(folder, config={"colour": 1}), "damaged model bundle"),
        (lambda folder: edit_manifest(folder, format=FORMAT + 1), "upgrade sscs"),
        (shutil.rmtree, "not a model bundle"),
    ],
)
def test_a_damaged_bundle_gets_one_line(toy_bundle, tmp_path, damage, cause):
    damage(shutil.copytree(toy_bundle, tmp_path / "model"))
    (tmp_path / "a.py").write_text(ADD)
    result = sscs("summarize", tmp_path / "a.py", "--model", tmp_path / "model")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


@pytest.mark.parametrize("name", [ENCODER, DECODER])
def test_a_graph_holds_only_standard_operators_and_no_constants_left_to_fold(toy_bundle, name):
    model = onnx.load(toy_bundle / name)
    assert {each.domain for each in (*model.graph.node, *model.opset_import)} == {""}
    assert "Constant" not in {node.op_type for node in model.graph.node}


@pytest.mark.parametrize("fields", [{"format": 1, "calibration": [1.2, -1.2]}, {"format": 2}])
def test_a_bundle_of_an_older_format_opens_whole(toy_bundle, tmp_path, fields):
    old = shutil.copytree(toy_bundle, tmp_path / "model")
    config = json.loads((old / "bundle.json").read_bytes())["config"]
    del config["critic"]
    edit_manifest(old, config=config, **fields)
    assert Bundle.open(old) == replace(Bundle.open(toy_bundle), folder=old)


def test_the_shipped_bundle_is_whole_trained_and_small():
    bundle = Bundle.open(SHIPPED)
    assert sum(len(bundle.read(name)) for name in bundle.checksums) < 40e6
    assert bundle.minutes >= 45


def test_serving_imports_no_torch_and_leaves_no_telemetry(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "a.py").write_text(ADD)
    code = "import sys; sys.modules['torch'] = None; from sscs_core.cli.main import main; main()"
    env = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "ORT_"))}
    done = subprocess.run(
        [sys.executable, "-c", code, "summarize", tmp_path / "a.py"],
        env=env | {"HOME": str(home)},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert list(home.iterdir()) == []
