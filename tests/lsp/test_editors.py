"""The editors' files agree with the server and with the manual."""

import json
import re
from pathlib import Path

import pytest

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_lsp.names import Action
from sscs_lsp.options import SWITCHES, Options, read_options, section_of

REPOSITORY = Path(__file__).parents[2]
EXTENSION = REPOSITORY / "editors" / "vscode"


def test_the_extensions_settings_are_the_servers_options():
    manifest = json.loads((EXTENSION / "package.json").read_text())
    declared = manifest["contributes"]["configuration"]["properties"]
    defaults = {key.removeprefix("sscs."): each["default"] for key, each in declared.items()}
    del defaults["path"], defaults["trace.server"]
    values = section_of(defaults)
    options = read_options(values, pytest.fail)
    assert options == Options(overrides=options.overrides)
    assert set(SWITCHES) - set(values) == {"trusted"}
    assert set(declared["sscs.style"]["enum"]) == {"", *CONVENTIONS}


def test_the_extensions_commands_name_the_servers_actions():
    source = (EXTENSION / "src" / "extension.ts").read_text()
    assert set(re.findall(r'"sscs\.\w+": "(.*)"', source)) == set(Action)


@pytest.mark.parametrize("name", ["neovim/sscs.lua", "helix/languages.toml", "emacs/sscs.el"])
def test_the_manual_shows_the_set_up_that_is_tested(name):
    manual = (REPOSITORY / "docs" / "editors.md").read_text("utf-8")
    assert (REPOSITORY / "editors" / name).read_text() in manual


def test_the_settings_of_other_servers_are_not_taken_for_ours():
    assert section_of({"pylsp": {"hover": False}}) is None
    assert section_of({"sscs": {"codeLens": True}, "pylsp": {}}) == {"code_lens": True}
