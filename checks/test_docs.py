"""The manual against the product: its commands and flags exist, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from process import ciyi
from setting import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_tour_runs(sense_workspace, data, tmp_path):
    workspace = shutil.copytree(sense_workspace, tmp_path / "workspace")
    shutil.rmtree(workspace / "models")
    text = (ROOT / "docs" / "tour.md").read_text("utf-8")
    commands = [shlex.split(line, comments=True) for line in re.findall("^ciyi (.*)", text, re.M)]
    assert len(commands) > 10
    (tmp_path / "sentences.txt").write_text("她在弹<钢琴>。\n", encoding="utf-8")
    places = {"CORPUS": data / "wikipedia"}
    for command in commands:
        files = (
            tmp_path / word if re.fullmatch(r"\w+\.[a-z]{3}", word) else word for word in command
        )
        quick = ["--epochs=1"] if command[0] == "train" else []
        assert ciyi(workspace, *(places.get(word, word) for word in files), *quick).stdout
