import pytest
from commands import canned

from sscs_core.service.author import Author


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty project as the current folder, with a stand-in for the model."""
    root = tmp_path / "project"
    root.mkdir()
    (root / "sscs.toml").touch()
    monkeypatch.chdir(root)
    monkeypatch.setattr(Author, "write_all", canned)
    return root
