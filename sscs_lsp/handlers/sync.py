"""Opening, changing and closing documents."""

from lsprotocol import types as lsp

from sscs_lsp.documents import Document, path_of
from sscs_lsp.session import Session


def did_open(session: Session, params: lsp.DidOpenTextDocumentParams) -> None:
    """Take in a buffer."""
    item = params.text_document
    root = session.projects.root_of(path_of(item.uri))
    if document := Document.open(item, root, session.client.encoding):
        session.assistant(document).indexer.opened(document.path)
        session.put(document)


def did_change(session: Session, params: lsp.DidChangeTextDocumentParams) -> None:
    """Apply each change to the text and the tree, in order."""
    if document := session.documents.get(params.text_document.uri):
        for change in params.content_changes:
            document = document.changed(change, params.text_document.version)
        session.put(document)


def did_close(session: Session, params: lsp.DidCloseTextDocumentParams) -> None:
    """Drop a buffer; its saved file speaks for it again."""
    if document := session.documents.pop(params.text_document.uri, None):
        session.background.cancel(document.uri)
        session.background.refresh()
        session.assistant(document).indexer.closed(document.path)
        session.forget_unused_projects()
        session.client.publish(document.uri, [], None)
