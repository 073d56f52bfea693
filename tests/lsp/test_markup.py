import pytest
from markdown_it import MarkdownIt

from sscs_lsp import markup


@pytest.mark.parametrize(
    "text",
    [
        "Open [this](command:quit) ![x](y).",
        "<img src=x> &amp; <b>bold</b> \\* `code` ~~gone~~ a|b",
        "# __init__ and *args, **kwargs",
        "1. Item.",
        "- Item.",
        "> Quote",
    ],
)
def test_markdown_shows_text_as_it_is(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(markup.markdown(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_a_bare_address_is_broken_up_but_a_plain_sentence_is_left_alone():
    assert markup.markdown("See www.a.test, http://b") == r"See www\.a\.test, http\:\/\/b"
    assert markup.markdown("Return the user's name, or None.") == "Return the user's name, or None."


def test_snippets_and_labels_hold_no_syntax():
    assert markup.snippet(r"${1:a} \n") == r"\${1:a\} \\n"
    assert markup.label("[a](command:b) $(bug)") == "[a] (command:b) $ (bug)"
