"""Sources with a `$0` cursor, for the tests of the languages."""

from sscs_core.languages.registry import parse
from sscs_core.records import Edit, Span

_COMMENTS = {"python": '"""Doc."""', "go": "// Doc."}


def at_cursor(suffix, text):
    file = parse(f"sample.{suffix}", text.replace("$0", "").encode())
    return innermost(file, text.encode().index(b"$0"))


def innermost(file, offset):
    return next(reversed(file.definitions(Span(offset, offset + 1))), None)


def with_doc(definition):
    file, slot = definition.file, definition.slot
    comment = _COMMENTS.get(file.language.name, "/** Doc. */")
    return file.edited(Edit(*slot.span, slot.before + comment + slot.after))
