import json
import pkgutil

import pytest
from commands import ADD, sscs
from trees import plant

FILES = {
    "a.py": "class Shop:\n    def get_name(self):\n        return self.name\n",
    "A.java": "class Shop {\n  String getName() { return name; }\n}\n",
    "a.js": "class Shop {\n  getName() { return this.name; }\n}\n",
    "a.ts": "class Shop {\n  getName(): string { return this.name; }\n}\n",
    "a.go": "package a\nfunc (s *Shop) GetName() string { return s.name }\n",
}


def rows(*arguments):
    result = sscs("summarize", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("name", FILES)
def test_the_shipped_model_describes_a_getter_however_the_file_is_saved(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(FILES[name].encode())
    [row] = rows(f"{path}:2")
    assert (row["line"], row["source"]) == (2, "model")
    assert "name" in row["summary"].split(None, 1)[1].lower()
    assert row["summary"].startswith("GetName ") == (name == "a.go")
    path.write_bytes(b"\xef\xbb\xbf" + FILES[name].strip().replace("\n", "\r\n").encode())
    assert rows(f"{path}:2") == [row]


def test_a_folder_gives_every_definition_in_order(tmp_path):
    (tmp_path / "a.py").write_text(FILES["a.py"])
    (tmp_path / "b.py").write_text(ADD)
    assert [row["name"] for row in rows(tmp_path)] == ["Shop", "get_name", "add"]


@pytest.mark.parametrize(
    ("argument", "cause"),
    [("absent.py", "No such file"), ("a.rb", "unsupported language"), ("a.py:3", "no function")],
)
def test_bad_input_gets_one_line_and_stops_no_other_file(tmp_path, monkeypatch, argument, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("a.py", "a.rb", "good.py"):
        (tmp_path / name).write_text(ADD + "x = 1\n")
    result = sscs("summarize", argument, "good.py")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert result.stdout.startswith("good.py:1: add: ")


@pytest.mark.parametrize(
    ("step", "status", "names"),
    [
        ("project.entries.profile_of", 0, ["add", "cursed", "add"]),
        ("docstrings.habits.doc_of", 2, ["add", "add"]),
        ("service.author.code_of", 2, ["add", "add"]),
        ("service.summarize.summary_for", 2, ["add", "add"]),
    ],
)
def test_an_internal_fault_in_one_file_stops_no_other(tmp_path, monkeypatch, step, status, names):
    sound = pkgutil.resolve_name(f"sscs_core.{step}")

    def faulty(definition, *more):
        return 1 / 0 if definition.name == "cursed" else sound(definition, *more)

    monkeypatch.setattr(f"sscs_core.{step}", faulty)
    plant(tmp_path, {"a.py": ADD, "b.py": 'def cursed():\n    """Break."""\n', "c.py": ADD})
    result = sscs("summarize", tmp_path, "--json")
    assert [row["name"] for row in json.loads(result.stdout)] == names
    assert result.exit_code == status
    assert ("b.py: left alone: internal error" in result.stderr) == bool(status)
