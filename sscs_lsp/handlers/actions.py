"""Code actions: offered from syntax alone, computed when one is chosen."""

from collections.abc import Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from sscs_core.languages.base import Definition
from sscs_core.records import Edit
from sscs_core.service.editor.cursor import definition_near
from sscs_lsp.background import diagnostic
from sscs_lsp.documents import Document
from sscs_lsp.handlers.tickets import Ticket
from sscs_lsp.names import APPLY_COMMAND, Action
from sscs_lsp.session import Session

_TITLES = {
    Action.GENERATE: "Generate docstring",
    Action.UPDATE: "Update docstring",
    Action.GENERATE_ALL: "Generate docstrings for this file",
}


async def code_actions(
    session: Session, params: lsp.CodeActionParams
) -> list[lsp.CodeAction | lsp.Command]:
    """List the actions at the cursor."""
    document = session.document(params.text_document.uri)
    if not document or not session.options.code_actions:
        return []
    context, offset = params.context, document.lines.span(params.range).start
    session.background.follow(document, offset)
    actions = []
    definition = definition_near(document.file, offset)
    if definition and (action := _for_definition(session, document, definition, context)):
        actions.append(action)
    # This one reads the whole file, and no editor shows it merely because the cursor moved.
    is_asked = context.trigger_kind != lsp.CodeActionTriggerKind.Automatic
    if (
        is_asked
        and _admits(context, Action.GENERATE_ALL)
        and await session.assistant(document).has_gaps(document.snapshot)
    ):
        actions.append(_action(Ticket.issue(Action.GENERATE_ALL, document, None)))
    return [await _usable(session, action) for action in actions]


async def resolve_action(session: Session, action: lsp.CodeAction) -> lsp.CodeAction:
    """Compute a chosen action's edit."""
    action.edit, action.command = await _compute(session, Ticket.read(action.data)), None
    return action


async def execute_command(session: Session, params: lsp.ExecuteCommandParams) -> None:
    """Compute an action's edit and send it, for an editor that cannot resolve."""
    if params.command != APPLY_COMMAND or len(params.arguments or ()) != 1:
        raise JsonRpcInvalidParams(f"The only command is {APPLY_COMMAND}, with one argument.")
    ticket = Ticket.read(*params.arguments or ())
    session.client.apply(await _compute(session, ticket), _TITLES[ticket.action])


def _for_definition(
    session: Session, document: Document, definition: Definition, context: lsp.CodeActionContext
) -> lsp.CodeAction | None:
    if definition.is_broken:
        return None
    findings = session.assistant(document).findings(document.snapshot, definition)
    if definition.doc and not (findings := [each for each in findings if each.mendable]):
        return None
    kind = Action.UPDATE if definition.doc else Action.GENERATE
    action = _action(Ticket.issue(kind, document, definition))
    if findings and _admits(context, lsp.CodeActionKind.QuickFix):
        action.kind, action.is_preferred = lsp.CodeActionKind.QuickFix, True
        action.diagnostics = [diagnostic(document, finding) for finding in findings]
        return action
    return action if _admits(context, kind) else None


def _action(ticket: Ticket) -> lsp.CodeAction:
    return lsp.CodeAction(_TITLES[ticket.action], ticket.action.value, data=ticket._asdict())


def _admits(context: lsp.CodeActionContext, kind: str) -> bool:
    parts = kind.split(".")
    wanted = [only.split(".") if only else [] for only in context.only or [""]]
    return any(parts[: len(only)] == only for only in wanted)


async def _usable(session: Session, action: lsp.CodeAction) -> lsp.CodeAction | lsp.Command:
    """Put an action in the laziest form that this editor can carry out."""
    client, ticket = session.client, Ticket.read(action.data)
    if client.resolves:
        return action
    if not client.applies_edits and ticket.action is not Action.GENERATE_ALL:
        return await resolve_action(session, action)
    action.command = lsp.Command(action.title, APPLY_COMMAND, arguments=[action.data])
    return action.command if client.applies_edits and not client.action_literals else action


async def _compute(session: Session, ticket: Ticket) -> lsp.WorkspaceEdit:
    document = ticket.document(session)
    assistant, snapshot = session.assistant(document), document.snapshot
    if ticket.action is Action.GENERATE_ALL:
        edits = await assistant.generate_all(snapshot)
    else:
        definition = ticket.definition(document)
        write = assistant.update if definition.doc else assistant.generate
        edits = await write(snapshot, definition)
    # Again, since the user may have typed while the model ran.
    return _workspace_edit(ticket.document(session), edits, session.client.versioned_edits)


def _workspace_edit(
    document: Document, edits: Sequence[Edit], versioned: bool
) -> lsp.WorkspaceEdit:
    changes = [document.text_edit(edit) for edit in edits]
    if not versioned:
        return lsp.WorkspaceEdit(changes={document.uri: changes})
    target = lsp.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(target, changes)])
