"""`sscs/status`: the model in use, and counters of the work done."""

import hashlib

from sscs_core.features.graph import featurized
from sscs_core.inference.bundle import SHIPPED
from sscs_lsp.documents import path_of
from sscs_lsp.session import Session


async def status(session: Session, params: object) -> dict[str, object]:
    """Describe the project of the document at `uri`, or the first project."""
    projects, uri = session.projects, params.get("uri") if isinstance(params, dict) else None
    document = session.documents.get(str(uri))
    assistant = projects.assistant(
        document.root if document else projects.root_of(path_of(str(uri)))
    )
    writer, bundle = await assistant.writer(), assistant.author.bundle
    is_indexing = any(each.indexer.is_busy for each in projects.by_root.values())
    return {
        "model": "shipped" if bundle == SHIPPED else bundle.name,
        "bundle": str(bundle),
        "backend": writer.backend,
        "busy": is_indexing or session.background.is_busy,
        "indexedFiles": assistant.indexer.files,
        "featurized": featurized(),
        "batches": projects.batcher.batches,
        "written": projects.batcher.written,
        # Tells whether the server's text is still the editor's.
        "sha1": document and hashlib.sha1(document.lines.data).hexdigest(),
    }
