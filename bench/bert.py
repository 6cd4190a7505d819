"""Context vectors as ciyi defines them, for any runtime that can run BERT."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
BATCH = 16
STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")

Vectors = NDArray[np.float32]
Forward = Callable[[NDArray[np.int64], NDArray[np.int64]], Vectors]
"""From token ids and their attention mask to each token's last four layers, joined."""


def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
    assert isinstance(loaded, Tokenizer)
    return loaded


def embed(file: Path, tokenizer: Tokenizer, forward: Forward) -> Vectors:
    """A row for each line: the mean over its `<marked>` span. Batches are sorted by length."""
    text = file.read_text(encoding="utf-8").lower().translate(STRAIGHT_QUOTES)
    lines = [re.split("[<>]", line) for line in text.rstrip("\n").split("\n")]
    encodings = tokenizer.encode_batch(["".join(parts) for parts in lines])
    order = sorted(range(len(lines)), key=lambda line: len(encodings[line]))
    rows = {}
    for first in range(0, len(order), BATCH):
        batch = order[first : first + BATCH]
        ids = np.zeros((len(batch), len(encodings[batch[-1]])), np.int64)
        for row, line in enumerate(batch):
            ids[row, : len(encodings[line])] = encodings[line].ids
        states = forward(ids, (ids != 0).astype(np.int64))
        for row, line in enumerate(batch):
            before, target, _ = lines[line]
            start, end = len(before), len(before) + len(target)
            span = [i for i, (a, b) in enumerate(encodings[line].offsets) if a < end and b > start]
            rows[line] = states[row, span].mean(axis=0)
    return np.stack([rows[line] for line in range(len(lines))])


def cosines(file: Path, reference: Path) -> NDArray[np.float64]:
    """The cosine of each row of one .npy file with the same row of another."""
    a, b = (np.load(path).astype(np.float64) for path in (file, reference))
    assert a.shape == b.shape, f"{file} is {a.shape}, but {reference} is {b.shape}"
    return np.asarray((a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1))
