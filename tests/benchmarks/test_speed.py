import sys

import pytest
from click.testing import CliRunner
from trees import plant

from benchmarks.speed.__main__ import main
from benchmarks.speed.bench import LARGE_FILES, timed
from benchmarks.speed.rows import Time, at_most, faster, p95, within
from sscs_core.records import SscsError


def test_a_verdict_follows_the_figures():
    slow, quick = Time(0.5), Time(0.025, " (ours)")
    assert [faster("", quick, slow, least).met for least in (15, 30, None)] == [True, False, None]
    assert [within("", slow, quick, limit).met for limit in (30, 15, None)] == [True, False, None]
    assert [at_most("", size, 300, "MB").met for size in (300, 300.1)] == [True, False]
    assert str(faster("A", quick, slow, 30)) == (
        "| A | 25.0 ms (ours) | 500 ms | 20.0× as fast | at least 30× | **missed** |"
    )


def test_p95_leaves_out_the_worst_twentieth():
    assert (p95(range(100, 0, -1)), p95([3])) == (95, 3)


@pytest.mark.parametrize("code", ["raise SystemExit(2)", "1 / 0"])
def test_a_command_that_fails_gives_no_time(code):
    with pytest.raises(SscsError, match="exited with"):
        timed(sys.executable, "-c", code, worst=1)


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
def test_a_section_without_its_input_is_named_and_stops_no_other(tmp_path):
    plant(tmp_path, {LARGE_FILES[0]: "def add(a, b):\n    return a + b\n"})
    result = CliRunner().invoke(main, [str(tmp_path), "--quick", "--only=doc", "--only=edit"])
    assert result.exit_code == 2
    assert "doc: " in result.stderr and "train/fetch.py" in result.stderr
    assert "| An edit to ready, 2 lines of python |" in result.stdout
