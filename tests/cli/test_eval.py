import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from sscs_core.cli.main import main
from sscs_core.records import SUMMARY, Sentence, SscsError
from sscs_core.training.meteor import load_meteor

ROWS = [
    {
        "language": "java",
        "code": "int size ( ) { return n ; }",
        "summary": "returns 2 sizes .",
        "predictions": {"a": "Returns 2 sizes .", "b": "return 3 size ."},
        "in_dedup_test": True,
    },
    {
        "language": "go",
        "code": "func Close() {}",
        "summary": "Close closes the file.",
        "predictions": {"a": "close closes the file ."},
    },
]


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    return tmp_path / "data.jsonl"


def run(*arguments):
    return CliRunner().invoke(main, ["eval", *map(str, arguments)], catch_exceptions=False)


def scores(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_case_and_the_spacing_of_prose_do_not_count(data):
    report = scores(data, "--system", "a")
    assert (report["bleu"], report["rouge_l"], report["rows"]) == (100, 100, 2)
    assert report["intervals"]["bleu"] == [100, 100]


def test_two_systems_are_compared_on_the_rows_that_both_have(data):
    report = scores(data, "--system", "a", "--against", "b")
    assert (report["rows"], report["left_out"]) == (1, 1)
    assert report["against"]["rouge_l"]["lead"] == 75
    assert "+75.00" in run(data, "--system", "a", "--against", "b").stdout


def test_cleaning(data):
    assert scores(data, "--system", "b")["rouge_l"] == 25
    assert scores(data, "--system", "b", "--clean")["rouge_l"] == 100


@pytest.mark.parametrize("option", [["--dedup"], ["--lang", "go"], ["--limit", "1"]])
def test_choosing_rows(data, option):
    assert scores(data, "--system", "a", *option)["rows"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("data.jsonl --system c", "the systems present are: a, b"),
        ("data.jsonl --system a --model m", "takes no --model"),
        ("data.jsonl --system a --lang python", "no python rows"),
        ("data.jsonl --model nowhere --save new.jsonl", "nowhere"),
        ("data.jsonl --save data.jsonl", "exists"),
        ("data.jsonl --save a.jsonl --against a", "would replace"),
        ("missing.jsonl --system a", "missing.jsonl: No such file"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(data, arguments, cause):
    before = data.read_bytes()
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert {path.name: path.read_bytes() for path in data.parent.iterdir()} == {data.name: before}


def test_a_models_sentences_are_scored_as_written_and_every_row_counts(data, monkeypatch):
    said = {
        "size": Sentence("Returns 2 sizes.", 0.9, "model"),
        "Close": Sentence("Closes the file.", 0, "name"),
    }
    monkeypatch.setattr(
        "sscs_core.service.author.Author.write_all",
        lambda self, jobs: [{SUMMARY: said[definition.name]} for definition, _ in jobs],
    )
    data.write_text('{"language": "go", "code": "?", "summary": "what"}\n' + data.read_text())
    report = scores(data, "--save", "ours.jsonl.xz")
    assert (report["rows"], report["from_name"], report["unparsed"]) == (3, 1, 1)
    assert report["bleu"] == pytest.approx(200 / 3, abs=0.001)
    assert scores("ours.jsonl.xz", "--system", "ours")["bleu"] == report["bleu"]


def test_stored_predictions_need_no_extra_and_meteor_says_what_it_lacks(data):
    code = (
        "import sys; sys.modules.update(torch=None, nltk=None, onnxruntime=None);"
        "from sscs_core.cli.main import main; main()"
    )
    command = [sys.executable, "-c", code, "eval", os.fspath(data), "--system", "a", "--json"]
    report = json.loads(subprocess.check_output(command))
    assert (report["bleu"], report["meteor"]) == (100, None)
    assert "NLTK is missing" in report["meteor_missing"]


def test_meteor_matches_synonyms():
    try:
        meteor = load_meteor()
    except SscsError as error:
        pytest.skip(str(error))
    assert meteor("shut the file", "close the file") > meteor("read the file", "close the file")
