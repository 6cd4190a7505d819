"""Reviewing in the browser, and what survives a killed server."""

import json
import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException

import pytest
from browsing import overflow
from playwright.sync_api import expect

from process import ciyi
from server import Client, running


@pytest.fixture
def workspace(sense_workspace, tmp_path):
    return shutil.copytree(sense_workspace, tmp_path / "workspace")


@pytest.fixture
def server(workspace):
    with running(workspace, "serve") as server:
        yield server


def log(workspace):
    return ciyi(workspace, "relations", "log", "--json").json_lines()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def shown(page):
    return [page.locator(f"#card [name={end}]").input_value() for end in ("hyponym", "hypernym")]


def test_ten_cards_by_keyboard_alone(page, workspace):
    page.goto("/review")
    verdicts = {"a": "accept", "r": "reject", "x": "not-a-kind", "y": "synonyms"}
    expected = []
    page.keyboard.press("n")
    page.keyboard.type("a <b>note</b>")
    page.keyboard.press("Escape")
    for key in "aaraxayara":
        expected.append([verdicts[key], *shown(page)])
        press(page, key)
    skipped = shown(page)
    press(page, "s")
    assert shown(page) != skipped
    press(page, "u")
    assert shown(page) == expected[-1][1:]

    decisions = log(workspace)
    assert [[d["verdict"], d["hyponym"], d["hypernym"]] for d in decisions[:10]] == expected
    assert [decisions[0]["note"], decisions[10]["verdict"]] == ["a <b>note</b>", "undo"]
    page.goto("/report")
    expect(page.locator("#reviewed tr").last).to_contain_text("9")


def test_two_words_are_linked_by_hand_on_a_phone(page, workspace):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/review?word=钢琴&head=琴")
    first = shown(page)
    press(page, "2")
    second = shown(page)
    assert second != first
    assert overflow(page) == 0
    press(page, "a")
    assert [log(workspace)[-1][end] for end in ("hyponym", "hypernym")] == second


def test_acknowledged_decisions_survive_kill_9(server, workspace):
    links = ciyi(workspace, "relations", "suggest", "--json").json_lines()
    acknowledged = []
    enough = threading.Event()

    def review(name):
        with closing(Client(server.url)) as client, suppress(OSError, HTTPException):
            for link in links * 100:
                verdict = {key: link[key] for key in ("hyponym", "hypernym")}
                status, body = client.post(
                    "/api/decisions", {"action": "reject", "reviewer": name, **verdict}
                )
                assert status == 200, body
                acknowledged.extend(decision["id"] for decision in json.loads(body))
                if len(acknowledged) >= 60:
                    enough.set()

    with ThreadPoolExecutor(4) as pool:
        reviews = [pool.submit(review, name) for name in "甲乙丙丁"]
        was_busy = enough.wait(60)
        os.kill(server.pid, signal.SIGKILL)
        for one in reviews:
            one.result()
    assert was_busy
    assert set(acknowledged) <= {decision["id"] for decision in log(workspace)}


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
    press(page, "Enter")
    expect(page.locator(".sentence")).to_have_text("<script 她喜欢啤酒和钢琴")
    expect(page.locator(".sense h3 a").last).to_have_text("钢琴")


def test_a_missing_word_is_defined_and_corrected(page, workspace):
    page.goto("/discover")
    assert page.locator("#missing a").count() > 100
    page.goto("/discover?word=足球队")
    form = page.locator("form.define").first
    form.locator("[name=definition]").fill("踢足球的队伍。")
    form.get_by_role("button").click()
    expect(page.locator(".sense .definition")).to_have_text("踢足球的隊伍。")
    page.get_by_role("link", name="Edit").click()
    page.locator("[name=definition]").fill("一起踢足球的人。")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator(".sense .definition")).to_have_text("一起踢足球的人。")
    assert [d["verdict"] for d in log(workspace)] == ["define", "accept", "correct"]
