"""Writes bundles and checkpoints so that a kill or a full disk spoils nothing."""

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from sscs_core.features.vocabulary import Vocabulary
from sscs_core.inference.bundle import CODE_PIECES, FORMAT, MANIFEST, PROSE_PIECES, Bundle
from sscs_core.records import SscsError


def replace_file(path: Path, data: bytes) -> None:
    """Replace one file atomically."""
    _replace_files(path.parent, {path.name: data})


def save_bundle(bundle: Bundle, vocabulary: Vocabulary, files: Mapping[str, bytes]) -> Bundle:
    """Write a bundle of some files and a vocabulary to its folder."""
    files = {**files, PROSE_PIECES: vocabulary.prose.model}
    if not bundle.config.subwords:
        files[CODE_PIECES] = vocabulary.code.model
    checksums = {name: zlib.crc32(data) for name, data in files.items()}
    bundle = replace(bundle, checksums=checksums, symbols=vocabulary.symbols)
    fields = {"format": FORMAT, **asdict(bundle)}
    del fields["folder"]
    _replace_files(bundle.folder, files | {MANIFEST: json.dumps(fields, indent=1).encode() + b"\n"})
    return bundle


def _replace_files(folder: Path, files: Mapping[str, bytes]) -> None:
    drafts = {name: folder / f".{name}.draft" for name in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            with draft.open("wb") as file:
                file.write(files[name])
                file.flush()
                os.fsync(file.fileno())
        for name, draft in drafts.items():
            draft.replace(folder / name)
    except OSError as error:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
        raise SscsError(f"cannot write to {folder}: {error.strerror}") from error
