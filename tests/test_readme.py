"""The README's commands run, and the manual's links lead somewhere."""

import re
from pathlib import Path

import pytest
from commands import sscs

REPOSITORY = Path(__file__).parents[1]
README = (REPOSITORY / "README.md").read_text("utf-8")
SHOWN = re.findall(r"^\$ sscs (.*)\n((?:(?!\$ |```).*\n)*)", README, re.MULTILINE)
# Another processor may round a near tie between two wordings the other way.
SENTENCE = re.compile(r"[A-Z][a-z]* [^:\n]*\.")


@pytest.mark.parametrize(("arguments", "output"), SHOWN, ids=[shown[0] for shown in SHOWN])
def test_a_command_prints_what_is_shown(monkeypatch, arguments, output):
    monkeypatch.chdir(REPOSITORY)
    assert SENTENCE.sub("…", sscs(*arguments.split()).stdout) == SENTENCE.sub("…", output)


def test_every_link_in_the_manual_leads_to_a_file():
    for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
