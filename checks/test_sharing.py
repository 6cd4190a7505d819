"""A server that others reach: reviewers' links, pages that fail, and visitors who stall."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import IncompleteRead
from time import sleep

import pytest
from browsing import overflow, watched_page
from playwright.sync_api import expect
from reviewing import log, press

from process import ciyi
from server import Client, running

# Two servers' pages are one site to a browser's cookies.
HOST = "http://127.0.0.1:"
NOBODY = 65534


def connect(server):
    return socket.create_connection(("127.0.0.1", server.connection.port), timeout=120)


def test_a_reviewer_follows_a_link_and_reviews(browser, sense_workspace, workspace):
    shutil.copytree(sense_workspace, workspace)
    with (
        running(workspace, "serve", "--reviewer=小明") as server,
        running(sense_workspace, "serve", "--public=corpus") as other,
        watched_page(browser, HOST) as page,
    ):
        page.goto(server.links["reviewers"][0]["url"])
        review = page.url
        assert review.endswith("/review")
        page.goto(other.url)
        expect(page.get_by_role("link", name="Review")).to_be_visible()
        page.goto(review)
        expect(page.locator(".name")).to_have_text("Reviewer 小明")
        press(page, "auz")
        page.goto(review.replace("review", "define"))
        page.keyboard.type("酒吧\n")
        page.locator("[name=definition]").fill("卖酒的店。")
        page.get_by_role("button", name="Accept").click()
        expect(page.locator("#senses")).to_contain_text("酒的店")
    decisions = [[entry["reviewer"], entry["verdict"]] for entry in log(workspace)]
    assert decisions == [["小明", verdict] for verdict in ("accept", "undo", "redo", "define")]


def test_a_reviewer_who_is_signed_out_is_told_so(browser, sense_workspace):
    with (
        running(sense_workspace, "serve", "--reviewer=Ann") as server,
        watched_page(browser, HOST, is_refused=True) as page,
    ):
        page.goto(server.links["reviewers"][0]["url"] + "&lang=zh-CN")
        page.context.clear_cookies()
        press(page, "a")
        expect(page.locator("#message")).to_have_text(
            "查看这里需要令牌，请向服务器的管理员索取链接。"
        )


def test_a_failure_fits_a_phone_and_changes_language(browser, server):
    with watched_page(browser, server.url, is_refused=True) as page:
        page.set_viewport_size({"width": 360, "height": 640})
        page.goto("/?q=啤酒&n=abc")
        expect(page.locator(".failure")).to_contain_text("parameter n")
        assert overflow(page) == 0
        page.get_by_role("link", name="繁體").click()
        expect(page.locator(".failure")).to_contain_text("參數 n")


@pytest.mark.skipif(
    sys.platform != "linux" or os.getuid() != 0, reason="only root can be another user"
)
def test_another_user_of_the_machine_is_a_visitor(server):
    def status(user):
        curl = ["curl", "-qs", "--noproxy", "*", "-o", os.devnull, "-w", "%{http_code}"]
        return subprocess.check_output([*curl, server.url + "api/senses?q=a"], user=user)

    assert [status(os.getuid()), status(NOBODY)] == [b"404", b"401"]


def test_idle_connections_make_room_for_new_ones(small_workspace):
    with running(small_workspace, "serve") as server, ExitStack() as stack:
        server.json("/api/senses", q="啤酒")
        idle = [stack.enter_context(connect(server)) for _ in range(600)]
        newcomer = stack.enter_context(closing(Client(server.url)))
        # The owner's first connection is the oldest of all.
        assert newcomer.json("/api/senses", q="啤酒") == server.json("/api/senses", q="啤酒")
        idle[0].settimeout(5)
        assert idle[0].recv(1) == b""


def test_stalled_visitors_are_dropped(workspace, tmp_path):
    path = tmp_path / "large.txt"
    path.write_text("20000 200\n" + "".join(f"w{n}{' 0.123456' * 200}\n" for n in range(20_000)))
    ciyi(workspace, "vectors", "import", path, "--name=large")
    model = "/api/models/large/vectors.txt"
    with running(workspace, "serve", "--public=downloads") as server, ExitStack() as stack:
        unread = []
        for _ in range(4):
            client = stack.enter_context(closing(Client(server.url)))
            client.send(model)
            unread.append(client.connection.getresponse())
        assert server.get(model)[0] == 503
        # So that this one is the last to run out of time.
        sleep(5)
        slow = stack.enter_context(connect(server))
        slow.sendall(b"GET / HTTP/1.1\r\n")
        assert slow.recv(1) == b""
        with pytest.raises(IncompleteRead):
            unread[0].read()
        server.close()
        assert server.get(model)[0] == 200
