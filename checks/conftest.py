"""Checks of the release build against real data, the real model, Python peers and Chromium.

They fail when any of those is missing: a skipped check would pass for a good one.
"""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from browsing import watched_page
from playwright.sync_api import Browser, Page, expect, sync_playwright

from process import ciyi
from server import Server, running
from setting import ROOT, data_folder
from slices import write_lines

DRINKS = ["啤酒", "咖啡", "牛奶", "果汁", "红茶", "绿茶", "汽水", "葡萄酒"]
# Words that a browser or a spreadsheet would run, if they were not written as text.
CODE = ["<script>alert(1)</script>", "<script>", "=1+1"]


@pytest.fixture(scope="session")
def data() -> Path:
    folder = data_folder()
    assert folder.is_dir(), f"{folder} is missing; name the data folder with CIYI_DATA"
    return folder


@pytest.fixture
def workspace(tmp_path: Path) -> Path:
    return tmp_path / "workspace"


@pytest.fixture(scope="session")
def small_workspace(data: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The sample wordnet, and models of Wikipedia with planted words. Copy it to change it."""
    folder = tmp_path_factory.mktemp("small")
    workspace = folder / "workspace"
    lines = ciyi(workspace, "segment", data / "wikipedia" / "simplified.txt").stdout.splitlines()
    chance = random.Random(0)
    for topic in (DRINKS, ["代码", *CODE]):
        lines += [" ".join(chance.choices(topic, k=12)) for _ in range(100)]
    chance.shuffle(lines)
    corpus = write_lines(folder / "corpus.txt", lines)
    ciyi(workspace, "train", corpus, "--pretokenized", "--dim=32", "--epochs=3", "--threads=1")
    ciyi(workspace, "wordnet", "import", ROOT / "crates/ciyi-wordnet/data/sample.tsv")
    return workspace


@pytest.fixture(scope="session")
def sense_workspace(small_workspace: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The same with sense vectors. Copy it to change it."""
    workspace = shutil.copytree(small_workspace, tmp_path_factory.mktemp("senses") / "workspace")
    ciyi(workspace, "senses", "build")
    return workspace


@pytest.fixture(scope="session")
def server(small_workspace: Path) -> Iterator[Server]:
    with running(small_workspace, "serve") as server:
        yield server


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    path = shutil.which("chromium")
    assert path, "chromium is not on PATH; install it, and a Chinese font"
    quiet = ["background-networking", "component-update", "sync", "quic"]
    # Only a failing test, or a busy machine, waits this long.
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[f"--disable-{feature}" for feature in quiet]
        )


@pytest.fixture
def page(browser: Browser, server: Server) -> Iterator[Page]:
    """A page on `server`. A module that needs another workspace overrides that fixture."""
    with watched_page(browser, server.url) as page:
        yield page
