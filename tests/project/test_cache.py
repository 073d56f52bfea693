import gc
import json
import os
import shutil

import pytest
from trees import plant

from sscs_core.languages.registry import LANGUAGES
from sscs_core.project import cache
from sscs_core.project.entries import entries_on_disk, read_entries
from sscs_core.project.settings import Settings
from sscs_core.syntax import limits

TOLD = '''def send_%d(data: bytes, *more, wait=3):
    """Send the café's data.

    Args:
        data: What to send.
    """
'''


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(cache.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    files = {f"{n}.py": TOLD % n for n in range(13)}
    return plant(tmp_path / "project", files | {"test_a.py": TOLD % 0, "a.go": "package a\n"})


@pytest.fixture
def parsed_by_a_run(monkeypatch):
    """Run, check the entries against those of a fresh parse, and name the files parsed."""

    def run(root):
        parsed = set()
        with monkeypatch.context() as patch:
            spy = lambda root, path: parsed.add(path.name) or read_entries(root, path)  # noqa: E731
            patch.setattr(cache, "read_entries", spy)
            found = dict(cache.project_entries(Settings(root), LANGUAGES["python"]))
        assert found == {path: entries_on_disk(root, path) for path in root.glob("[0-9]*.py")}
        return parsed

    return run


def test_only_a_changed_file_is_parsed_again_even_if_its_size_and_time_stay(root, parsed_by_a_run):
    assert len(parsed_by_a_run(root)) == 13
    assert parsed_by_a_run(root) == set()
    before = (root / "3.py").stat()
    plant(root, {"3.py": (TOLD % 3).replace("Send", "Lose")})
    os.utime(root / "3.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert parsed_by_a_run(root) == {"3.py"}


def test_a_removed_files_words_leave_the_cache(root, parsed_by_a_run):
    parsed_by_a_run(root)
    for n in range(1, 13):
        (root / f"{n}.py").unlink()
    assert parsed_by_a_run(root) == set()
    [store] = cache.cache_folder().iterdir()
    assert len(json.loads(store.read_text())) == 1


def test_nothing_carries_over_to_another_project_or_release(root, parsed_by_a_run, monkeypatch):
    parsed_by_a_run(root)
    assert len(parsed_by_a_run(shutil.copytree(root, root.parent / "other" / root.name))) == 13
    monkeypatch.setattr(cache, "_program", lambda: b"newer")
    assert len(parsed_by_a_run(root)) == 13


def test_a_file_saved_during_a_run_is_not_kept_under_its_old_text(
    root, parsed_by_a_run, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(
            cache,
            "read_entries",
            lambda *both: plant(root, {"3.py": ""}) and entries_on_disk(*both),
        )
        list(cache.project_entries(Settings(root), LANGUAGES["python"]))
    assert parsed_by_a_run(plant(root, {"3.py": TOLD % 3})) == {"3.py"}


@pytest.mark.parametrize("damage", [b"", b'{"a": [[', b"[1]", b'{"a": [[1, 2, 3]]}', b"\xff"])
def test_a_damaged_cache_is_made_again(root, parsed_by_a_run, damage):
    parsed_by_a_run(root)
    [store] = cache.cache_folder().iterdir()
    store.write_bytes(damage)
    assert len(parsed_by_a_run(root)) == 13
    assert parsed_by_a_run(root) == set()


def test_a_cache_that_cannot_be_written_costs_only_time(root, parsed_by_a_run):
    cache.cache_folder().parent.touch()
    assert parsed_by_a_run(root) == parsed_by_a_run(root) != set()


def test_only_the_last_projects_are_kept(root, parsed_by_a_run, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_KEPT", 2)
    for name in "abc":
        parsed_by_a_run(shutil.copytree(root, root.with_name(name)))
    assert len(list(cache.cache_folder().iterdir())) == 2


def test_a_file_that_parsed_too_slowly_once_is_read_again(root, parsed_by_a_run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_PARSE_SECONDS", -1)
        found = dict(cache.project_entries(Settings(root), LANGUAGES["python"]))
    assert not any(found.values())
    assert len(parsed_by_a_run(root)) == 13


def test_the_cache_is_private_and_forgets_what_left_the_code(root, parsed_by_a_run):
    cache.cache_folder().mkdir(mode=0o755, parents=True)
    parsed_by_a_run(plant(root, {"0.py": 'def f(password="hunter2"):\n    """Log in."""\n'}))
    [store] = cache.cache_folder().iterdir()
    parsed_by_a_run(plant(root, {"0.py": 'def f(password):\n    """Log in."""\n'}))
    assert "hunter" not in store.read_text()
    assert os.name == "nt" or not (store.stat().st_mode | store.parent.stat().st_mode) & 0o077


def test_one_damaged_part_is_made_again(root, parsed_by_a_run):
    parsed_by_a_run(root)
    [store] = cache.cache_folder().iterdir()
    parts = json.loads(store.read_text())
    store.write_text(json.dumps(parts | {min(parts): "AAAA", max(parts): [1]}))
    assert len(parsed_by_a_run(root)) == 2
    assert parsed_by_a_run(root) == set()


def test_what_was_not_used_for_long_is_deleted(root, parsed_by_a_run):
    parsed_by_a_run(root)
    [store] = cache.cache_folder().iterdir()
    for path in (store, shutil.copy(store, store.with_name("gone-python.json"))):
        os.utime(path, (0, 0))
    assert parsed_by_a_run(root) == set()
    assert list(cache.cache_folder().iterdir()) == [store]


def test_a_failed_write_leaves_no_draft(root, parsed_by_a_run):
    parsed_by_a_run(root)
    [store] = cache.cache_folder().iterdir()
    store.unlink()
    store.mkdir()
    parsed_by_a_run(root)
    assert list(cache.cache_folder().iterdir()) == [store]


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_garbage_collector_is_left_as_it_was(root, parsed_by_a_run, switch):
    switch()
    try:
        parsed_by_a_run(root)
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()
