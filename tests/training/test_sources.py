import io
import tarfile
from dataclasses import replace

import pytest

from sscs_core.languages.registry import LANGUAGES
from sscs_core.records import SscsError
from sscs_core.training.sources import read_manifest
from train import fetch

PERMISSIVE = {"Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "MIT", "MIT-CMU", "PSF-2.0"}
MANIFEST = """
exclude = ["vendor/"]
[projects.demo]
registry = "npm"
version = "1.0"
licence = "MIT"
split = "train"
languages = ["typescript"]
include = ["/src/"]
"""


@pytest.fixture
def origin(tmp_path):
    (tmp_path / "manifest.toml").write_text(MANIFEST)
    return read_manifest(tmp_path / "manifest.toml")[0]


@pytest.fixture
def downloads(monkeypatch):
    """Stand in for `npm pack`, and list its calls."""
    names = ["LICENSE", "src/a.ts", "src/a.d.ts", "src/vendor/b.ts", "dist/a.js", "src/../../c.ts"]
    calls = []

    def pack(command, folder):
        calls.append(command)
        with tarfile.open(folder / "demo.tgz", "w:gz") as tar:
            for name in names:
                tar.addfile(tarfile.TarInfo(f"package/{name}"), io.BytesIO())
            link = tarfile.TarInfo("package/src/link.ts")
            link.type, link.linkname = tarfile.SYMTYPE, "a.ts"
            tar.addfile(link)

    monkeypatch.setattr(fetch, "_run", pack)
    return calls


def test_the_manifest_is_permissive_and_trains_on_every_language():
    origins = read_manifest(fetch.MANIFEST)
    assert {name for each in origins for name in each.licence.split(" OR ")} <= PERMISSIVE
    trained = {name for each in origins if each.split == "train" for name in each.languages}
    assert trained == set(LANGUAGES)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"train"', '"tset"', "split of demo"), ("version", "v", "'version'"), ("]", "", "line")],
)
def test_a_faulty_manifest_is_refused(tmp_path, old, new, cause):
    (tmp_path / "manifest.toml").write_text(MANIFEST.replace(old, new))
    with pytest.raises(SscsError, match=cause):
        read_manifest(tmp_path / "manifest.toml")


def test_only_the_projects_own_source_and_licence_are_kept(tmp_path, origin, downloads):
    fetch.fetch(origin, tmp_path / "corpus")
    kept = {p.relative_to(tmp_path).as_posix() for p in tmp_path.glob("*/**/*") if p.is_file()}
    assert kept == {f"corpus/demo/{name}" for name in (".origin", "LICENSE", "src/a.ts")}


def test_a_project_is_fetched_again_only_when_its_entry_changes(tmp_path, origin, downloads):
    assert fetch.fetch(origin, tmp_path) == fetch.fetch(origin, tmp_path)
    assert len(downloads) == 1
    folder = fetch.fetch(replace(origin, include=("/dist/",)), tmp_path)
    assert {path.name for path in folder.iterdir()} == {".origin", "LICENSE", "dist"}


def test_a_failed_fetch_keeps_the_earlier_one(tmp_path, origin, downloads):
    folder = fetch.fetch(origin, tmp_path)
    with pytest.raises(SscsError, match="selects none"):
        fetch.fetch(replace(origin, include=("/lib/",)), tmp_path)
    assert (folder / "src" / "a.ts").exists()


def test_somebody_elses_folder_is_not_replaced(tmp_path, origin, downloads):
    (tmp_path / "demo").mkdir()
    with pytest.raises(SscsError, match="not made by this script"):
        fetch.fetch(origin, tmp_path)
