import pytest
from commands import ADD, STALE, sscs
from trees import commit, git, plant, posix_only

OTHER = "def other():\n    pass\n"


def missing(*arguments):
    result = sscs("doc", "--check", "--since", "HEAD", *arguments)
    assert result.exit_code < 2, result.stderr
    return [line.split()[-4] for line in result.stdout.splitlines()]


def test_only_changed_and_new_definitions_count(here):
    commit(plant(here, {"a.py": ADD + OTHER, "same.py": ADD, "ends.py": ADD}))
    assert missing(".") == []
    plant(here, {"a.py": OTHER + ADD.replace("+", "-"), "-n é.py": "def new(): pass\n"})
    plant(here, {"ends.py": "import os\r\n" + ADD.replace("\n", "\r\n")})
    assert missing(".") == ["new", "add"]
    assert missing("same.py:1") == ["add"]
    assert "Added 2 " in sscs("doc", ".", "--write", "--since", "HEAD").stderr


def test_a_renamed_file_is_compared_with_what_it_was(here, monkeypatch):
    commit(plant(here, {"src/a.py": ADD + OTHER}))
    git(here, "mv", "src/a.py", "src/b.py")
    plant(here, {"src/b.py": ADD + OTHER.replace("pass", "return")})
    monkeypatch.chdir(here / "src")
    assert missing(".") == ["other"]


def test_a_change_to_the_comment_alone_counts(here):
    text = "/**\n * Do.\n * @param a One.\n */\nfunction f(a) { g(a); }\n"
    commit(plant(here, {"a.js": text, "old.py": STALE}))
    plant(here, {"a.js": text.replace("One.", "One.\n * @param b Two.")})
    (line,) = sscs("check", ".", "--since", "HEAD").stdout.splitlines()
    assert line.startswith("a.js:4: ")


@pytest.mark.parametrize("name", ["nope", "--output=out", "", "HEAD; touch out", "^HEAD", "@..@"])
def test_a_revision_is_only_ever_a_name(here, name):
    commit(plant(here, {"a.py": STALE}))
    result = sscs("check", ".", f"--since={name}")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: --since: no revision {name!r}")
    assert not (here / "out").exists()


def test_outside_a_repository_or_without_git(here, monkeypatch):
    plant(here, {"a.py": ADD})
    assert "not in a git repository" in sscs("check", ".", "--since", "HEAD").stderr
    commit(here)
    monkeypatch.setenv("PATH", str(here))
    assert "cannot run git" in sscs("check", ".", "--since", "HEAD").stderr


@posix_only
def test_a_repositorys_config_runs_nothing(here):
    commit(plant(here, {"a.py": ADD + OTHER, ".gitattributes": "*.py filter=x diff=x\n"}))
    git(here, "mv", "a.py", "b.py")
    plant(here, {"b.py": ADD + OTHER.replace("pass", "return")})
    keys = "core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x.clean"
    for key in keys.split():
        git(here, "config", key, f"touch '{here}/ran'; cat")
    assert missing(".") == ["other"]
    assert not (here / "ran").exists()


@posix_only
def test_a_partial_clone_fetches_nothing(here):
    commit(plant(here, {"a.py": ADD}))
    blob = git(here, "rev-parse", "HEAD:a.py").strip()
    (here / ".git/objects" / blob[:2] / blob[2:]).unlink()
    git(here, "config", "remote.origin.url", str(here))
    git(here, "config", "remote.origin.promisor", "true")
    git(here, "config", "remote.origin.uploadpack", f"touch '{here}/ran'; false")
    result = sscs("check", plant(here, {"a.py": STALE}), "--since", "HEAD")
    assert result.exit_code == 2
    assert not (here / "ran").exists()
