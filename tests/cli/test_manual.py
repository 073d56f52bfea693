from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from sscs_core.cli.main import main
from sscs_core.cli.train import main as train
from sscs_core.project.settings import KEYS, Settings
from sscs_core.service.check import CODES
from sscs_lsp.main import main as serve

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


@pytest.mark.parametrize(
    "command", ["sscs", *(f"sscs {name}" for name in main.list_commands(None)), "sscs-train"]
)
def test_every_help_has_an_example(command):
    program, *name = command.split()
    said = CliRunner().invoke(main if program == "sscs" else train, [*name, "--help"]).stdout
    assert command in said.partition("Example")[2]


def test_the_servers_help_has_an_example(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["sscs-lsp", "--help"])
    with pytest.raises(SystemExit):
        serve()
    assert "sscs-lsp --stdio" in capsys.readouterr().out.partition("Example")[2]


def test_the_docstrings_page_has_every_code():
    page = (DOCS / "docstrings.md").read_text("utf-8")
    assert [code for code in CODES if f"`{code}`" not in page] == []
