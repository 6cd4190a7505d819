"""Batch calls through the installed Python package, beside the same in Rust.

Python's time leaves out starting the interpreter; loading dictionaries and models counts for both.
"""

from functools import partial

import slices
from process import ciyi, example, median_run, peer
from report import Row, Side
from setting import ROOT, Setting


def run(setting: Setting) -> list[Row]:
    workspace, out = setting.scratch / "ws", setting.scratch / "out.npy"
    text = slices.news(setting.data, 4_000 if setting.quick else 58_000)
    sentences = slices.examples(setting.data, 400)
    ciyi(workspace, "wordnet", "import", ROOT / "crates/ciyi-wordnet/data/sample.tsv")
    ciyi(workspace, "senses", "build")
    rows = []
    for call, file, rust in [
        ("segment", text, partial(example, "segment", text)),
        ("embed", sentences, partial(ciyi, workspace, "embed", sentences, "--force", "--out", out)),
        ("tag", sentences, partial(ciyi, workspace, "senses", "tag", sentences, "--json")),
        ("train", text, partial(ciyi, workspace, "train", text, "--unit=word", "--epochs=1")),
    ]:
        python = median_run(partial(peer, "ciyi_batch", call, file, workspace), 3)
        ours = Side(python.json(), python.peak_bytes)
        rows.append(Row(f"{call}, from Python", "Rust", "", ours, median_run(rust, 3).side()))
    return rows
