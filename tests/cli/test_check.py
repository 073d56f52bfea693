import json
import re
from pathlib import Path

import pytest
from commands import ADD, STALE, finish, sscs, start
from trees import plant, posix_only

from sscs_core.languages.registry import LANGUAGES


def test_a_finding_is_one_line_that_names_the_parameter(here):
    plant(here, {"a.py": STALE, "b.py": ADD, "vendor/c.py": STALE})
    result = sscs("check", ".")
    assert result.exit_code == 1
    assert re.fullmatch(r"a\.py:6: SSCS\d+ .*depth.*\n", result.stdout)
    assert result.stderr == "1 finding in 3 files.\nSkipped 1 vendored file.\n"
    assert sscs("check", "b.py").exit_code == 0


def test_json_is_one_array_even_after_a_refusal(here):
    plant(here, {"a.py": STALE, "b.py": b"\0"})
    result = sscs("check", ".", "--format", "json")
    assert result.exit_code == 2
    (row,) = json.loads(result.stdout)
    assert list(row) == ["path", "line", "name", "code", "message"]
    assert (row["path"], row["line"], row["name"]) == ("a.py", 6, "area")
    assert json.loads(sscs("check", "b.py", "--format", "json").stdout) == []


@posix_only
def test_a_name_cannot_become_a_github_command(here):
    plant(here, {"5%,line=1::\n::stop-commands::a.py": STALE})
    (line,) = sscs("check", here, "--format", "github").stdout.splitlines()
    assert line.startswith(
        "::error file=5%25%2Cline=1%3A%3A%0A%3A%3Astop-commands%3A%3Aa.py,line=6,"
    )


def test_a_line_checks_one_definition(here):
    plant(here, {"a.py": STALE + STALE.replace("area", "other")})
    assert [line[:8] for line in sscs("check", "a.py:10").stdout.splitlines()] == ["a.py:14:"]


@pytest.mark.parametrize("body", ["return a +* 1", "return g(a"])
def test_a_syntax_error_is_named_and_hides_no_other_finding(here, body):
    result = sscs("check", plant(here, {"a.py": f"def broken(a):\n    {body}\n\n{STALE}"}))
    assert result.exit_code == 1
    assert "depth" in result.stdout
    assert "a.py:1: skipped broken: it has a syntax error" in result.stderr


def test_a_code_that_does_not_exist_is_refused(here):
    result = sscs("check", plant(here, {"sscs.toml": 'ignore = ["SSCS999"]', "a.py": ADD}))
    assert result.exit_code == 2
    assert "SSCS999" in result.stderr


@pytest.mark.parametrize("command", [["check"], ["doc", "--check", "--update"]])
def test_looking_loads_no_model(here, command):
    plant(here, {"a.py": STALE + ADD})
    ban = "sys.modules.update(dict.fromkeys(['numpy', 'onnxruntime', 'sentencepiece', 'torch']))"
    status, out, err = finish(start(*command, ".", model=False, prelude=ban))
    assert (status, b"depth" in out, "error" in err) == (1, True, False)


@pytest.mark.parametrize("threads", [0, 1], ids=["forked", "spawned"])
def test_workers_give_the_same_findings_and_import_none_of_the_users_code(here, threads):
    trap = "open('ran', 'w')\n"
    plant(here, {f"{n:02}.py": STALE for n in range(40)} | {"signal.py": trap, "pickle.py": trap})
    prelude = (
        "import threading, time, sscs_core.project.parallel as parallel\n"
        "parallel.cores = lambda: 2\n"
        "idle = threading.Thread(target=time.sleep, args=[99], daemon=True)\n"
        f"if {threads}: idle.start()"
    )
    _, out, _ = finish(start("check", ".", model=False, prelude=prelude))
    assert [line[:5] for line in out.decode().splitlines()] == [f"{n:02}.py" for n in range(40)]
    assert not (here / "ran").exists()


def test_the_commit_hooks_take_every_supported_suffix():
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    suffixes = [suffix for language in LANGUAGES.values() for suffix in language.suffixes]
    (pattern,) = set(re.findall(r"files: (.*)", hooks))
    assert all(re.search(pattern, f"a{suffix.upper()}") for suffix in suffixes)
    assert not re.search(pattern, "a.json")


@pytest.mark.parametrize("settings", ["", 'select = ["SSCS201"]'])
def test_update_clears_all_that_check_reports(here, settings):
    command = "@click.command()\n" + STALE.replace("(width)", "(width, height)")
    plant(here, {"sscs.toml": settings, "tests/test_a.py": STALE + ADD, "cli.py": command})
    before = sscs("check", ".")
    assert [line.partition(":")[0] for line in before.stdout.splitlines()] == ["tests/test_a.py"]
    assert "1 definition whose docstring is read at run time" in before.stderr
    assert sscs("check", "cli.py:2").exit_code == 1

    assert "1 undocumented definition in tests" in sscs("doc", ".", "--update", "--write").stderr
    assert sscs("check", ".").exit_code == 0
    assert (here / "tests/test_a.py").read_text().endswith(ADD)
    assert (here / "cli.py").read_text() == command
