"""Every shared case, through `sscs doc FILE:LINE --write`, in each style of its language."""

import ast
import json
from pathlib import Path

import pytest
from commands import canned, sscs

from sscs_core.docstrings.reading import doc_of
from sscs_core.docstrings.structure import Role
from sscs_core.languages.registry import LANGUAGES
from sscs_core.project.files import read
from sscs_core.service.author import Author

CASES = Path(__file__).parents[3] / "shared" / "cases" / "docstrings.jsonl"


def cases():
    lines = CASES.read_bytes().splitlines() if CASES.exists() else []
    return [
        pytest.param(case, style, id=f"{case['id']}-{style}")
        for case in map(json.loads, lines)
        for style in LANGUAGES[case["language"]].styles
    ]


def names(doc, *roles):
    return [name.text for e in doc.entries(*roles) if not e.is_type for name in e.names]


def without_docstrings(raw):
    tree = ast.parse(raw)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree)


@pytest.mark.parametrize(("case", "style"), cases())
def test_case(case, style, tmp_path, monkeypatch):
    monkeypatch.setattr(Author, "write_all", canned)
    path, raw = tmp_path / case["filename"], case["source"].encode()
    path.write_bytes(raw)
    before = read(path)
    place = [each.head for each in before.definitions()].index(
        before.definition_on(case["line"]).head
    )

    sscs("doc", f"{path}:{case['line']}", "--write", "--style", style)

    after, written = read(path), path.read_bytes()
    target = after.definitions()[place]
    doc = doc_of(target)
    assert target.name == case["function"]
    assert before.same_code(after)
    assert written.count(b"\r\n") == (written.count(b"\n") if b"\r\n" in raw else 0)
    assert written.startswith(b"\xef\xbb\xbf") == raw.startswith(b"\xef\xbb\xbf")
    assert sscs("check", path).exit_code == 0
    if case["language"] == "python":
        assert without_docstrings(written) == without_docstrings(raw)
    if style == "go":
        assert doc.comment.lines[0].text.startswith(case["function"] + " ")
        return
    params = names(doc, Role.PARAM)
    assert [want and got for want, got in zip(case["params"], params, strict=True)] == case[
        "params"
    ]
    assert len(set(params)) == len(params)
    assert names(doc, Role.TYPE_PARAM) == case["type_params"]
    assert bool(doc.entries(Role.RETURN)) == case["returns"]
    assert bool(doc.entries(Role.YIELD)) == case["yields"]
    assert names(doc, Role.RAISE) == case["raises"]
