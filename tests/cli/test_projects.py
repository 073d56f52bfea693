"""A folder that holds other projects."""

import pytest
from commands import ADD, STALE, canned, sscs
from trees import commit, plant

from sscs_core.project.files import walk
from sscs_core.project.settings import Settings
from sscs_core.service.author import Author
from sscs_core.service.targets import projects

BARE = "def send(retry_budget):\n    print(retry_budget)\n"
TOLD = '''def post(retry_budget):
    """Post it.

    Args:
        retry_budget: Secret words.
    """
'''


def known_first(author, jobs, on_done=None):
    written = zip(jobs, canned(author, jobs), strict=True)
    return [answers | author.prepare(*job).known for job, answers in written]


def grouped(*arguments, root=None):
    return {
        project.root.name: [target.path.as_posix() for target in project.targets]
        for project in projects(arguments, root, {}, pytest.fail)
    }


def test_a_walk_stops_at_another_project(here):
    names = ["a.py", "repo/.git/HEAD", "repo/b.py", "own/sscs.toml", "own/c.py", "part/d.py"]
    plant(here, dict.fromkeys([*names, "part/pyproject.toml"], ""))
    assert [path.name for path in walk([here], Settings(here))] == ["a.py", "d.py"]


def test_each_inner_project_is_taken_up_once_however_it_is_named(here):
    names = ["a.py", "x/sscs.toml", "x/b.py", "x/y/.git/HEAD", "x/y/c.py"]
    plant(here, dict.fromkeys(names, ""))
    expected = {"project": ["a.py"], "x": ["x/b.py"], "y": ["x/y/c.py"]}
    assert grouped(".") == grouped("x/y/c.py", "x", ".") == expected
    assert grouped(".", root=here) == {"project": ["a.py", "x/b.py", "x/y/c.py"]}


def test_one_repositorys_words_do_not_reach_another(here, monkeypatch):
    plant(here, {"a/.git/HEAD": "", "a/told.py": TOLD, "a/bare.py": BARE, "bare.py": BARE})
    plant(here, {"b/.git/HEAD": "", "b/bare.py": BARE})
    monkeypatch.setattr(Author, "write_all", known_first)
    assert sscs("doc", ".", "--write").exit_code == 0
    told = ["Secret" in (here / folder / "bare.py").read_text() for folder in ("a", "b", ".")]
    assert told == [True, False, False]


def test_an_inner_projects_settings_hold(here):
    plant(here, {"a.py": ADD, "own/sscs.toml": 'style = "sphinx"', "own/a.py": ADD})
    assert sscs("doc", ".", "--write").exit_code == 0
    assert ":param a:" in (here / "own/a.py").read_text()
    assert "Args:" in (here / "a.py").read_text()


def test_a_submodule_and_a_vendored_project_stay_vendored(here):
    plant(here, {".git/HEAD": "", "module/.git": "", "module/a.py": STALE})
    plant(here, {"vendor/x/sscs.toml": "", "vendor/x/a.py": STALE})
    result = sscs("check", ".")
    assert (result.exit_code, "Skipped 2 vendored files." in result.stderr) == (0, True)


def test_since_needs_no_repository_around_the_repositories(here):
    commit(plant(here / "a", {"old.py": STALE}))
    result = sscs("check", plant(here, {"a/new.py": STALE}), "--since", "HEAD")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 1)
