"""A map beside scikit-learn's Isomap. ciyi also finds the points, clusters them and sends them."""

from importlib.metadata import version

import numpy as np

import isomap
import served
from clock import timed
from process import peer
from report import Row, Side
from server import running
from setting import Setting

POINTS = 100


def run(setting: Setting) -> list[Row]:
    workspace = served.workspace(setting)
    _, vectors = served.export(workspace, setting.scratch)
    words = served.queries(vectors, 20 if setting.quick else 200)
    with running(workspace, "serve", "--threads", setting.threads) as server:
        search, _ = timed(lambda q: server.json("/api/near", q=q, n=POINTS, model="word"), words)
        whole, ours = timed(lambda q: server.json("/api/map", q=q, n=POINTS, model="word"), words)
        memory = server.resident_bytes()
    points = setting.scratch / "points.npy"
    np.save(points, [isomap.unit_vectors(answer, vectors) for answer in ours])
    their_run = peer("sklearn_isomap", points, setting.threads, ours[0]["graph_neighbours"])
    their_seconds, theirs = their_run.json()
    error = max(isomap.error(a, np.array(b)) for a, b in zip(ours, theirs, strict=True))
    return [
        Row(
            job=f"map, {POINTS} points, {scope}, median of {len(words)}",
            peer_name=f"scikit-learn {version('scikit-learn')}",
            measure="largest coordinate error",
            ciyi=Side(seconds, memory, f"{error:.0e}"),
            peer=Side(their_seconds, their_run.peak_bytes, "is the reference"),
        )
        for scope, seconds in [("with the search", whole), ("less the search", whole - search)]
    ]
