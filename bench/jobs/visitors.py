"""The owner's verdicts, alone and among visitors who send the dearest requests there are.

It needs `--workspace`, with a corpus, its model `word` and CWN's sense vectors. It works on a
linked copy, to which it adds the model `blend` if that is missing.
"""

import random
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median, quantiles
from time import perf_counter, sleep

import psutil

from jobs.review import Reviewer, copy_of
from process import RunError, ciyi
from report import Row, Side
from server import Client, Server, running
from setting import Setting

VISITORS = 20
UNREAD_DOWNLOADS = 4
TOKEN = "a-token-for-the-bench"
# A reviewer who types ahead. Without a pause, the visitors would never get a core.
PAUSE_SECONDS = 0.1
# Each is a word of any corpus, and of the wordnet.
COMMON = "的一是在不了有和人中大为上个我以要他时来用到于出就对会可年也能下"
Request = tuple[str, dict[str, object]]


def unknown_words(chance: random.Random, count: int) -> list[str]:
    return ["".join(chance.choices(COMMON, k=8)) for _ in range(count)]


def longest_sum(chance: random.Random) -> str:
    return "+".join(unknown_words(chance, 4) + chance.choices(COMMON, k=230))


DEAREST: dict[str, Callable[[random.Random], Request]] = {
    "two 4D maps of the longest sum, with four unknown words": lambda chance: (
        "/",
        {"q": longest_sum(chance), "model": "blend", "versus": "blend", "n": 300, "dimensions": 4},
    ),
    "the longest text to tag": lambda chance: (
        "/tag",
        {"q": "".join(chance.choices(COMMON, k=1000))},
    ),
    "sentences by sense": lambda chance: ("/", {"q": chance.choice(COMMON), "by_sense": "true"}),
    "a word's new senses": lambda chance: ("/discover", {"word": chance.choice(COMMON)}),
    "the last page of sentences": lambda _: ("/api/concordance", {"q": "的", "n": 1000}),
    "the card with most pairs": lambda _: ("/review", {"word": "打", "head": "打"}),
    "a queue's sheet": lambda _: ("/review.csv", {}),
    "the report": lambda _: ("/report", {}),
}


def visit(url: str, seed: int, stop: threading.Event) -> Counter[int]:
    """Asks again as soon as it is answered, and counts the statuses."""
    chance = random.Random(seed)
    statuses: Counter[int] = Counter()
    with closing(Client(url)) as client:
        while not stop.is_set():
            path, params = chance.choice(list(DEAREST.values()))(chance)
            statuses[client.get(path, **params)[0]] += 1
    return statuses


def verdicts(server: Server, count: int) -> Side:
    reviewer = Reviewer(server, TOKEN)
    for number in range(count):
        reviewer.judge("reject" if number % 4 == 0 else "accept")
        sleep(PAUSE_SECONDS)
    seconds = reviewer.seconds
    slowest = quantiles(seconds, n=100, method="inclusive")[-1]
    tail = f"{slowest * 1e3:.0f} / {max(seconds) * 1e3:.0f} ms"
    return Side(median(seconds), server.resident_bytes(), tail)


def among_visitors(server: Server, count: int) -> tuple[Side, Counter[int]]:
    """The visitors are the server's first, so the time includes all that is opened for them."""
    stop = threading.Event()
    downloads = [Client(server.url) for _ in range(UNREAD_DOWNLOADS)]
    for download in downloads:
        download.send("/api/models/blend/vectors.txt")
    with ThreadPoolExecutor(VISITORS) as pool:
        visits = [pool.submit(visit, server.url, seed, stop) for seed in range(VISITORS)]
        try:
            side = verdicts(server, count)
        finally:
            stop.set()
    for download in downloads:
        download.close()
    return side, sum((one.result() for one in visits), Counter())


def cpu_seconds(server: Server) -> float:
    times = psutil.Process(server.pid).cpu_times()
    return float(times.user + times.system)


def cost(server: Server, name: str) -> Row:
    """One request, once all that it needs is open."""
    path, params = DEAREST[name](random.Random(0))
    with closing(Client(server.url)) as client:
        client.get(path, **params)
        start = perf_counter()
        status, page = client.get(path, **params)
    if status != 200 or b'class="failure"' in page:
        raise RunError(f"{name} failed with {status}")
    side = Side(perf_counter() - start, server.resident_bytes())
    return Row(f"a visitor alone: {name}", "", "", side, None)


def abandoned(server: Server) -> Side:
    """The CPU time that is spent after all the visitors have hung up."""
    clients = [Client(server.url) for _ in range(VISITORS)]
    for seed, client in enumerate(clients):
        path, params = DEAREST["the longest text to tag"](random.Random(seed))
        client.send(path, **params)
    sleep(0.2)
    for client in clients:
        client.close()
    start = cpu_seconds(server)
    sleep(5)
    return Side(cpu_seconds(server) - start, server.resident_bytes())


def run(setting: Setting) -> list[Row]:
    workspace = copy_of(setting, "public", with_corpus=True)
    if not (workspace / "models" / "blend").exists():
        ciyi(workspace, "vectors", "blend")
    count = 100 if setting.quick else 600
    options = [f"--token={TOKEN}", "--public=wordnet,corpus,downloads"]
    with running(workspace, "serve", *options, "--threads", setting.threads) as server:
        alone = verdicts(server, count)
        crowded, statuses = among_visitors(server, count)
        costs = [cost(server, name) for name in DEAREST]
        left = abandoned(server)
    answers = ", ".join(f"{n} × {status}" for status, n in sorted(statuses.items()))
    tail = "99th centile / worst"
    return [
        Row("the owner's verdict and its next card, alone", "", tail, alone, None),
        Row(f"the same with {VISITORS} visitors, who got {answers}", "", tail, crowded, None),
        Row(f"CPU time after {VISITORS} visitors hang up", "", "", left, None),
        *costs,
    ]
