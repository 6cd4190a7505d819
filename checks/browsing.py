"""What the browser tests of every page share."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Locator, Page


@contextmanager
def watched_page(browser: Browser, url: str, is_refused: bool = False) -> Iterator[Page]:
    """A fresh page. An error in its console, a dialog or a request elsewhere fails the test.

    With `is_refused`, its requests may fail.
    """
    faults: list[str] = []
    requests: list[str] = []
    with browser.new_context(base_url=url, locale="en-GB") as context:
        context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        page.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append(f"a dialog: {dialog.message}"))
        yield page
    refusals = [fault for fault in faults if fault.startswith("Failed to load resource")]
    assert faults == (refusals if is_refused else [])
    assert [to for to in requests if not to.removeprefix("blob:").startswith(url)] == []


def download(link: Locator) -> bytes:
    with link.page.expect_download() as started:
        link.click()
    return started.value.path().read_bytes()


def overflow(page: Page) -> int:
    """How many pixels the page is wider than its window."""
    root = page.locator("html")
    return int(root.evaluate("root => root.scrollWidth - root.clientWidth"))
