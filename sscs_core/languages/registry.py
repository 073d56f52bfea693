"""The supported languages, and the way from a path to a parsed file."""

from pathlib import PurePath

from sscs_core.languages.base import Language, SourceFile
from sscs_core.languages.go import Go
from sscs_core.languages.java import Java
from sscs_core.languages.javascript import JavaScript
from sscs_core.languages.python import Python
from sscs_core.languages.typescript import TypeScript
from sscs_core.records import SscsError
from sscs_core.syntax.source import Source

LANGUAGES: dict[str, Language] = {
    language.name: language for language in (Python(), Java(), JavaScript(), TypeScript(), Go())
}
_BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}


def language_for(path: PurePath | str) -> Language | None:
    """Find the language by a path's suffix, in either case."""
    return _BY_SUFFIX.get(PurePath(path).suffix.lower())


def parse(path: PurePath | str, data: bytes, language: Language | None = None) -> SourceFile:
    """Parse UTF-8 text that has no byte order mark.

    Raises:
        SscsError: If the language is not supported or the text is past a limit.
    """
    path = path if isinstance(path, PurePath) else PurePath(path)
    language = language or language_for(path)
    if language is None:
        raise SscsError(f"unsupported kind of file; the suffixes are {' '.join(_BY_SUFFIX)}")
    source = Source(data, language.grammar(path.suffix.lower()))
    source.root  # noqa: B018 - parse now, so that a refusal comes from here
    return SourceFile(path, language, source)
