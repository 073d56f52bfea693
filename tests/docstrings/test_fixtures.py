"""Each fixture is a title, then `>>> FILE [settings]` over a text, then `<<<` over the result."""

import re
import tomllib
from pathlib import Path

import pytest
from edits import documented, findings, updated

FOLDER = Path(__file__).parent / "fixtures"
FIXTURE = re.compile(
    r"^### ([^\n]*)\n>>> (\S+) ?([^\n]*)\n(.*?)^<<<\n(.*?)(?=^\n### |\Z)", re.M | re.S
)
line_ends = pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])


def fixtures(name):
    text = (FOLDER / name).read_text("utf-8")
    found = FIXTURE.findall(text)
    assert len(found) == text.count("\n<<<\n")
    cases = [
        pytest.param(file, tomllib.loads(f"s = {{{settings}}}")["s"], before, after, id=title)
        for title, file, settings, before, after in found
    ]
    return pytest.mark.parametrize(("name", "settings", "before", "after"), cases)


@line_ends
@fixtures("insert.txt")
def test_insert(tmp_path, name, settings, before, after, newline):
    result = documented(tmp_path, name, before.replace("\n", newline), **settings)
    assert result == after.replace("\n", newline)
    assert findings(tmp_path, name, result, **settings) == []


@line_ends
@fixtures("update.txt")
def test_update(tmp_path, name, settings, before, after, newline):
    result, _ = updated(tmp_path, name, before.replace("\n", newline), **settings)
    assert result == after.replace("\n", newline)
    assert findings(tmp_path, name, result, **settings) == []
