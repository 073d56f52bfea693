"""The data that an action or a lens carries through the editor and back."""

from typing import NamedTuple

from pygls.exceptions import JsonRpcContentModified, JsonRpcInvalidParams

from sscs_core.languages.base import Definition
from sscs_core.service.editor.cursor import named_at
from sscs_lsp.documents import Document
from sscs_lsp.names import Action
from sscs_lsp.session import Session


class Ticket(NamedTuple):
    """An action on one version of a document. It is void once the text changes."""

    action: Action
    uri: str
    revision: int
    offset: int  # of the definition's name

    @classmethod
    def issue(cls, action: Action, document: Document, definition: Definition | None) -> "Ticket":
        """Make a ticket for a definition, or for the whole file."""
        offset = definition.name_node.start_byte if definition else 0
        return cls(action, document.uri, document.revision, offset)

    @classmethod
    def read(cls, data: object) -> "Ticket":
        """Take back what `_asdict` gave the editor."""
        match data:
            case {
                "action": kind,
                "uri": str(uri),
                "revision": int(revision),
                "offset": int(offset),
            }:
                if kind in list(Action):
                    return cls(Action(kind), uri, revision, offset)
        raise JsonRpcInvalidParams("That is not one of this server's actions.")

    def document(self, session: Session) -> Document:
        """Return the document, if it is as it was."""
        document = session.documents.get(self.uri)
        if document is None or document.revision != self.revision:
            raise JsonRpcContentModified("The text has changed since the action was offered.")
        return document

    def definition(self, document: Document) -> Definition:
        """Return the definition."""
        is_inside = 0 <= self.offset < len(document.file.source.data)
        definition = named_at(document.file, self.offset) if is_inside else None
        if definition is None or definition.is_broken:
            raise JsonRpcInvalidParams("The action names no definition.")
        return definition
