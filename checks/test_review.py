"""Reviewing in the browser: alone, two at once, with fast keys and on a slow connection."""

import csv
import io
import json
import os
import re
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException

import pytest
from browsing import download, overflow, watched_page
from playwright.sync_api import expect
from reviewing import (
    button,
    hypernyms,
    log,
    lose_answer,
    open_as,
    press,
    said,
    settle,
    shown,
    slow_down,
)

from process import ciyi
from server import Client, running

BALLS = "/review?head=球"


@pytest.fixture
def workspace(sense_workspace, tmp_path):
    return shutil.copytree(sense_workspace, tmp_path / "workspace")


@pytest.fixture
def server(workspace):
    with running(workspace, "serve") as server:
        yield server


@pytest.fixture
def other(browser, server):
    """A second browser, whose requests may be refused."""
    with watched_page(browser, server.url, is_refused=True) as page:
        yield page


def queue(workspace, *args):
    cards = ciyi(workspace, "relations", "queue", *args, "--json").json_lines()
    return [[card["hyponym"], card["hypernym"]] for card in cards]


def card_url(hyponym, hypernym, place=BALLS):
    return f"{place}&card_hyponym={hyponym}&card_hypernym={hypernym}"


def write_note(page, text):
    page.keyboard.press("n")
    page.keyboard.type(text)
    page.keyboard.press("Escape")


def test_ten_cards_by_keyboard_alone(page, workspace):
    open_as(page, "安", "/review")
    verdicts = {"a": "accept", "r": "reject", "x": "not-a-kind", "y": "synonyms"}
    expected = []
    write_note(page, "a <b>note</b>")
    for key in "aaraxayara":
        expected.append([verdicts[key], *shown(page)])
        press(page, key)
    skipped = shown(page)
    press(page, "s")
    assert shown(page) != skipped
    press(page, "u")
    assert shown(page) == expected[-1][1:]

    assert said(workspace) == [*expected, ["undo", *expected[-1][1:]]]
    assert [decision["note"] for decision in log(workspace)[:2]] == ["a <b>note</b>", ""]
    page.goto("/report")
    expect(page.locator("#reviewed tr").last).to_have_text(re.compile(r"All\s*9\s*0\.56"))


def test_nobody_reviews_without_a_name(page, workspace):
    page.goto("/review")
    press(page, "a")
    expect(page.locator("[name=reviewer]")).to_be_focused()
    assert log(workspace) == []
    page.keyboard.type("Ann")
    page.keyboard.press("Enter")
    press(page, "a")
    assert [decision["reviewer"] for decision in log(workspace)] == ["Ann"]


@pytest.mark.parametrize("keys", ["t2a", "ta"])
def test_two_on_one_card_dispute_it_and_settle_it(page, other, workspace, keys):
    open_as(page, "安", BALLS)
    open_as(other, "博", BALLS)
    card = shown(page)
    word = page.locator("#card h3 a").first.inner_text()
    press(page, "a")
    press(other, "2")
    chosen = shown(other)
    press(other, "a")
    assert said(workspace) == [["accept", *card], ["reject", *card], ["accept", *chosen]]
    expect(other.locator("#message")).to_contain_text("disputed")
    assert hypernyms(workspace, word) == []

    open_as(page, "陳", "/review?status=disputed")
    assert shown(page) == card
    press(page, keys)
    assert hypernyms(workspace, word) == [chosen if "2" in keys else card]
    assert log(workspace)[-1]["settles"]
    expect(page.locator("#card")).to_contain_text("Nothing is disputed")


def test_a_verdict_is_about_the_card_that_was_seen(page, other, workspace):
    card = queue(workspace, "--head=球")[0]
    open_as(page, "安", BALLS)
    press(open_as(other, "博", BALLS), "aa")
    press(page, "3")
    chosen = shown(page)
    press(page, "a")
    assert said(workspace)[2:] == [["reject", *card], ["accept", *chosen]]


def test_a_card_whose_definition_has_changed_is_shown_again(other, workspace):
    open_as(other, "安", BALLS)
    card = shown(other)
    ciyi(workspace, "wordnet", "define", "--sense", card[0], "--definition=另一回事。")
    write_note(other, "why")
    press(other, "a")
    expect(other.locator("#card")).to_contain_text("另一回事。")
    expect(other.locator("#message")).to_contain_text("Nothing was changed")
    expect(other.locator("[name=note]")).to_have_value("why")
    press(other, "a")
    assert said(workspace)[1:] == [["accept", *card]]


def test_a_skipped_card_is_never_judged(page, workspace):
    cards = queue(workspace, "--head=球")
    press(open_as(page, "安", BALLS), "aarsua")
    assert said(workspace) == [
        ["accept", *cards[0]],
        ["accept", *cards[1]],
        ["reject", *cards[2]],
        ["undo", *cards[2]],
        ["accept", *cards[2]],
    ]


def test_another_sense_of_the_word_rejects_nothing_unasked(page, workspace):
    open_as(page, "安", card_url("s120", "s026") + "&hyponym=s119&hypernym=s025")
    assert "rejects" not in button(page, "a")
    assert "rejects 足球 s120 → 球 s026" in button(page, "m")
    press(page, "a")
    assert said(workspace) == [["accept", "s119", "s025"]]
    assert shown(page) == ["s120", "s026"]


def test_links_are_added_and_moved_by_hand_on_a_phone(page, workspace):
    page.set_viewport_size({"width": 390, "height": 800})
    open_as(page, "安", "/review?word=足球&head=球")
    first = shown(page)
    press(page, "a2")
    second = shown(page)
    assert overflow(page) == 0
    press(page, "a3")
    third = shown(page)
    assert f"removes the link 足球 {second[0]} → 球 {second[1]}" in button(page, "m")
    assert sorted(hypernyms(workspace, "足球")) == sorted([first, second])
    press(page, "m")
    assert sorted(hypernyms(workspace, "足球")) == sorted([first, third])


def test_a_button_counts_the_links_that_it_retracts(page, workspace):
    for hypernym in ("s025", "s026", "s027"):
        ciyi(workspace, "relations", "accept", "s119", hypernym, "--reviewer=安")
    open_as(page, "安", "/review?status=accepted")
    assert "removes 3 links" in button(page, "x")


@pytest.mark.parametrize(("latency", "pause"), [(0, 0), (0, 60), (0.3, 0), (0.3, 150)])
def test_keys_apply_in_order(page, workspace, latency, pause):
    cards = queue(workspace, "--head=球")
    open_as(page, "安", BALLS)
    press(page, "2")
    chosen = shown(page)
    page.goto(BALLS)
    slow_down(page, latency)
    page.keyboard.type("2asa", delay=pause)
    write_note(page, "axe")
    page.keyboard.type("rs", delay=pause)
    settle(page)
    assert said(workspace) == [
        ["reject", *cards[0]],
        ["accept", *chosen],
        ["accept", *cards[2]],
        ["reject", *cards[3]],
    ]
    assert [decision["note"] for decision in log(workspace)] == ["", "", "", "axe"]


def test_impatience_on_a_slow_connection_judges_one_card(page, workspace):
    open_as(page, "安", BALLS)
    card = shown(page)
    slow_down(page, 1.5)
    page.keyboard.type("aa", delay=700)
    settle(page)
    assert said(workspace) == [["accept", *card]]


def test_a_double_click_judges_one_card(page, workspace):
    open_as(page, "安", BALLS)
    card = shown(page)
    page.locator("[data-key=a]").dblclick(delay=150)
    settle(page)
    assert said(workspace) == [["accept", *card]]


def test_a_verdict_whose_answer_was_lost_counts_once(other, workspace):
    open_as(other, "安", BALLS)
    card = shown(other)
    other.route("**/review?*", lose_answer, times=1)
    write_note(other, "why")
    other.keyboard.type("ar")
    expect(other.locator("#message")).to_contain_text("not applied")
    press(other, "a")
    assert shown(other) != card
    assert said(workspace) == [["accept", *card]]


def test_what_was_typed_stays(page, workspace):
    press(open_as(page, "安", BALLS), "a")
    page.locator("[name=reviewer]").fill("安 ")
    page.locator("[name=note]").fill("why")
    page.keyboard.press("Escape")
    press(page, "2su")
    page.get_by_role("link", name="Rejected").click()
    expect(page.locator("#card")).to_contain_text("No card passes this filter")
    expect(page.locator("[name=note]")).to_have_value("why")
    expect(page.locator("[name=reviewer]")).to_have_value("安 ")


def test_an_undo_says_what_it_took_back_and_leaves_wordings(page, workspace):
    open_as(page, "安", BALLS)
    card = shown(page)
    press(page, "a")
    ciyi(workspace, "wordnet", "define", "冰球", "--definition=一種運動。", "--reviewer=安")
    press(page, "u")
    expect(page.locator("#message")).to_have_text(
        re.compile(f"Taken back: 安 accepts .* {card[0]}")
    )
    press(page, "z")
    assert [entry[0] for entry in said(workspace)] == ["accept", "define", "undo", "redo"]
    assert queue(workspace, "accepted") == [card]
    assert ciyi(workspace, "wordnet", "show", "冰球", "--json").json()


def test_each_undo_can_be_redone(page, workspace):
    press(open_as(page, "安", BALLS), "aauuzz")
    assert [entry[0] for entry in said(workspace)[2:]] == ["undo", "undo", "redo", "redo"]
    assert len(queue(workspace, "accepted")) == 2


def test_back_leads_to_the_card_before_and_a_note_outlasts_the_language(page):
    press(open_as(page, "安", BALLS), "a")
    second = shown(page)
    press(page, "a")
    page.go_back()
    expect(page.locator("#card [name=hyponym]")).to_have_value(second[0])
    write_note(page, "why")
    page.get_by_role("link", name="简体").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    expect(page.locator("[name=note]")).to_have_value("why")


def test_a_dispute_that_the_button_could_not_foresee_is_named(page, workspace):
    open_as(page, "安", card_url("s120", "s026"))
    ciyi(workspace, "relations", "accept", "s119", "s025", "--reviewer=博")
    press(page, "x")
    expect(page.locator("#message")).to_contain_text("held back: 足球 s119 → 球 s025")


def test_an_old_form_without_scripts_is_not_said_to_be_logged(browser, server, workspace):
    with browser.new_context(base_url=server.url, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(BALLS)
        page.locator("[name=reviewer]").fill("安")
        for key in "ar":
            page.locator(f"[data-key={key}]").click()
            expect(page.locator("#message")).to_contain_text("Logged")
            page.go_back()
        page.locator("[data-key=a]").click()
        expect(page.locator("#message")).to_contain_text("answer again")
        page.locator("[data-key=a]").click()
        expect(page.locator("#message")).to_contain_text("Logged")
    assert [entry[0] for entry in said(workspace)] == ["accept", "reject", "accept"]


def test_a_judged_queue_moves_on_and_logs_no_repeat(page, workspace):
    press(open_as(page, "安", BALLS), "aa")
    page.goto("/review?status=accepted")
    first = shown(page)
    press(page, "a")
    assert shown(page) != first
    assert len(log(workspace)) == 2
    sheet = download(page.get_by_role("link", name="CSV")).decode("utf-8-sig")
    rows = [[row["hyponym"], row["hypernym"]] for row in csv.DictReader(io.StringIO(sheet))]
    assert rows == [entry[1:] for entry in said(workspace)[::-1]]


def test_an_empty_queue_says_why(page, workspace):
    page.goto("/review?head=不存在")
    expect(page.locator("#card")).to_contain_text("does not have the word")
    count = len(queue(workspace, "--head=球"))
    press(open_as(page, "安", BALLS), "s" * count)
    page.get_by_role("link", name=f"Back to the cards that are still in it: {count}").click()
    expect(page.locator("#card h1")).to_contain_text("球")


def test_the_report_is_tidy(page):
    page.goto("/report")
    assert page.locator(".report h2").count() > 3
    assert page.locator(".report table:not(:has(tr)), .report .chips:empty").count() == 0
    assert not re.search(r"[<>]|110%", page.locator(".report").inner_text())


def test_the_report_says_what_it_left_out(page, workspace):
    left_out = ciyi(workspace, "relations", "eval", "--json").json()[0]["left_out"]["ranker"]
    page.goto("/report")
    expect(page.locator(".report .figure").first).to_contain_text(f"their words: {left_out}")


def test_a_program_moves_a_link_once(server, workspace):
    def post(action, **fields):
        status, body = server.post("/api/decisions", {"action": action, "reviewer": "安", **fields})
        assert status == 200, body
        return json.loads(body)

    post("accept", hyponym="s119", hypernym="s027")
    move = {"old_hyponym": "s119", "old_hypernym": "s027", "hyponym": "s119", "hypernym": "s025"}
    effects = post("move", dry_run=True, **move)["effects"]
    assert [effect["effect"] for effect in effects] == ["unlinked", "linked"]
    assert len(log(workspace)) == 1
    assert post("move", **move) == post("undo", once="1") == post("undo", once="1") == post("redo")
    assert [card["hypernym"] for card in server.json("/api/queue", status="accepted")] == ["s025"]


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
