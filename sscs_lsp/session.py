"""What the handlers share: the options, the open documents and their projects."""

import logging
from dataclasses import replace
from pathlib import Path

from lsprotocol import types as lsp

from sscs_core.languages.base import SourceFile
from sscs_core.records import SscsError
from sscs_core.service.editor.assistant import Assistant
from sscs_core.service.editor.idle import Idle
from sscs_core.service.editor.projects import Projects
from sscs_core.service.editor.snapshot import Snapshot
from sscs_lsp.background import Background
from sscs_lsp.client import Client
from sscs_lsp.documents import Document, path_of
from sscs_lsp.options import Options, read_options, section_of

log = logging.getLogger(__name__)


class Session:
    """The state of one editor's server. Only the event loop changes it."""

    def __init__(self, client: Client, idle: Idle, params: lsp.InitializeParams) -> None:
        self.client = client
        self.idle = idle
        self.documents: dict[str, Document] = {}
        self.background = Background(self)
        self.projects = Projects(idle, client.warn, client.begin_progress, self.background.refresh)
        self.folders = [folder.uri for folder in params.workspace_folders or ()]
        if not self.folders and (params.root_uri or params.root_path):
            self.folders = [params.root_uri or Path(params.root_path or "").absolute().as_uri()]
        self._initial = section_of(params.initialization_options) or {}
        self.options: Options = read_options(self._initial, client.warn)
        self.reload()

    def document(self, uri: str) -> Document | None:
        """Return an open document, parsed; None if there is none or it is past a limit."""
        document = self.documents.get(uri)
        try:
            return document if document and document.file.source.root else None
        except SscsError as error:
            log.warning("%s: %s", uri, error)
            return None

    def opened_file(self, path: Path) -> SourceFile | None:
        """Find the open text of a saved file. Any thread may call this."""
        files = (each.file for each in list(self.documents.values()))
        return next((file for file in files if file.path == path), None)

    def assistant(self, document: Document) -> Assistant:
        """Return the assistant of a document's project."""
        return self.projects.assistant(document.root)

    def put(self, document: Document) -> None:
        """Record a document's newest version."""
        self.documents[document.uri] = document
        self.background.review(document.uri)

    def forget_unused_projects(self) -> None:
        """Free the projects that only closed files needed."""
        self.projects.keep_only(document.root for document in self.documents.values())

    def configure(self, section: dict[str, object]) -> None:
        """Apply the editor's settings over those that it started us with."""
        options = read_options(self._initial | section, self.client.warn)
        if options != self.options:
            self.options = options
            self.reload()
            self.client.refresh_lenses()

    def reload(self) -> None:
        """Start afresh from the options, the folders and the settings files; keep the trees."""
        folders = [path.resolve() for uri in self.folders if (path := path_of(uri))]
        self.projects.configure(folders, self.options.overrides, self.options.trusted)
        for before in list(self.documents.values()):
            root = self.projects.root_of(path_of(before.uri))
            if root != before.root:
                self.assistant(before).indexer.closed(before.path)
                self.projects.assistant(root).indexer.opened(before.path)
            self.put(replace(before, root=root, snapshot=Snapshot(before.file)))
            if not self.options.diagnostics:
                self.client.publish(before.uri, [], before.version)
        self.forget_unused_projects()
        self.background.warm(self.projects.assistant(self.projects.root_of(None)))
