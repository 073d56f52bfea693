"""The model's peer: the smallest chat model, writing a sentence's worth of tokens."""

import time
from collections.abc import Sequence
from statistics import median
from typing import Any

from benchmarks.quality.chat import Conversation
from benchmarks.speed.rows import Time

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_TOKENS = 14


def time_a_summary(prompts: Sequence[Conversation]) -> Time:
    """Return the median time for a function, in the precision that is faster on this machine."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer, logging

    logging.disable_progress_bar()
    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL)
    model: Any = AutoModelForCausalLM.from_pretrained(MODEL)

    def write(prompt: Conversation) -> float:
        start = time.perf_counter()
        inputs = tokenizer.apply_chat_template(
            prompt, add_generation_prompt=True, return_tensors="pt"
        )
        model.generate(**inputs, do_sample=False, min_new_tokens=_TOKENS, max_new_tokens=_TOKENS)
        return time.perf_counter() - start

    def trial(dtype: torch.dtype) -> float:
        model.to(dtype)
        return min(write(prompts[0]) for _ in range(min(len(prompts), 3)))

    dtype = min((torch.float32, torch.bfloat16), key=trial)
    model.to(dtype)
    name = str(dtype).removeprefix("torch.")
    return Time(median(map(write, prompts)), f" (SmolLM2, {name})")
