from pathlib import Path

import click
import pytest

from sscs_core.cli.main import main
from sscs_core.project.settings import KEYS, Settings
from sscs_core.service.check import CODES

DOCS = Path(__file__).parents[2] / "docs"


def test_the_settings_page_has_every_key_and_default_name():
    page, defaults = (DOCS / "settings.md").read_text("utf-8"), Settings()
    keys = [key.replace("_", "-") for key in KEYS]
    names = [*keys, *defaults.runtime_decorators, *defaults.runtime_bases]
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("name", ["summarize", "doc", "check", "info"])
def test_the_commands_page_has_every_option(name):
    page = (DOCS / "commands.md").read_text("utf-8")
    options = [p.opts[0] for p in main.get_command(None, name).params if type(p) is click.Option]
    assert [word for word in options if word not in page] == []


def test_the_docstrings_page_has_every_code():
    page = (DOCS / "docstrings.md").read_text("utf-8")
    assert [code for code in CODES if f"`{code}`" not in page] == []
