"""Compute the chat model's summaries that are not stored yet. Stop it at any time.

    python -m benchmarks.quality.chat CORPUS --split test

Needs the `bench` extra, and downloads the model from Hugging Face on first use.
"""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from benchmarks.quality.nearest import neighbours
from benchmarks.quality.options import sample_options
from benchmarks.quality.projects import Function
from benchmarks.quality.sample import Target, draw
from sscs_core.cli.console import Command, Console
from sscs_core.docstrings import plain

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_REQUEST = "Write the one-sentence doc comment of this function:\n\n"
_CODE_CHARACTERS = 1500
_REPLY_TOKENS = 64
_COMMENT_MARKS = re.compile(r"""^\s*(?:```\w*|/\*+|\*+/?|//+|#+|"{3})|(?:\*/|"{3})\s*$""")

Conversation = list[dict[str, str]]


def conversation(target: Target, examples: Sequence[Function]) -> Conversation:
    """Put each example as an earlier turn, the nearest last."""
    turns = []
    for example in reversed(examples):
        turns += [_asking(example.code), {"role": "assistant", "content": example.summary}]
    return [*turns, _asking(target.code)]


def _asking(code: str) -> dict[str, str]:
    return {"role": "user", "content": _REQUEST + code[:_CODE_CHARACTERS]}


def first_sentence(reply: str) -> str:
    """Cut a reply as a reference is cut, so that the model loses nothing by saying more."""
    lines = [_COMMENT_MARKS.sub("", line).strip() for line in reply.splitlines()]
    return plain.first_sentence(lines, plain.from_html) or next(filter(None, lines), "")


class Store:
    """Summaries by function id, each valid only for the prompt that it answered."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self._rows = {row["id"]: row for row in map(json.loads, lines)}

    @classmethod
    def of(cls, split: str) -> "Store":
        """Open the repository's store for a split."""
        return cls(Path(__file__).with_name(f"chat_{split}.jsonl"))

    def get(self, function_id: str, turns: Conversation) -> str | None:
        """Return the stored answer to this very prompt."""
        row = self._rows.get(function_id)
        return row["summary"] if row and row["prompt"] == _digest(turns) else None

    def put(self, function_id: str, turns: Conversation, summary: str) -> None:
        """Store an answer on disk."""
        self._rows[function_id] = {"id": function_id, "prompt": _digest(turns), "summary": summary}
        unfinished = self._path.with_suffix(".part")
        lines = (json.dumps(self._rows[key]) + "\n" for key in sorted(self._rows))
        unfinished.write_text("".join(lines), encoding="utf-8")
        unfinished.replace(self._path)


def _digest(turns: Conversation) -> str:
    return hashlib.sha256(json.dumps([MODEL, turns]).encode()).hexdigest()[:12]


def _load_model() -> Callable[[list[Conversation]], list[str]]:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    model: Any = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.bfloat16)

    def reply(batch: list[Conversation]) -> list[str]:
        inputs = tokenizer.apply_chat_template(
            batch, add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        output = model.generate(**inputs, do_sample=False, max_new_tokens=_REPLY_TOKENS)
        replies = output[:, inputs["input_ids"].shape[1] :]
        return list(tokenizer.batch_decode(replies, skip_special_tokens=True))

    return reply


def _answer(prompts: Mapping[str, Conversation], store: Store, batch_size: int) -> None:
    reply = _load_model()
    by_length = sorted(prompts, key=lambda key: len(json.dumps(prompts[key])))
    for start in range(0, len(by_length), batch_size):
        batch = by_length[start : start + batch_size]
        for key, text in zip(batch, reply([prompts[key] for key in batch]), strict=True):
            store.put(key, prompts[key], first_sentence(text))
        Console().note(f"{start + len(batch)} of {len(by_length)}")


@click.command(cls=Command, help=__doc__)
@sample_options
@click.option("--batch", default=8, show_default=True, type=click.IntRange(min=1))
@click.option("--limit", type=click.IntRange(min=1), help="Stop after this many functions.")
def main(corpus: Path, split: str, per_column: int, batch: int, limit: int | None) -> None:
    store, missing = Store.of(split), []
    for project in draw(corpus, split, per_column):
        examples = neighbours(project)
        prompts = [(each.id, conversation(each, examples[each.id])) for each in project.targets]
        missing += [prompt for prompt in prompts if store.get(*prompt) is None]
    Console().note(f"{len(missing)} summaries are missing")
    if missing:
        _answer(dict(missing[:limit]), store, batch)


if __name__ == "__main__":
    main()
