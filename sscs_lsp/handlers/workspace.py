"""Changes of settings, saved files and workspace folders."""

from lsprotocol import types as lsp

from sscs_core.languages.registry import LANGUAGES
from sscs_core.project.settings import OWN_FILE, SHARED_FILE
from sscs_lsp.documents import path_of
from sscs_lsp.names import SECTION
from sscs_lsp.options import section_of
from sscs_lsp.session import Session

_SETTINGS_FILES = (OWN_FILE, SHARED_FILE)
_IGNORE_FILES = (".gitignore", ".ignore")


def initialized(session: Session, _: object) -> None:
    """Subscribe to changes, and fetch the editor's settings."""
    sources = [f"*{suffix}" for language in LANGUAGES.values() for suffix in language.suffixes]
    names = ",".join([*sources, *_SETTINGS_FILES, *_IGNORE_FILES])
    # A folder that moves or goes is reported by its own name alone.
    folders = lsp.FileSystemWatcher("**/*", lsp.WatchKind.Create | lsp.WatchKind.Delete)
    session.client.subscribe([lsp.FileSystemWatcher(f"**/{{{names}}}"), folders])
    _pull_configuration(session)


def did_change_configuration(session: Session, params: lsp.DidChangeConfigurationParams) -> None:
    """Apply the settings sent, or fetch them if the editor only says that they changed."""
    if (section := section_of(params.settings)) is not None:
        session.background.cancel("configuration")
        session.configure(section)
    else:
        _pull_configuration(session)


def did_change_watched_files(session: Session, params: lsp.DidChangeWatchedFilesParams) -> None:
    """Bring the settings and the index up to date."""
    paths = [path for change in params.changes if (path := path_of(change.uri))]
    if any(path.name in _SETTINGS_FILES for path in paths):
        session.reload()
    for assistant in session.projects.by_root.values():
        for path in paths:
            if path.name in _IGNORE_FILES:
                assistant.indexer.list_again()
            else:
                assistant.indexer.changed(path)


def did_change_folders(session: Session, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    """Index the folders added, and forget those removed."""
    removed = [path_of(folder.uri) for folder in params.event.removed]
    session.folders = [uri for uri in session.folders if path_of(uri) not in removed]
    session.folders += [folder.uri for folder in params.event.added]
    session.reload()


def _pull_configuration(session: Session) -> None:
    async def pull() -> None:
        if (section := section_of({SECTION: await session.client.configuration()})) is not None:
            session.configure(section)

    session.background.start("configuration", pull)
