"""Skip-gram beside gensim: both as whole processes, on the same file, at the same settings."""

from importlib.metadata import version
from pathlib import Path

import slices
from process import Run, ciyi, peer
from report import Row, Side
from setting import Setting

OPTIONS = {"dim": 200, "window": 7, "negative": 5, "sample": 1e-3, "epochs": 5, "min-count": 5}
SETS = ["wordsim-240", "wordsim-297", "cwe-analogy", "ca8-semantic", "ca8-morphological"]


def run(setting: Setting) -> list[Row]:
    corpus = slices.segmented_news(setting.data, 4_000 if setting.quick else 58_000)
    tokens = len(corpus.read_bytes().split())
    options = [f"--{key}={value}" for key, value in {**OPTIONS, "threads": setting.threads}.items()]
    workspace, ours, theirs = (setting.scratch / name for name in ("ws", "ciyi.bin", "gensim.bin"))

    def scored(training: Run, vectors: Path) -> Side:
        files = (setting.data / "benchmarks" / f"{name}.txt" for name in SETS)
        scores = peer("gensim_score", vectors, *files).json()
        return Side(training.seconds, training.peak_bytes, " / ".join(f"{x:.3f}" for x in scores))

    our_run = ciyi(workspace, "train", corpus, "--pretokenized", "--unit", "word", *options)
    ciyi(workspace, "vectors", "export", "word", ours, "--binary")
    their_run = peer("gensim_train", corpus, theirs, *options)
    return [
        Row(
            job=f"train, {tokens / 1e6:.1f}M tokens",
            peer_name=f"gensim {version('gensim')}",
            measure=" / ".join(SETS),
            ciyi=scored(our_run, ours),
            peer=scored(their_run, theirs),
        )
    ]
