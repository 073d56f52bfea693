"""Whatever goes wrong, each file is whole, and the message names the cause."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import ADD, STALE, canned, finish, sscs, start
from trees import plant, posix_only

from sscs_core.service.author import Author

NAMES = ["a.py", "b.py", "c.py"]


def states(root):
    """Tell of each file whether it is old or new; anything else fails."""
    clean = plant(root.parent / "clean", {"a.py": ADD})
    sscs("doc", clean, "--write")
    known = {ADD.encode(): "old", (clean / "a.py").read_bytes(): "new"}
    assert len(known) == 2
    return [known[(root / name).read_bytes()] for name in NAMES]


def leftovers(root):
    return sorted({path.name for path in root.iterdir()} - {*NAMES, "sscs.toml"})


@pytest.fixture
def three(here):
    return plant(here, dict.fromkeys(NAMES, ADD))


def signal_at_second(call, name):
    return (
        f"real, calls = os.{call}, []\n"
        "def trap(*arguments):\n"
        "    calls.append(1)\n"
        f"    if len(calls) == 2: __import__('signal').raise_signal({int(getattr(signal, name))})\n"
        "    return real(*arguments)\n"
        f"os.{call} = trap"
    )


@posix_only
@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_kill_in_the_middle_of_a_write(three, call):
    status, _, _ = finish(start("doc", ".", "--write", prelude=signal_at_second(call, "SIGKILL")))
    assert status == -signal.SIGKILL
    assert states(three) == ["new", "old", "old"]
    assert sscs("doc", ".", "--write").stderr == "Added 2 docstrings in 2 files.\n"


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_leaves_no_draft(three, name):
    status, _, err = finish(start("doc", ".", "--write", prelude=signal_at_second("fsync", name)))
    assert (status, err) == (130, "interrupted\n")
    assert (states(three), leftovers(three)) == (["new", "old", "old"], [])


def test_a_full_disk(three, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        result = sscs("doc", ".", "--write")
    assert result.exit_code == 2
    assert "b.py: not written: No space left on device" in result.stderr
    assert (states(three), leftovers(three)) == (["old"] * 3, [])


@posix_only
def test_a_write_that_the_system_cuts_short(three):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))"
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    status, _, err = finish(start("doc", ".", "--write", prelude=limit, env=env))
    assert status == 2
    assert "a.py: not written: File too large" in err
    assert (states(three), leftovers(three)) == (["old"] * 3, [])


def test_a_read_only_file(three):
    (three / "b.py").chmod(0o444)
    result = sscs("doc", ".", "--write")
    assert result.exit_code == 2
    assert "b.py: not written: the file is read-only" in result.stderr
    assert states(three) == ["new", "old", "new"]


def test_files_edited_or_deleted_during_the_run(three, monkeypatch):
    def meddling(author, jobs, on_done):
        (three / "a.py").write_text("mine = 1\n")
        (three / "b.py").unlink()
        return canned(author, jobs)

    monkeypatch.setattr(Author, "write_all", meddling)
    result = sscs("doc", ".", "--write")
    assert result.exit_code == 2
    assert "a.py: not written: the file changed during the run" in result.stderr
    assert (three / "a.py").read_text() == "mine = 1\n"
    assert not (three / "b.py").exists()
    assert "well." in (three / "c.py").read_text()
    assert leftovers(three) == []


@posix_only
def test_a_second_run_between_the_last_look_and_the_rename(three, monkeypatch):
    replace, others = Path.replace, []

    def late(draft, path):
        others.append(finish(start("doc", "a.py", "--write", "--style", "numpy")))
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", late)
        assert sscs("doc", "a.py", "--write").exit_code == 0
    assert others[0][0] == 2, others
    assert "a.py: not written: another program is writing the file" in others[0][2]
    assert (states(three), leftovers(three)) == (["new", "old", "old"], [])


def test_two_runs_at_once(three):
    runs = [start("doc", ".", "--write") for _ in range(2)]
    assert {finish(run)[0] for run in runs} <= {0, 2}
    assert (states(three), leftovers(three)) == (["new"] * 3, [])


@posix_only
def test_a_walk_never_writes_outside_through_a_link(here):
    outside = plant(here.parent / "outside", dict.fromkeys(NAMES, ADD))
    (here / "folder").symlink_to(outside)
    (here / "soft.py").symlink_to(outside / "a.py")
    (here / "hard.py").hardlink_to(outside / "b.py")
    assert sscs("doc", ".", "--write", "--all").stderr == "Added 1 docstring in 1 file.\n"
    assert states(outside) == ["old"] * 3


def test_a_closed_pipe_ends_the_run_quietly(three):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("doc", ".", stdout=writer)
    os.close(writer)
    assert finish(process) == (1, None, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk(three):
    with Path("/dev/full").open("wb") as full:
        status, _, err = finish(start("doc", ".", stdout=full))
    assert (status, err) == (2, "error: No space left on device\n")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_that_is_not_utf8(here, encoding):
    plant(here, {"名.py": STALE.replace("depth", "深さ") + "def 幅(): pass\n"})
    env = {"PYTHONIOENCODING": encoding}
    status, out, err = finish(start("check", ".", model=False, env=env))
    assert (status, out.count(b"\n"), err) == (1, 1, "1 finding in 1 file.\n")
    assert "def 幅():".encode() in finish(start("doc", ".", env=env))[1]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_text_or_that_steers_the_terminal(here):
    plant(here, {os.fsdecode(b"caf\xe9\x1b[2J\n.py"): STALE + ADD})
    status, out, _ = finish(start("check", ".", model=False))
    assert status == 1
    assert out.startswith(rb"caf\udce9\x1b[2J\n.py:")
    assert sscs("doc", ".", "--write").stderr == "Added 1 docstring in 1 file.\n"


@posix_only
def test_the_progress_bar_shows_on_a_terminal(three):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    assert finish(start("doc", ".", stderr=theirs, stdout=subprocess.DEVNULL))[0] == 1
    assert b"0/3" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


HOSTILE = {
    "indented.py": "".join(" " * n + "if a:\n" for n in range(600)) + " " * 600 + "'s'\n",
    "brackets.js": "function f() { return " + "[\n" * 50_000 + "]\n" * 50_000 + "}\n",
    "terms.py": "def f(a):\n    return (" + "a +\n" * 30_000 + "a)\n",
    "line.js": "a=1;" * 1_100_000,
    "binary.go": bytes(range(256)),
    "latin.java": b"// caf\xe9\nclass A {}\n",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_handled_or_refused_by_name(here, name):
    plant(here, {name: HOSTILE[name], "z.py": ADD})
    before = (here / name).read_bytes()
    result = sscs("doc", ".", "--write", "--all")
    assert "well." in (here / "z.py").read_text()
    assert "internal error" not in result.stderr
    if result.exit_code:
        assert result.exit_code == 2
        assert result.stderr.startswith(f"error: {name}: ")
        assert (here / name).read_bytes() == before
    else:
        assert b"well." in (here / name).read_bytes()


def test_workers_that_are_spawned_as_on_windows_and_macos(here):
    plant(here, {f"m{number}.py": STALE for number in range(24)})
    prelude = "import sscs_core.project.parallel as p; p.cores = lambda: 2"
    no_fork = "; p.threading.active_count = lambda: 2; del os.fork"
    status, out, _ = finish(start("check", ".", prelude=prelude + no_fork, model=False))
    assert (status, out.count(b"SSCS101")) == (1, 24)
