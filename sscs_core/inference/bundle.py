"""A trained model on disk: one folder, with no pickle in it."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sscs_core.features.config import Config, with_tuples
from sscs_core.records import SscsError

if TYPE_CHECKING:
    from sscs_core.features.vocabulary import Vocabulary

FORMAT = 3
SHIPPED = Path(__file__).parents[1] / "weights"
MANIFEST = "bundle.json"
WEIGHTS = "weights.safetensors"
CODE_PIECES, PROSE_PIECES = "code.model", "prose.model"
ENCODER, DECODER = "encoder.onnx", "decoder.onnx"


@dataclass(frozen=True)
class Bundle:
    """What `bundle.json` says. The other files are read, and checked, when they are needed."""

    folder: Path
    config: Config
    symbols: tuple[str, ...]
    checksums: dict[str, int]  # CRC-32 by file name
    steps: int  # of all training so far, with the bundles it started from
    minutes: float
    corpus: str

    @classmethod
    def open(cls, folder: Path) -> Bundle:
        """Read a bundle's manifest."""
        try:
            fields: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
            if (version := fields.pop("format")) > FORMAT:
                raise SscsError(
                    f"{folder}: the model has format {version}, and this release reads up to"
                    f" {FORMAT}; upgrade sscs"
                )
            if version == 1:  # it held a curve for confidence, which now comes from the guard
                del fields["calibration"]
            config = Config(**with_tuples(fields.pop("config")))
            return cls(folder=folder, config=config, **with_tuples(fields))
        except (FileNotFoundError, NotADirectoryError):
            raise SscsError(f"{folder}: not a model bundle (no {MANIFEST})") from None
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise SscsError(f"{folder}: damaged model bundle ({MANIFEST}: {error})") from None

    @property
    def identity(self) -> str:
        """Differs between any two bundles that could answer differently."""
        return f"{zlib.crc32(repr((self.config, self.checksums)).encode()):08x}"

    def read(self, name: str) -> bytes:
        """Return a file's bytes once they match their checksum."""
        path = self.folder / name
        if name not in self.checksums or not path.is_file():
            raise SscsError(f"{self.folder}: damaged model bundle ({name} is missing)")
        data = path.read_bytes()
        if zlib.crc32(data) != self.checksums[name]:
            raise SscsError(f"{self.folder}: damaged model bundle ({name} fails its checksum)")
        return data

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The pieces and symbols."""
        from sscs_core.features.vocabulary import Pieces, Vocabulary

        prose = Pieces(self.read(PROSE_PIECES))
        code = prose if self.config.subwords else Pieces(self.read(CODE_PIECES))
        return Vocabulary(code, prose, self.symbols)
