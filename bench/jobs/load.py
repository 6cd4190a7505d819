"""Many clients at once, each asking again as soon as it is answered. There is no peer."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from statistics import median
from time import perf_counter, sleep

import served
from report import Row, Side
from server import Client, running
from setting import Setting

CLIENTS = 50
PATHS = ["/", "/map.svg", "/table.csv", "/api/near", "/api/map", "/api/complete", "/api/models"]
SAMPLES = 30


def visit(url: str, words: list[str], seed: int, until: float) -> list[tuple[float, bool]]:
    """The seconds that each request took, and whether it failed."""
    choose = random.Random(seed).choice
    requests = []
    with closing(Client(url)) as client:
        while (start := perf_counter()) < until:
            try:
                status, _ = client.get(choose(PATHS), q=choose(words), dimensions=choose([2, 3, 4]))
            except (OSError, HTTPException):
                status = 0
                client.close()
            requests.append((perf_counter() - start, status != 200))
    return requests


def run(setting: Setting) -> list[Row]:
    workspace = served.workspace(setting)
    words = served.queries(served.export(workspace, setting.scratch)[1], 1000)
    duration = 3 if setting.quick else 30
    with (
        running(workspace, "serve", "--threads", setting.threads) as server,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        # A first page waits for the dictionaries to load.
        server.get("/", q=words[0])
        until = perf_counter() + duration
        visits = [pool.submit(visit, server.url, words, seed, until) for seed in range(CLIENTS)]
        memory = []
        for _ in range(SAMPLES):
            sleep(duration / SAMPLES)
            memory.append(server.resident_bytes())
        seconds, failures = zip(*(row for one in visits for row in one.result()), strict=True)
    course = " → ".join(f"{size / 1e6:.0f}" for size in memory[4::5])
    return [
        Row(
            job=f"load, {CLIENTS} clients for {duration} s, median of {len(seconds):,}",
            peer_name="",
            measure=f"errors / resident MB every {5 * duration / SAMPLES:g} s",
            ciyi=Side(median(seconds), max(memory), f"{sum(failures)} / {course}"),
            peer=None,
        )
    ]
