import shutil
import subprocess
import sys

import pytest
from commands import ADD, STALE
from trees import commit, plant


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, which sees native code too")
@pytest.mark.parametrize(
    "command", ["summarize .", "doc . --all --update", "check . --since HEAD", "info"]
)
def test_no_command_opens_a_network_socket(here, command):
    commit(plant(here, {"a.py": ADD}))
    plant(here, {"a.py": ADD + STALE})
    log = here.parent / "calls"
    trace = ["strace", "-f", "-o", log, "-e", "trace=socket,connect"]
    program = [sys.executable, "-c", "from sscs_core.cli.main import main; main()"]
    done = subprocess.run([*trace, *program, *command.split()], capture_output=True)
    if done.stderr.startswith(b"strace: "):
        pytest.skip("tracing is not allowed here")
    assert done.returncode < 2
    assert done.stdout
    assert "exited with" in log.read_text()
    assert "AF_INET" not in log.read_text()
