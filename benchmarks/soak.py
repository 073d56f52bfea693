"""Soak the language server: 50,000 edits, each with a hover, across 500 open files.

Run `python -m benchmarks.soak` from the repository's root, on Linux. It fails unless every
request has had exactly one answer and the server's memory has stopped growing.
"""

import argparse
import asyncio
import hashlib
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from tests.lsp_client import Editor, Refused, started

ROUNDS = 20
IN_FLIGHT = 25
MOST_GROWTH = 0.005  # from the third quarter of the run to the last

# A documented function, a bare one, and a constant. The numbers after "0x" get edited.
FILES = {
    ".py": 'def load_N(key):\n    """Load entry N."""\n    return CACHE[key]\n\n\n'
    "def scale_N(value):\n    return value * 0x1  # 🙂\n\n\nLIMIT = 0x1\n",
    ".java": "class C {\r\n  /** Loads entry N. */\r\n"
    "  int load_N(int key) { return cache[key]; }\r\n"
    "  int scale_N(int value) { return value * 0x1; }\r\n  int limit = 0x1;\r\n}\r\n",
    ".js": "/** Loads entry N. */\nfunction load_N(key) { return cache[key]; }\n"
    "function scale_N(value) { return value * 0x1; }\nconst limit = 0x1;\n",
    ".ts": "/** Loads entry N. */\nconst load_N = (key: string) => cache[key];\n"
    "const scale_N = (value: number) => value * 0x1;\nconst limit = 0x1;\n",
    ".go": "package p\n\n// load_N loads entry N.\n"
    "func load_N(key int) int { return cache[key] }\n\n"
    "func scale_N(value int) int { return value * 0x1 }\n\nconst limit = 0x1\n",
}


def step(editor: Editor, uri: str, rng: random.Random) -> asyncio.Future[Any]:
    """Edit and hover. Every text is new, but few reach the model, which costs the most."""
    inside, outside = (found.span() for found in re.finditer(r"0x[\w+]+", editor.texts[uri]))
    # New code from a small stock of words, so that the bounded caches fill early in the run.
    number = "+".join(hex(rng.randrange(64)) for _ in range(5))
    before, chance = editor.texts[uri], rng.random()
    editor.change(uri, (*(inside if chance < 0.42 else outside), number))
    reply: asyncio.Future[Any] = editor.hover(uri, "scale_")
    if 0.02 < chance < 0.42:  # the user thinks better of it
        editor.notify("$/cancelRequest", id=editor.last_id)
        editor.change(uri, (inside[0], inside[0] + len(number), before[slice(*inside)]))
    elif chance > 0.99:
        text = editor.texts[uri]
        editor.close(uri)
        editor.open(uri, text)
    return reply


def outcome(reply: object) -> str:
    """Name a kind of answer."""
    if isinstance(reply, Refused):
        return "cancelled" if reply.code == -32800 else f"error: {reply}"
    return "summary" if isinstance(reply, dict) else f"wrong: {reply!r}"


def megabytes(process: int) -> float:
    """Read a process's resident memory."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


async def soak(root: Path, edits: int, files: int) -> list[str]:
    """Run the soak, and return what went wrong."""
    rng, outcomes, memory = random.Random(0), Counter[str](), []
    paths = [root / f"file{n}{list(FILES)[n % len(FILES)]}" for n in range(files)]
    texts = [re.sub(r"N\b", str(n), FILES[path.suffix]) for n, path in enumerate(paths)]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    async with started(root) as editor:
        uris = [editor.open(path, text) for path, text in zip(paths, texts, strict=True)]
        await editor.settle()
        for _ in range(ROUNDS):
            for _ in range(edits // ROUNDS // IN_FLIGHT):
                replies = [step(editor, rng.choice(uris), rng) for _ in range(IN_FLIGHT)]
                outcomes.update(
                    map(outcome, await asyncio.gather(*replies, return_exceptions=True))
                )
            status = await editor.settle()
            editor.heard.clear()
            memory.append(megabytes(editor.process.pid))
            counts = f"{status['featurized']} featurized, {status['written']} written"
            print(f"{outcomes.total():6} edits: {memory[-1]:.1f} MB, {counts}", flush=True)
        faults = [
            f"{uri}: the server's text differs"
            for uri, text in editor.texts.items()
            if (await editor.status(uri))["sha1"] != hashlib.sha1(text.encode()).hexdigest()
        ]
    quarter = ROUNDS // 4
    growth = mean(memory[-quarter:]) / mean(memory[-2 * quarter : -quarter]) - 1
    print(f"hovers: {dict(outcomes)}")
    print(f"{editor.last_id} requests, {editor.answers.total()} answers, growth {growth:+.2%}")
    if editor.answers != Counter(range(1, editor.last_id + 1)):
        faults.append("some request did not have exactly one answer")
    if growth > MOST_GROWTH:
        faults.append("memory is still growing")
    return faults + [kind for kind in outcomes if kind not in ("summary", "cancelled")]


def main() -> None:
    """Exit with status 1 on any fault."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=50_000)
    parser.add_argument("--files", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        faults = asyncio.run(soak(Path(root), arguments.edits, arguments.files))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
