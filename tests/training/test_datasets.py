import gzip
import json
import lzma

import pytest

from sscs_core.records import SscsError
from sscs_core.training.corpus import from_data
from sscs_core.training.datasets import Row, read_rows

ROW = {"language": "go", "code": "func f() {}", "summary": "Café\u2028au lait."}
LINE = json.dumps(ROW, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", LINE + b"\n" + LINE),
        ("a.jsonl", b"\xef\xbb\xbf" + LINE + b"\r\n\r\n" + LINE + b"\r\n"),
        ("a.jsonl.gz", gzip.compress(LINE + b"\n" + LINE, mtime=0)),
        ("a.jsonl.xz", lzma.compress(b"\xef\xbb\xbf" + LINE + b"\r\n" + LINE)),
    ],
    ids=["plain", "windows", "gz", "xz"],
)
def test_json_lines_however_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(read_rows(tmp_path / name)) == [Row(**ROW)] * 2


def test_a_language_filters_and_fills_in(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_bytes(LINE + b'\n{"code": "c", "summary": "s"}')
    assert list(read_rows(path, "java")) == [Row("java", "c", "s")]


def test_codesearchnet(tmp_path):
    path = tmp_path / "python_test_0.jsonl"
    row = {"language": "python", "code": "c", "docstring": "Do it.\n\nMore."}
    path.write_text(json.dumps(row | {"docstring_tokens": ["Do", "it", "."]}))
    assert list(read_rows(path)) == [Row("python", "c", "Do it .")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "not JSON"),
        (b"[1]", "must be a JSON object"),
        (b"[" * 100_000, ""),
        (b'{"code": "\xff"}', "not UTF-8"),
        (b'{"code": "c", "summary": "s"}', "--lang"),
        (b'{"language": "go", "code": "c"}', '"summary" is missing'),
        (b'{"language": "go", "code": 1, "summary": "s"}', '"code" must be a string'),
        (b'{"language": "go", "code": "\\ud800", "summary": "s"}', "surrogate"),
        (LINE[:-1] + b', "predictions": []}', '"predictions" must be an object'),
        (LINE[:-1] + b', "predictions": {"a": null}}', '"a" must be a string'),
    ],
    ids=range(10),
)
def test_a_malformed_row_is_reported_with_its_line_after_the_rows_before(tmp_path, line, cause):
    path = tmp_path / "a.jsonl"
    path.write_bytes(LINE + b"\n\n" + line)
    rows = read_rows(path)
    assert next(rows) == Row(**ROW)
    with pytest.raises(SscsError, match=rf"a\.jsonl:3: .*{cause}"):
        next(rows)


@pytest.mark.parametrize("suffix", [".xz", ".gz"])
def test_a_damaged_archive_is_named(tmp_path, suffix):
    path = tmp_path / f"a.jsonl{suffix}"
    for data in ((lzma if suffix == ".xz" else gzip).compress(LINE)[:-12], LINE):
        path.write_bytes(data)
        with pytest.raises(SscsError, match=r"a\.jsonl"):
            list(read_rows(path))


def paired(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def test_neuralcodesum_pairs(tmp_path):
    path = paired(tmp_path, {"code.original": "int f ( ) ;\r\n", "javadoc.original": "f .\r\n\r\n"})
    assert list(read_rows(path, "java")) == [Row("java", "int f ( ) ;", "f .")]
    with pytest.raises(SscsError, match="--lang"):
        list(read_rows(path))


def test_tlcodesum_pairs_must_agree_on_their_ids(tmp_path):
    path = paired(tmp_path, {"a.token.code": "7\tint f ;\n8\tg\n", "a.token.nl": "7\tf .\n9\tg\n"})
    rows = read_rows(path)
    assert next(rows) == Row("java", "int f ;", "f .")
    with pytest.raises(SscsError, match=r"a\.token\.code:2: .*different ids"):
        next(rows)


def test_docstring_corpus_pairs(tmp_path):
    code = "def f(a): DCNL  DCSP if a: DCNL DCSP  DCSP return 'x DCSP y' DCNL DCSP return a\n"
    path = paired(
        tmp_path,
        {"ps.declbodies.test": code, "ps.descriptions.test": "'Don\\'t DCNL wait. More.'\n"},
    )
    expected = "def f(a):\n if a:\n  return 'x y'\n return a"
    assert list(read_rows(path)) == [Row("python", expected, "Don't wait.")]


def test_a_pair_of_unequal_lengths_or_with_a_file_missing(tmp_path):
    path = paired(tmp_path, {"a.token.code": "f\ng\n"})
    with pytest.raises(SscsError, match=r"a\.token\.nl: No such file"):
        list(read_rows(path))
    paired(tmp_path, {"a.token.nl": "f\n"})
    with pytest.raises(SscsError, match=r"a\.token\.code:2: a\.token\.nl has no such line"):
        list(read_rows(path))


@pytest.mark.parametrize(("newline", "tail"), [("\r", ""), ("\r\n", " \r\n"), ("\n", "\t")])
def test_a_pair_however_saved(tmp_path, newline, tail):
    (tmp_path / "a.token.code").write_bytes(f"1\tf{newline}2\tg{newline}{tail}".encode())
    (tmp_path / "a.token.nl").write_bytes(f"\ufeff1\tone{newline}2\ttwo".encode())
    rows = read_rows(tmp_path / "a.token.code")
    assert [(row.code, row.summary) for row in rows] == [("f", "one"), ("g", "two")]


def test_an_archives_suffix_may_be_in_upper_case(tmp_path):
    row = b'{"language": "go", "code": "f", "summary": "one"}'
    (tmp_path / "A.JSONL.GZ").write_bytes(gzip.compress(row))
    assert [row.summary for row in read_rows(tmp_path / "A.JSONL.GZ")] == ["one"]


def test_an_empty_file_is_no_training_data(tmp_path):
    (tmp_path / "a.jsonl").touch()
    with pytest.raises(SscsError, match=r"a\.jsonl: no rows"):
        list(from_data(tmp_path / "a.jsonl", None))
