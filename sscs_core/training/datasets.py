"""Data sets of functions and summaries, read a row at a time."""

import gzip
import json
import lzma
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

from sscs_core.docstrings import plain
from sscs_core.records import SscsError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_ESCAPE = re.compile(r" ?\bDC(NL|SP) ")
_ROW_NUMBER = re.compile(r"(\d+)\t")


@dataclass(frozen=True, slots=True)
class Row:
    """One function with its reference summary, and what some systems said of it."""

    language: str
    code: str
    summary: str
    predictions: Mapping[str, str] = field(default_factory=dict)
    in_dedup_test: bool | None = None  # whether the training split lacks it, where that is known


def read_rows(path: Path, language: str | None = None) -> Iterator[Row]:
    """Read JSON Lines, or the code file of a pair of text files.

    With `language`, rows of other languages are passed over, and rows that state none get it.
    """
    for code_part, (summary_part, usual_language, read_pair) in _PAIRED.items():
        if code_part in path.name and ".json" not in path.name.lower():
            summaries = path.with_name(path.name.replace(code_part, summary_part))
            return _paired_rows(path, summaries, language or usual_language, read_pair)
    return _json_rows(path, language)


def opened(path: Path, mode: str) -> IO[bytes]:
    """Open a data file in a binary mode, compressed if its suffix says so."""
    opener: Callable[..., Any] = _OPENERS.get(path.suffix.lower(), open)
    stream: IO[bytes] = opener(path, mode)
    return stream


def _json_rows(path: Path, language: str | None) -> Iterator[Row]:
    for number, line in enumerate(lines_of(path), 1):
        if not line.strip():
            continue
        try:
            row = _json_row(json.loads(line), language)
        except json.JSONDecodeError as error:
            raise SscsError(f"{path}:{number}: not JSON, one object a line: {error.msg}") from error
        except (ValueError, RecursionError) as error:
            raise SscsError(f"{path}:{number}: {error}") from error
        if language in (None, row.language):
            yield row


def _json_row(fields: object, language: str | None) -> Row:
    if not isinstance(fields, dict):
        raise ValueError("a row must be a JSON object")
    words = fields.get("docstring_tokens")  # CodeSearchNet
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        fields.setdefault("summary", " ".join(words))
    if fields.setdefault("language", language) is None:
        raise ValueError("the row states no language; pass --lang")
    predictions, in_dedup_test = fields.get("predictions", {}), fields.get("in_dedup_test")
    if not isinstance(predictions, dict):
        raise ValueError('"predictions" must be an object')
    if not isinstance(in_dedup_test, bool | None):
        raise ValueError('"in_dedup_test" must be true or false')
    return Row(
        _text(fields, "language").lower(),
        _text(fields, "code"),
        _text(fields, "summary"),
        {system: _text(predictions, system) for system in predictions},
        in_dedup_test,
    )


def _text(fields: Mapping[str, object], key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str):
        raise ValueError(f'"{key}" must be a string' if key in fields else f'"{key}" is missing')
    value.encode()  # JSON can spell half of a surrogate pair, which no parser takes
    return value


def _paired_rows(
    codes: Path,
    summaries: Path,
    language: str | None,
    read_pair: Callable[[str, str], tuple[str, str]],
) -> Iterator[Row]:
    if language is None:
        raise SscsError(f"{codes}: the file states no language; pass --lang")
    for number, (code, summary) in enumerate(zip_longest(lines_of(codes), lines_of(summaries)), 1):
        if not f"{code or ''}{summary or ''}".strip():
            continue
        if code is None or summary is None:
            longer, shorter = (summaries, codes) if code is None else (codes, summaries)
            raise SscsError(f"{longer}:{number}: {shorter.name} has no such line")
        try:
            row = Row(language, *read_pair(code, summary))
        except ValueError as error:
            raise SscsError(f"{codes}:{number}: {error}") from error
        yield row


def _tokens_pair(code: str, summary: str) -> tuple[str, str]:
    ours, theirs = _ROW_NUMBER.match(code), _ROW_NUMBER.match(summary)
    if (ours and ours[1]) != (theirs and theirs[1]):
        raise ValueError("the code and the summary have different ids")
    start = ours.end() if ours else 0
    return code[start:].strip(), summary[start:].strip()


def _escaped_pair(code: str, docstring: str) -> tuple[str, str]:
    # DCNL is a line end and DCSP a space; the docstring is whole, and quoted.
    code = _ESCAPE.sub(lambda found: "\n" if found[1] == "NL" else " ", code)
    text = docstring.strip()[1:-1].replace("DCSP", "").replace("\\'", "'")
    lines = [" ".join(line.split()) for line in text.split("DCNL")]
    return code, plain.first_sentence(lines, plain.from_rest) or lines[0]


# A part of the code file's name -> that of the summary file's, the language, and the reader.
_PAIRED = {
    "code.original": ("javadoc.original", None, _tokens_pair),
    ".token.code": (".token.nl", "java", _tokens_pair),
    ".declbodies": (".descriptions", "python", _escaped_pair),
}


def lines_of(path: Path) -> Iterator[str]:
    number = 0
    try:
        # Bytes, so that a fault is met on its own line and not somewhere in a block.
        with opened(path, "rb") as stream:
            for number, line in enumerate(stream, 1):
                text = line.decode("utf-8-sig").rstrip("\r\n")
                # A lone CR ends a line only where nothing else does: rows hold some as text.
                yield from text.split("\r") if number == 1 and b"\n" not in line else [text]
    except UnicodeDecodeError as error:
        raise SscsError(f"{path}:{number}: not UTF-8 text") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise SscsError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
