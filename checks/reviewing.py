"""What the browser tests of review and editing share."""

from pathlib import Path
from typing import Any

from playwright.sync_api import Page, Route, expect

from process import ciyi


def log(workspace: Path) -> list[Any]:
    return ciyi(workspace, "relations", "log", "--json").json_lines()


def said(workspace: Path) -> list[list[str]]:
    """Each entry of the log as its verdict and its two ids."""
    return [[d["verdict"], d["hyponym"], d["hypernym"]] for d in log(workspace)]


def hypernyms(workspace: Path, word: str) -> list[list[str]]:
    """The hypernym links of a word's senses."""
    [entry] = ciyi(workspace, "wordnet", "show", word, "--json").json()
    return [
        [sense["id"], link["id"]]
        for sense in entry["senses"]
        for link in sense["relations"]
        if link["relation"] == "hypernym"
    ]


def open_as(page: Page, name: str, url: str) -> Page:
    """Opens a page, with the name that the browser remembers from an earlier visit."""
    page.goto("/review")
    page.locator("[name=reviewer]").fill(name)
    page.goto(url)
    return page


def settle(page: Page) -> None:
    """Waits until every key has been answered."""
    expect(page.locator("#card")).not_to_have_attribute("aria-busy", "true")


def press(page: Page, keys: str) -> None:
    """Each key, after the answer to the one before."""
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def shown(page: Page) -> list[str]:
    return [page.locator(f"#card [name={end}]").input_value() for end in ("hyponym", "hypernym")]


def button(page: Page, key: str) -> str:
    return page.locator(f"[data-key='{key}']").inner_text()


def slow_down(page: Page, seconds: float) -> None:
    """Delays each request of a page, while its keys and its script go on."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    speed = {"downloadThroughput": -1, "uploadThroughput": -1}
    session.send(
        "Network.emulateNetworkConditions", {"offline": False, "latency": seconds * 1e3, **speed}
    )


def lose_answer(route: Route) -> None:
    """The server gets the request, and the browser never hears of it."""
    route.fetch(max_redirects=0)
    route.abort()
