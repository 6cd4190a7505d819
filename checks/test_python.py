"""The installed Python package, against the command line and gensim."""

import gc
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import ciyi
import served
from process import ciyi as command
from setting import ROOT
from slices import write_lines


def test_segment():
    assert ciyi.segment("我用ｑｑ聊天") == ["我", "用", "QQ", "聊天"]
    assert ciyi.segment(["銀行", "", "绿色"], "pinyin") == [["yin2hang2"], [], ["lv4se4"]]
    assert ciyi.segment("頭髮", "char", keep_script=True) == ["頭", "髮"]
    assert ciyi.segment("喝珍珠奶茶", user_words=["珍珠奶茶"]) == ["喝", "珍珠奶茶"]


def test_a_forked_process_has_threads_of_its_own():
    lines = ["我们", "学校"]
    expected = ciyi.segment(lines)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(ciyi.segment, (lines,)).get(30) == expected


AT_ONCE = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
import ciyi

path, corpus = sys.argv[1:]
ciyi.set_threads(4)

def at_once(call, rounds):
    for _ in range(rounds):
        workspace = ciyi.Workspace(path)
        with ThreadPoolExecutor(6) as threads:
            calls = [time.sleep(0.002) or threads.submit(call, workspace) for _ in range(6)]
        for done in calls:
            done.result()

at_once(lambda workspace: workspace.vectors("word").near("pijiu"), 20)
at_once(lambda workspace: workspace.queue(), 5)
at_once(lambda workspace: workspace.train(corpus, "word", name="t", dim=8, epochs=1), 3)
"""


def test_threads_that_want_the_same_lock_all_finish(sense_workspace, workspace, data):
    shutil.copytree(sense_workspace, workspace)
    script = [sys.executable, "-c", AT_ONCE, workspace, data / "wikipedia" / "simplified.txt"]
    # Only a deadlock takes this long.
    subprocess.run(script, check=True, timeout=400)


def test_vectors_answer_as_gensim_does(small_workspace, tmp_path):
    ours, theirs = (
        ciyi.Workspace(small_workspace).vectors("word"),
        served.export(small_workspace, tmp_path)[1],
    )
    mixed = ["啤酒", 3 * theirs["咖啡"].astype(np.float64)], [theirs["数学"]]
    for query in [("啤酒",), (["北京", "美国"], ["中国"]), ([theirs["咖啡"]],), mixed]:
        found, expected = dict(ours.most_similar(*query)), dict(theirs.most_similar(*query))
        assert found == pytest.approx(expected, abs=1e-5)
    assert ours.similarity("紅茶", "咖啡") == pytest.approx(
        theirs.similarity("红茶", "咖啡"), abs=1e-5
    )
    assert ours.doesnt_match(["啤酒", "咖啡", "啤咖", "数学", "牛奶"]) == "数学"
    assert ("啤酒" in ours, "啤咖" in ours, len(ours)) == (True, False, len(theirs))
    np.testing.assert_array_equal(ours[["啤酒", "咖啡"]], theirs[["啤酒", "咖啡"]])
    assert "咖啡" in ours.map("啤酒")._repr_svg_()

    matrix = ours.vectors
    assert np.shares_memory(matrix, ours["啤酒"])
    assert not matrix.flags.owndata
    assert not matrix.flags.writeable
    with pytest.raises(ValueError, match="WRITEABLE"):
        matrix.flags.writeable = True
    del ours
    gc.collect()
    np.testing.assert_array_equal(matrix, theirs.vectors)


def test_errors_are_pythons_own(small_workspace, tmp_path):
    empty = ciyi.Workspace(tmp_path)
    vectors = ciyi.Workspace(small_workspace).vectors()
    with pytest.raises(KeyError, match="啤咖"):
        vectors["啤咖"]
    with pytest.raises(ValueError, match="positive or a negative"):
        vectors.most_similar()
    with pytest.raises(ValueError, match="32 numbers"):
        vectors.most_similar(["啤酒", np.ones(3)])
    with pytest.raises(ValueError, match="none of these"):
        vectors.doesnt_match(["啤咖"])
    with pytest.raises(LookupError, match="ciyi train"):
        empty.vectors()
    with pytest.raises(FileNotFoundError, match="nothing"):
        empty.train(tmp_path / "nothing.txt")
    with pytest.raises(ValueError, match="dims"):
        empty.train(tmp_path, dims=3)


def test_senses_are_the_command_lines(sense_workspace, tmp_path):
    workspace, lines = (
        ciyi.Workspace(sense_workspace),
        ["她在院子裡彈<鋼琴>給我們聽。", "", "我喝<啤酒>"],
    )
    file, out = write_lines(tmp_path / "lines.txt", lines), tmp_path / "out.npy"
    command(sense_workspace, "embed", file, "--out", out)
    np.testing.assert_array_equal(
        ciyi.Encoder(workspace=sense_workspace).embed(lines), np.load(out)
    )
    assert (
        workspace.tag(lines)
        == command(sense_workspace, "senses", "tag", file, "--json").json_lines()
    )
    assert (
        workspace.suggest(5)
        == command(sense_workspace, "relations", "suggest", "-n5", "--json").json_lines()
    )
    assert (
        workspace.rank("鋼琴", "琴")
        == command(sense_workspace, "relations", "rank", "鋼琴", "琴", "--json").json()
    )


def test_ctrl_c_stops_training_while_other_threads_run(data, tmp_path):
    # A process that was started in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only fire if training has let go of the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ciyi.Workspace(tmp_path).train(data / "wikipedia", epochs=1000)
    assert ciyi.Workspace(tmp_path).info()["models"] == []


def test_the_wheel_has_the_command(small_workspace):
    near = [Path(sys.executable).with_name("ciyi"), "-w", small_workspace, "near"]
    assert "咖啡" in subprocess.check_output([*near, "啤酒"], encoding="utf-8")
    assert subprocess.run([*near, "啤咖"], capture_output=True).returncode == 1


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("segment", "yin2hang2"),
        ("train", ", 50)"),
        ("embed", "1."),
        ("senses", "→"),
        ("review", "linked"),
    ],
)
def test_examples_run(sense_workspace, data, tmp_path, name, printed):
    env = {**os.environ, "CIYI_WORKSPACE": str(shutil.copytree(sense_workspace, tmp_path / "ws"))}
    script = [sys.executable, ROOT / "examples" / f"{name}.py", data / "wikipedia"]
    assert printed in subprocess.check_output(script, env=env, encoding="utf-8")


@pytest.fixture
def sample(workspace: Path) -> ciyi.Workspace:
    """The sample wordnet alone. s120 is a football, s025 a ball, and s026 a ball game."""
    sample = ciyi.Workspace(workspace)
    sample.import_wordnet(ROOT / "crates/ciyi-wordnet/data/sample.tsv")
    return sample


def test_a_second_lexicon_has_its_own_decisions_and_can_be_removed(sample, tmp_path):
    rows = ["id\tlemma\tdefinition", "1\t茶\t飲料", "2\t綠茶\t一種茶"]
    sample.import_wordnet(write_lines(tmp_path / "tea.tsv", rows), name="tea")
    tea = ciyi.Workspace(sample.path, lexicon="tea")
    tea.reviewer("安").accept("2", "1")
    decided = [("安", "accept", "1")]
    assert verdicts(tea.log()) == decided
    assert sample.log() == []

    with pytest.raises(ValueError, match="--force"):
        sample.remove("lexicon", "tea")
    sample.remove("lexicon", "tea", force=True)
    assert [entry["name"] for entry in sample.info()["entries"]] == ["wordnet"]
    with pytest.raises(LookupError):
        tea.senses("茶")
    assert verdicts(tea.log()) == decided


def verdicts(events):
    return [(event["reviewer"], event["verdict"], event["hypernym"]) for event in events]


def effects(outcome):
    return [effect["effect"] for effect in outcome["effects"]]


def pairs(cards):
    return [(card["hyponym"], card["hypernym"]) for card in cards]


def test_reviewers_dispute_and_settle_a_card(sample):
    assert effects(sample.reviewer("安").accept("s120", "s025", note="用具")) == ["linked"]
    moved = sample.reviewer("博").move("s120", "s025", "s120", "s026")
    assert effects(moved) == ["unlinked", "disputed"]
    assert verdicts(sample.log(unsettled=True)) == [
        ("安", "accept", "s025"),
        ("博", "reject", "s025"),
        ("博", "accept", "s026"),
    ]
    assert pairs(sample.queue("disputed")) == [("s120", "s025")]

    sample.reviewer("晨", settle=True).accept("s120", "s025")
    assert sample.queue("disputed") == []
    assert pairs(sample.queue("accepted", head="球")) == [("s120", "s025")]
    assert sample.log() == command(sample.path, "relations", "log", "--json").json_lines()


def test_a_dry_run_says_what_each_verdict_would_do(sample):
    sample.reviewer("安").accept("s120", "s025")
    trial = sample.reviewer("安", dry_run=True)
    assert trial.name == "安"
    assert effects(trial.reverse("s120", "s025")) == ["unlinked", "linked"]
    assert effects(trial.reject("s119", "s026", not_a_kind=True)) == ["unlinked"]
    assert effects(trial.reject("s179", "s023", synonyms=True)) == ["joined"]
    assert effects(trial.undo()) == ["unlinked"]
    assert trial.accept("s120", "s025")["is_repeat"]
    assert len(sample.log()) == 1


def test_a_sense_is_defined_corrected_undone_and_redone(sample):
    reviewer = sample.reviewer("安")
    defined = reviewer.define("壘球", "一種球。", examples=["他在擲壘球。"], hypernym="s025")
    sense = defined["decisions"][0]["hyponym"]
    reviewer.define(sense=sense, add_examples=["垒球很硬。"])

    def examples():
        return sample.senses("壘球")[0]["senses"][0]["examples"]

    assert effects(reviewer.undo()) == ["reworded"]
    assert examples() == ["他在擲<壘球>。"]
    reviewer.redo()
    assert examples() == ["他在擲<壘球>。", "<壘球>很硬。"]
    history = [event["verdict"] for event in sample.log(sense=sense)]
    assert history == ["define", "accept", "correct", "undo", "redo"]


def test_review_errors_are_pythons_own(sample):
    reviewer = sample.reviewer("安")
    with pytest.raises(LookupError, match="no decision to undo"):
        reviewer.undo()
    with pytest.raises(LookupError, match="s999"):
        reviewer.accept("s999", "s025")
    with pytest.raises(ValueError, match="from 0 to 1"):
        reviewer.accept("s120", "s025", confidence=90)
    with pytest.raises(ValueError, match="either"):
        reviewer.reject("s120", "s025", not_a_kind=True, synonyms=True)
    with pytest.raises(ValueError, match="either"):
        sample.log(sense="s025", unsettled=True)
    with pytest.raises(ValueError, match="disputed"):
        sample.queue("pending")
    assert sample.log() == []


def test_a_queue_holds_still_while_it_is_judged(sense_workspace, workspace):
    reviewed = ciyi.Workspace(shutil.copytree(sense_workspace, workspace))
    before = reviewed.queue()
    assert before == command(workspace, "relations", "queue", "--json").json_lines()
    first, second = reviewed.queue(n=2)
    reviewer = reviewed.reviewer("安")
    reviewer.accept(first["hyponym"], first["hypernym"], confidence=first["confidence"])
    reviewer.reject(second["hyponym"], second["hypernym"], confidence=second["confidence"])
    assert reviewed.queue() == before[2:]
    assert reviewed.stale() == []
    accuracy = reviewed.accuracy()
    assert (accuracy["all"]["n"], accuracy["all"]["accepted"]) == (2, 1)
    assert accuracy == command(workspace, "relations", "accuracy", "--json").json()


def test_a_lost_log_is_noticed_and_restored(sample, tmp_path):
    sample.reviewer("安").accept("s120", "s025")
    log, file = sample.log(), tmp_path / "log.jsonl"
    assert sample.export_log(file) == 1
    (sample.path / "review.sqlite").write_bytes(b"")
    with pytest.raises(ValueError, match="restore"):
        sample.export_log(file, force=True)
    assert sample.restore_log() == log
    assert sample.log() == log

    other = ciyi.Workspace(tmp_path / "other")
    assert other.reviewer().import_decisions(file)["decisions"] == log


def test_an_exported_wordnet_has_the_decisions(sample, tmp_path):
    sample.reviewer("安").accept("s120", "s025")
    file = tmp_path / "out.xml"
    assert sample.export_wordnet(file)["accepted"] == 1
    with pytest.raises((OSError, ValueError), match="force"):
        sample.export_wordnet(file)
    other = ciyi.Workspace(tmp_path / "other")
    other.import_wordnet(file)
    assert other.senses("足球") == sample.senses("足球")
