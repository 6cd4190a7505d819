"""A verdict and its next card, with no decisions in the log and with many.

It needs `--workspace`, with CWN's sense vectors, and works on linked copies of it.
"""

import html
import json
import os
import random
import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any
from urllib.parse import urlencode

from process import RunError, ciyi, median_run
from report import Row, Side
from server import Server, running
from setting import Setting

Link = dict[str, Any]
VERDICTS = ["accept"] * 14 + ["reject"] * 4 + ["not-a-kind", "synonyms"]
REVIEWERS = ["甲", "乙", "丙"]
TIMED_CARDS = 200


def copy_of(setting: Setting, name: str, with_corpus: bool = False) -> Path:
    if not setting.workspace:
        raise RunError("name a workspace that has CWN's sense vectors with --workspace")
    corpora = [] if with_corpus else ["corpora"]
    skipped = shutil.ignore_patterns("lock", "review.sqlite", "backups", *corpora)
    return shutil.copytree(setting.workspace, setting.scratch / name, False, skipped, os.link)


def suggestions(workspace: Path) -> list[Link]:
    return ciyi(workspace, "relations", "suggest", "--json").json_lines()


def ends(link: Link) -> dict[str, str]:
    return {end: link[end] for end in ("hyponym", "hypernym")}


def fill(workspace: Path, links: list[Link], count: int) -> None:
    """Three reviewers, who mostly agree. One decision in twenty writes a sense."""
    chance = random.Random(0)
    logged: set[str] = set()
    with running(workspace, "serve") as server:
        for link in links:
            usual = chance.choice(VERDICTS)
            for reviewer in REVIEWERS:
                verdict = usual if chance.random() < 0.9 else chance.choice(VERDICTS)
                path, body = "/api/decisions", {"action": verdict, **ends(link)}
                if chance.random() < 0.05:
                    subject = chance.choice([{"word": link["word"]}, {"sense": link["hyponym"]}])
                    path, body = (
                        "/api/senses",
                        {"definition": f"第{len(logged)}個釋義。", **subject},
                    )
                # A verdict that would close a cycle is refused, and a repeat is not logged.
                status, answer = server.post(path, {"reviewer": reviewer, **body})
                if status == 200:
                    logged.update(decision["id"] for decision in json.loads(answer))
            if len(logged) >= count:
                return
    raise RunError("the wordnet has too few suggestions")


class Reviewer:
    """Sends each card's form as a browser does, and fetches the next card."""

    def __init__(self, server: Server, token: str = "") -> None:
        self.connection = server.connection
        self.headers = {"Cookie": f"ciyi-reviewer-{self.connection.port}=name=timed"}
        if token:
            self.headers["Authorization"] = f"Bearer {token}"
        self.page = self.fetch("/review")
        self.seconds: list[float] = []

    def fetch(self, url: str) -> str:
        self.connection.request("GET", url, headers=self.headers)
        return self.connection.getresponse().read().decode()

    def judge(self, verdict: str) -> None:
        form = re.search(r'<form[^>]* id="card"[^>]* action="([^"]*)"(.*?)</form>', self.page, re.S)
        if not form:
            raise RunError("the page has no card")
        hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', form[2])
        fields = {name: html.unescape(value) for name, value in hidden}
        body = urlencode({**fields, "action": verdict, "reviewer": "timed"})
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        start = perf_counter()
        self.connection.request("POST", html.unescape(form[1]), body, {**self.headers, **kind})
        answer = self.connection.getresponse()
        page = answer.read().decode()
        if verdict == "accept" and answer.status == 400 and "would make a cycle" in page:
            self.judge("reject")
            return
        if answer.status != 303:
            raise RunError(f"a verdict on {fields['hyponym']} gave {answer.status}")
        self.page = self.fetch(answer.headers["Location"])
        self.seconds.append(perf_counter() - start)


def side(reviewer: Reviewer, server: Server) -> Side:
    slowest = quantiles(reviewer.seconds, n=20)[-1]
    return Side(median(reviewer.seconds), server.resident_bytes(), f"{slowest * 1e3:.1f} ms")


def cards(full: Path, empty: Path, with_definitions: bool) -> list[Side]:
    """The two servers take turns, so that both meet the same disk and the same load."""
    with ExitStack() as stack:
        servers = [stack.enter_context(running(workspace, "serve")) for workspace in (full, empty)]
        reviewers = [Reviewer(server) for server in servers]
        for number in range(TIMED_CARDS):
            for reviewer, server in zip(reviewers, servers, strict=True):
                if with_definitions:
                    sense = {"word": "鋼琴", "definition": f"新的第{number}個釋義。"}
                    server.post("/api/senses", {"reviewer": "timed", **sense})
                reviewer.judge("reject" if number % 4 == 0 else "accept")
        return [side(*both) for both in zip(reviewers, servers, strict=True)]


def greatest_shift(workspace: Path, links: list[Link], verdict: str) -> float:
    """How far this verdict on each of the first 25 suggestions moves any other's confidence."""
    for link in links[:25]:
        ciyi(workspace, "relations", verdict, *ends(link).values())
    before = {tuple(ends(link).values()): link["confidence"] for link in links}
    after = {tuple(ends(link).values()): link["confidence"] for link in suggestions(workspace)}
    return float(max(abs(after[pair] - before[pair]) for pair in before.keys() & after.keys()))


def run(setting: Setting) -> list[Row]:
    full = copy_of(setting, "full")
    empty = copy_of(setting, "empty")
    links = suggestions(empty)
    # Every fourth stays open, so that both queues begin with confident cards.
    judged = [link for place, link in enumerate(links) if place % 4]
    fill(full, judged, 2000 if setting.quick else 20_000)
    count = len(ciyi(full, "relations", "log", "--json").json_lines())

    def command(workspace: Path) -> Side:
        ids = (ends(link).values() for link in links[::-4])
        return median_run(lambda: ciyi(workspace, "relations", "reject", *next(ids))).side()

    plain = cards(full, empty, with_definitions=False)
    commands = command(full), command(copy_of(setting, "cold"))
    defined = cards(full, copy_of(setting, "defined"), with_definitions=True)
    shifts = [greatest_shift(copy_of(setting, v), links, v) for v in ("accept", "reject")]
    shifted = " / ".join(f"{shift:.3f}" for shift in shifts)
    suggest = ciyi(full, "relations", "suggest", "--json", keep_output=False).side(shifted)
    after = f"after {count:,} decisions"
    measure = "most that 25 acceptances / rejections move a confidence"
    return [
        Row(f"a verdict and its next card, {after}", "none", "95th centile", *plain),
        Row("the same, each straight after a new sense", "none", "95th centile", *defined),
        Row(f"`relations reject`, {after}", "none", "", *commands),
        Row(f"`relations suggest`, {after}", "", measure, suggest, None),
    ]
