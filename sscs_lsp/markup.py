"""Text from the user's code stays text, in each syntax that an editor interprets."""

import re

# All ASCII punctuation that can matter: "." and ":" too, or a bare address becomes a link.
_MARKDOWN = re.compile(r"[!#-&(-+\-/:<->@\[-`{-~]|\.(?!$)")
_SNIPPET = re.compile(r"[\\$}]")


def markdown(text: str) -> str:
    """Make one paragraph of Markdown that shows exactly these words."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def snippet(text: str) -> str:
    """Make a piece of a snippet that inserts exactly this text."""
    return _SNIPPET.sub(r"\\\g<0>", text)


def label(text: str) -> str:
    """Defuse the links and icons that VS Code finds in plain messages and titles."""
    return text.replace("](", "] (").replace("$(", "$ (")
