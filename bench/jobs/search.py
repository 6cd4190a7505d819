"""Exact search beside gensim, both warm. ciyi's time includes HTTP and JSON; gensim's has none."""

from importlib.metadata import version

import served
from clock import timed
from process import peer
from report import Row, Side
from server import running
from setting import Setting

COUNT = 10


def run(setting: Setting) -> list[Row]:
    workspace = served.workspace(setting)
    path, vectors = served.export(workspace, setting.scratch)
    words = served.queries(vectors, 50 if setting.quick else 500)
    with running(workspace, "serve", "--threads", setting.threads) as server:
        # ciyi lists the query itself first, and gensim leaves it out.
        seconds, ours = timed(
            lambda word: server.json("/api/near", q=word, n=COUNT + 1, model="word"), words
        )
        memory = server.resident_bytes()
    their_run = peer("gensim_search", path, setting.threads, COUNT, *words)
    their_seconds, theirs = their_run.json()
    pairs = [
        pair
        for answer, reference in zip(ours, theirs, strict=True)
        for pair in zip(answer["neighbours"][1:], reference, strict=True)
    ]
    same = sum(row["word"] == word for row, (word, _) in pairs) / len(pairs)
    error = max(abs(row["cosine"] - cosine) for row, (_, cosine) in pairs)
    return [
        Row(
            job=f"search, {len(vectors):,} words, median of {len(words)}",
            peer_name=f"gensim {version('gensim')}",
            measure="same word at each rank / largest cosine error",
            ciyi=Side(seconds, memory, f"{same:.2%} / {error:.0e}"),
            peer=Side(their_seconds, their_run.peak_bytes, "is the reference"),
        )
    ]
