"""The server's peer: pygls with one handler, which does nothing."""

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

server = LanguageServer("bare", "1")


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover:
    """Answer with a fixed sentence."""
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, "Return a fixed sentence."))


if __name__ == "__main__":
    server.start_io()
