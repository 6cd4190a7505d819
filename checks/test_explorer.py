"""The explorer in Chromium. The `page` fixture also watches the console and the network."""

import codecs
import csv
import re
import struct
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from browsing import download, overflow, watched_page
from conftest import CODE, DRINKS
from playwright.sync_api import Browser, Locator, Page, expect

from process import ciyi
from server import Server, running

WORDS = "td.word a"
LABELS = ".picture .point text"
TERMS = "h1 .term"


def visit(page: Page, **params: object) -> None:
    page.goto(f"/?{urlencode(params)}")
    if page.locator(".picture").count():
        await_map(page)


def await_map(page: Page) -> None:
    """Waits for each map to be drawn again at the size of its box."""
    page.wait_for_load_state()
    for picture in page.locator(".picture").all():
        size = picture.evaluate("box => `0 0 ${box.clientWidth} ${box.clientHeight}`")
        expect(picture.locator("> svg")).to_have_attribute("viewBox", size)


def search(page: Page, query: str) -> None:
    page.locator("#q").fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def exactly(elements: Locator, text: str) -> Locator:
    return elements.filter(has_text=re.compile(f"^{re.escape(text)}$"))


def places(page: Page) -> list[float]:
    """Where the points are on the screen, in an order that does not follow their depth."""
    await_map(page)
    points = page.locator(".point").evaluate_all(
        "points => points.map(p => [p.dataset.at, p.getAttribute('transform')])"
    )
    return [float(x) for _, to in sorted(points) for x in re.findall(r"-?[\d.]+", to)]


def test_search_shows_words_a_map_and_senses(page: Page, server: Server) -> None:
    visit(page)
    search(page, "啤酒")
    rows = server.json("/api/near", q="啤酒", n=40)["neighbours"]
    words = [row["word"] for row in rows]
    assert set(words[: len(DRINKS)]) == set(DRINKS)
    expect(page.locator(WORDS)).to_have_text(words)
    expect(page.locator("td.number:first-child")).to_have_text(
        [f"{row['closeness']:.3f}" for row in rows]
    )
    expect(page.locator(".point")).to_have_count(40)
    expect(page.locator(".sense .definition")).to_have_text("用麥芽釀成、帶有泡沫的酒。")
    expect(page.locator(".sense mark").first).to_have_text("啤酒")


def test_every_example_has_an_answer(page: Page) -> None:
    visit(page)
    examples = page.locator(".welcome .chips a").all_inner_texts()
    assert len(examples) >= 3
    for example in examples:
        visit(page, q=example)
        expect(page.locator(WORDS)).to_have_count(40)


def test_an_unknown_word_offers_others(page: Page) -> None:
    visit(page, q="啤酒咖啡")
    expect(page.locator(".notice h2")).to_contain_text("啤酒咖啡")
    page.locator(".notice .chips a").first.click()
    expect(page.locator(WORDS)).to_have_count(40)


@pytest.mark.parametrize("links", [WORDS, LABELS], ids=["table", "map"])
def test_follow_a_word_and_go_back(page: Page, links: str) -> None:
    visit(page, q="啤酒", n=10)
    exactly(page.locator(links), "咖啡").click()
    expect(page.locator(TERMS)).to_have_text("咖啡kāfēi")
    expect(page.locator(WORDS)).to_have_count(10)
    page.go_back()
    expect(page.locator(TERMS)).to_have_text("啤酒píjiǔ")
    expect(page.locator("#q")).to_have_value("啤酒")


def test_switches_add_up(page: Page) -> None:
    visit(page, q="红茶")
    first = page.locator("td.word").first
    page.locator("#scripts").get_by_text("繁").click()
    expect(first).to_have_text("紅茶 hóngchá")
    page.get_by_role("link", name="Pinyin").click()
    expect(first).to_have_text("hóngchá 紅茶")
    page.get_by_role("link", name="4D").click()
    expect(page.locator(".legend")).to_contain_text("4th dimension")
    page.get_by_role("link", name="简体").click()
    expect(page.locator(".legend")).to_contain_text("第四维")
    expect(first).to_have_text("hóngchá 紅茶")

    search(page, "绿茶")
    expect(first).to_have_text("lǜchá 綠茶")
    expect(page.locator(".legend")).to_contain_text("第四维")
    visit(page)
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")


def test_a_drag_rotates_and_the_url_keeps_it(page: Page) -> None:
    visit(page, q="中国", dimensions=3)
    before = places(page)
    yaw = float((page.locator(".scene").get_attribute("data-camera") or "").split()[0])
    page.locator(".picture").hover(position={"x": 20, "y": 20})
    box = page.locator(".picture").bounding_box()
    assert box
    page.mouse.down()
    page.mouse.move(box["x"] + 120, box["y"] + 20, steps=4)
    page.mouse.up()
    turned = re.compile(f"^{yaw + 40:g} ")
    expect(page.locator(".scene")).to_have_attribute("data-camera", turned)
    after = places(page)
    assert after != pytest.approx(before, abs=5)
    page.reload()
    assert places(page) == after


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize(
    "view",
    [
        {"q": "中国"},
        {"q": "中国", "model": "pinyin", "dimensions": 3},
        {"q": "北京 + 美国 - 中国", "n": 100, "dimensions": 4},
    ],
    ids=["word", "pinyin", "sum"],
)
def test_labels_do_not_overlap(page: Page, view: dict[str, object], width: int) -> None:
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, **view)
    boxes = page.locator(LABELS).evaluate_all(
        "all => all.map(x => ({ text: x.textContent, ...x.getBoundingClientRect().toJSON() }))"
    )
    assert len(boxes) >= 15
    assert [
        (a["text"], b["text"])
        for a, b in combinations(boxes, 2)
        if max(a["left"], b["left"]) < min(a["right"], b["right"])
        and max(a["top"], b["top"]) < min(a["bottom"], b["bottom"])
    ] == []


def test_completion_replaces_the_last_term(page: Page) -> None:
    visit(page)
    page.locator("#q").fill("咖啡 + pijiu")
    expect(page.locator("#completions li").first).to_have_text("啤酒píjiǔ")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(TERMS)).to_have_text(["咖啡kāfēi", "啤酒píjiǔ"])


def test_completion_waits_for_an_input_method(page: Page) -> None:
    visit(page)
    asked: list[str] = []
    page.on("request", lambda request: asked.append(request.url))
    page.locator("#q").focus()
    input_method = page.context.new_cdp_session(page)
    for text in ("p", "pi"):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        input_method.send("Input.imeSetComposition", {"text": text, **caret})
    expect(page.locator("#q")).to_have_value("pi")
    expect(page.locator("#completions")).to_be_hidden()
    input_method.send("Input.insertText", {"text": "啤"})
    expect(page.locator("#completions li").first).to_have_text("啤酒píjiǔ")
    completions = [url for url in asked if "/api/complete" in url]
    assert completions
    assert all(urlencode({"q": "啤"}) in url for url in completions)


@pytest.mark.parametrize(("model", "shown"), [("word", "啤酒píjiǔ"), ("pinyin", "píjiǔ啤酒")])
def test_pinyin_is_typed_three_ways(page: Page, model: str, shown: str) -> None:
    visit(page, model=model)
    for typed in ("pi2jiu3", "píjiǔ", "pijiu"):
        search(page, typed)
        expect(page.locator(TERMS)).to_have_text(shown)


def test_code_is_shown_as_text(page: Page) -> None:
    visit(page, q="代码", n=len(CODE) + 1)
    for words in (WORDS, LABELS):
        assert set(page.locator(words).all_text_contents()) == {"代码", *CODE}
    query = '"><script>alert(2)</script>'
    search(page, query)
    expect(page.locator("#q")).to_have_value(query)
    expect(page.locator("script")).to_have_count(1)


@pytest.mark.parametrize("word", CODE)
def test_a_word_with_signs_can_be_followed(page: Page, word: str) -> None:
    visit(page, q="代码")
    with page.expect_navigation():
        exactly(page.locator(WORDS), word).click()
    expect(page.locator(WORDS).first).to_have_text(word)


def test_the_table_downloads_for_excel(page: Page) -> None:
    visit(page, q="代码")
    file = download(page.get_by_role("link", name="CSV"))
    assert file.startswith(codecs.BOM_UTF8)
    words = [row["word"] for row in csv.DictReader(file.decode("utf-8-sig").splitlines())]
    assert "'=1+1" in words
    assert [word.removeprefix("'") for word in words] == page.locator(WORDS).all_text_contents()


def test_the_map_downloads_as_it_is_shown(page: Page) -> None:
    visit(page, q="代码")
    svg = ElementTree.fromstring(download(page.get_by_role("link", name="SVG")))
    labels = [text.text for text in svg.findall(".//{*}text")]
    assert labels == page.locator(LABELS).all_text_contents()
    assert not svg.findall(".//{*}script")

    png = download(page.get_by_role("button", name="PNG"))
    assert png.startswith(b"\x89PNG")
    size = tuple(3 * int(svg.attrib[side]) for side in ("width", "height"))
    assert struct.unpack(">II", png[16:24]) == size


def test_the_model_downloads(page: Page, small_workspace: Path) -> None:
    visit(page, q="茶", model="char")
    file = download(page.get_by_role("link", name="Model", exact=True))
    same = file.decode() == ciyi(small_workspace, "vectors", "export", "char", "-").stdout
    assert same


@pytest.mark.parametrize(
    "view",
    [
        {},
        {"q": "啤酒", "dimensions": 4},
        {"q": "啤酒 + 中国 - 咖啡", "versus": "pinyin", "hide": "牛奶"},
        {"q": "代码", "lang": "zh-Hant"},
        {"q": "x" * 100},
    ],
    ids=["welcome", "senses", "compared", "code", "unknown"],
)
def test_a_phone_needs_no_sideways_scrolling(page: Page, view: dict[str, object]) -> None:
    page.set_viewport_size({"width": 375, "height": 667})
    visit(page, **view)
    assert overflow(page) == 0


def test_the_demo_starts_from_nothing(browser: Browser, workspace: Path) -> None:
    with running(workspace, "demo", "--no-open") as demo, watched_page(browser, demo.url) as page:
        visit(page)
        page.get_by_role("link", name="啤酒", exact=True).click()
        expect(page.locator(WORDS)).to_have_count(40)
        expect(page.locator(".point")).to_have_count(40)
        expect(page.locator(".sense")).to_contain_text("Nearest senses")
