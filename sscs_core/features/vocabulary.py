"""Numbers for subwords, node types and roles."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sentencepiece

from sscs_core.features.words import SHAPES, Word, join, split

PAD, UNKNOWN, END, FORWARD, BACKWARD = range(5)
CONTINUED = SHAPES  # the shape of every piece of a word but its first


class Pieces:
    """A sentencepiece model over lower-cased subtokens."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.of_word = lru_cache(maxsize=32768)(self._processor.encode)

    @classmethod
    def learn(cls, counts: Mapping[str, int], size: int, subwords: bool) -> "Pieces":
        """Learn at most `size` subwords, or whole words, from counts of subtokens."""
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            # Long runs of one sentence stand in for weights, which an iterator cannot give.
            sentence_iterator=(
                " ".join([word] * min(count - done, 50))
                for word, count in sorted(counts.items())
                for done in range(0, count, 50)
            ),
            model_writer=model,
            model_type="bpe" if subwords else "word",
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.9995 if subwords else 1.0,
            byte_fallback=subwords,
            normalization_rule_name="identity",
            pad_id=PAD,
            unk_id=UNKNOWN,
            eos_id=END,
            bos_id=FORWARD,
            control_symbols=["<backward>"],
            minloglevel=2,
        )
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._processor)

    @cached_property
    def texts(self) -> list[str]:
        """Every piece; one that starts a word starts with "▁"."""
        return list(self._processor.id_to_piece(list(range(len(self)))))

    def encode(self, text: str) -> list[tuple[int, int, str]]:
        """Return the number, shape and whole subtoken of each piece of a text."""
        return [
            (piece, CONTINUED if i else shape, word)
            for word, shape in split(text)
            for i, piece in enumerate(self.of_word(word))
        ]

    def words(self, pieces: Sequence[int]) -> list[tuple[int, str]]:
        """Group pieces into subtokens, each with the place of its first piece."""
        texts = self.texts
        starts = [i for i, piece in enumerate(pieces) if not i or texts[piece].startswith("▁")]
        return [
            (start, self._word(pieces[start:end]))
            for start, end in zip(starts, [*starts[1:], len(pieces)], strict=False)
        ]

    def _word(self, pieces: Sequence[int]) -> str:
        if len(pieces) == 1 and self.texts[pieces[0]].startswith("▁"):
            return self.texts[pieces[0]][1:]
        return str(self._processor.decode(list(pieces))).strip()

    def decode(self, pieces: Sequence[int], shapes: Sequence[int]) -> str:
        """Undo `encode`."""
        return join(Word(word, shapes[start]) for start, word in self.words(pieces))


@dataclass(frozen=True)
class Vocabulary:
    """With subwords, `code` and `prose` are one object."""

    code: Pieces
    prose: Pieces
    symbols: tuple[str, ...]  # node types and roles; the first, "", stands for any other

    @cached_property
    def symbol_ids(self) -> dict[str, int]:
        """The number of each node type and role."""
        return {symbol: i for i, symbol in enumerate(self.symbols)}
