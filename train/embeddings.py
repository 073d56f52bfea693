"""Write starting word vectors, reduced from SmolLM2-135M's embedding table (Apache-2.0).

Usage: python train/embeddings.py OUT.npz   (needs the bench extra, and downloads the model)
"""

import json
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WIDTH = 512  # by falling variance, so that a narrower network takes the first columns


def main():
    tokens = json.loads(Path(hf_hub_download(MODEL, "vocab.json")).read_text(encoding="utf-8"))
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "pt") as file:
        table = file.get_tensor("model.embed_tokens.weight").float().numpy()
    # Our pieces have no case, so a word takes the mean of its spellings: " file", "File", "file".
    rows = {}
    for token, row in tokens.items():
        word = token.removeprefix("Ġ").lower()
        if word and word.isascii():
            rows.setdefault(f"▁{word}", []).extend([row] * (2 if token == f"Ġ{word}" else 1))
            if token == word:
                rows[word] = [row]
    vectors = np.array([table[own].mean(0) for own in rows.values()])
    vectors -= vectors.mean(0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    reduced = (vectors @ axes / variances**0.5)[:, ::-1][:, :WIDTH]
    reduced /= reduced.std(1, keepdims=True)
    np.savez(sys.argv[1], pieces=list(rows), vectors=reduced.astype(np.float16))


if __name__ == "__main__":
    main()
