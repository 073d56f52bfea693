import json
import shutil
import subprocess
import sys

import pytest
from commands import ADD, STALE
from lsp_client import SERVER, started
from trees import commit, plant

ROW = json.dumps({"language": "python", "code": ADD, "summary": "Add two numbers."})


@pytest.fixture
def traced(tmp_path_factory):
    """Give the words that start a traced command, and then look at what it called."""
    log = tmp_path_factory.mktemp("trace") / "calls"
    trace = ["strace", "-f", "--seccomp-bpf", "-o", str(log), "-e", "trace=%network"]
    if not shutil.which("strace") or subprocess.run([*trace, "true"]).returncode:
        pytest.skip("needs strace, which sees native code too")
    log.unlink()
    yield trace
    assert "exited with" in log.read_text()
    # Under training, libuuid makes one to ask for the machine's hardware address. Sending on
    # it, or binding it, would name the family again.
    assert "AF_INET" not in log.read_text().replace("socket(AF_INET, SOCK_DGRAM, IPPROTO_IP)", "")


def run(traced, module, *arguments):
    program = [sys.executable, "-c", f"from sscs_core.cli.{module} import main; main()"]
    done = subprocess.run([*traced, *program, *arguments], capture_output=True)
    assert done.returncode < 2, done.stderr
    assert done.stdout


@pytest.mark.parametrize(
    "command",
    ["summarize .", "doc . --all --update", "check . --since HEAD", "info", "eval a.jsonl"],
)
def test_no_command_opens_a_network_socket(here, traced, command):
    commit(plant(here, {"a.py": ADD}))
    plant(here, {"a.py": ADD + STALE, "a.jsonl": ROW})
    run(traced, "main", *command.split())


def test_nor_does_training(here, traced):
    import tiny

    from sscs_core.training.samples import write_corpus

    held_out = [sample._replace(held_out=True) for sample in tiny.samples()[:2]]
    write_corpus(here / "toy.db", tiny.samples() + held_out, "toy")
    recipe = tiny.write_recipe(here / "toy.toml", steps=1)
    run(traced, "train", "--prepared", "toy.db", "--from-scratch", "--recipe", recipe, "--out", "m")


async def test_nor_does_the_server(here, traced):
    async with started(plant(here, {"b.py": STALE}), command=[*traced, *SERVER]) as editor:
        assert await editor.hover(editor.open(here / "a.py", ADD), ADD.index("add"))
