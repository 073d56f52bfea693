"""How a finding is printed."""

from pathlib import Path

from sscs_core.service.outcome import Problem

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_GITHUB_MESSAGE = str.maketrans(_IN_MESSAGE)
_GITHUB_PROPERTY = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def as_text(path: Path, problem: Problem) -> str:
    """Give the line that editors and terminals can jump from."""
    return f"{path}:{problem.line}: {problem.code} {problem.message}"


def as_github(path: Path, problem: Problem) -> str:
    """Give a GitHub Actions command that annotates the line."""
    here = Path.cwd()
    shown = path.relative_to(here) if path.is_relative_to(here) else path
    file = shown.as_posix().translate(_GITHUB_PROPERTY)
    title = f"sscs {problem.code}".translate(_GITHUB_PROPERTY)
    message = problem.message.translate(_GITHUB_MESSAGE)
    return f"::error file={file},line={problem.line},title={title}::{message}"


def as_record(path: Path, problem: Problem) -> dict[str, object]:
    """Give one element of the JSON array."""
    return {"path": str(path), **problem._asdict()}
