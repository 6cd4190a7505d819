"""The pages that show senses in sentences."""

import pytest
from playwright.sync_api import expect

from server import running


@pytest.fixture(scope="module")
def server(sense_workspace):
    with running(sense_workspace, "serve") as server:
        yield server


def test_a_words_sentences_page_and_group_by_sense(page):
    page.goto("/?q=音乐")
    first = page.locator(".kwic").inner_text()
    expect(page.locator(".kwic mark")).to_have_text(["音乐"] * 10)
    page.locator("#sentences [rel=next]").click()
    expect(page.locator(".kwic")).not_to_have_text(first)
    page.goto("/?q=啤酒")
    page.get_by_role("link", name="By sense").click()
    expect(page.locator("#sentences circle[opacity]")).to_have_count(80)


def test_a_learners_sentence_is_tagged_and_stays_text(page):
    page.goto("/tag")
    page.keyboard.type("<script 她喜欢啤酒和钢琴")
    page.keyboard.press("Enter")
    expect(page.locator(".sentence")).to_have_text("<script 她喜欢啤酒和钢琴")
    expect(page.locator(".sense h3 a").last).to_have_text("钢琴")
