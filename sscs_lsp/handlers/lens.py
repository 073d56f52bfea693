"""A summary above each undocumented function. Clicking it inserts the docstring."""

from lsprotocol import types as lsp

from sscs_core.records import Kind
from sscs_core.service.batcher import Priority
from sscs_core.service.editor.assistant import is_bare
from sscs_core.service.editor.snapshot import sweep
from sscs_lsp import markup
from sscs_lsp.handlers.tickets import Ticket
from sscs_lsp.names import APPLY_COMMAND, Action
from sscs_lsp.session import Session


async def code_lenses(session: Session, params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
    """List the lenses without their text, which the editor asks for as they come into view."""
    if not session.options.code_lens or not (
        document := session.document(params.text_document.uri)
    ):
        return []
    return [
        lsp.CodeLens(
            document.lines.range(*definition.name_node.byte_range),
            data=Ticket.issue(Action.GENERATE, document, definition)._asdict(),
        )
        async for definition in sweep(document.file)
        if definition.kind is not Kind.CLASS and is_bare(definition)
    ]


async def resolve_lens(session: Session, lens: lsp.CodeLens) -> lsp.CodeLens:
    """Give a lens its summary."""
    ticket = Ticket.read(lens.data)
    document = ticket.document(session)
    definition, assistant = ticket.definition(document), session.assistant(document)
    sentence = await assistant.summary(document.snapshot, definition, Priority.FILE)
    credit = "SSCS, from the name" if sentence.source == "name" else "SSCS"
    title = markup.label(f"{credit}: {sentence.text}")
    lens.command = lsp.Command(title, APPLY_COMMAND, arguments=[lens.data])
    return lens
