"""A file system without `flock`, as some network ones are. A preloaded library stands in for it."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from test_fetch import mirror as mirror

from process import RunError, ciyi, ciyi_command
from setting import ROOT
from slices import write_lines

SHIM = "#include <errno.h>\nint flock(int file, int operation) { errno = FAULT; return -1; }\n"


@pytest.fixture(scope="module", params=["ENOSYS", "ENOLCK", "EOPNOTSUPP"])
def no_locks(request, tmp_path_factory) -> dict[str, str]:
    library = tmp_path_factory.mktemp("shim") / "no_flock.so"
    compiler = ["cc", "-shared", "-fPIC", f"-DFAULT={request.param}", "-xc", "-", "-o", library]
    subprocess.run(compiler, input=SHIM, text=True, check=True)
    return {"LD_PRELOAD": str(library)}


@pytest.fixture
def out(tmp_path: Path) -> Path:
    """A file to write, alone in its folder."""
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "file.xml"


def start_embedding(workspace, out, env):
    """Returns once the command has begun its file, and is waiting for lines."""
    before = set(out.parent.iterdir())
    command = ciyi_command(workspace, "embed", "-", "--out", out)
    process = subprocess.Popen(
        command, env=os.environ | env, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    while not set(out.parent.glob(".*.partial[0-9]*")) - before:
        assert process.poll() is None, process.stderr.read()
    return process


def test_a_file_is_written_and_nothing_is_left_beside_it(small_workspace, out, no_locks):
    ciyi(small_workspace, "wordnet", "export", out, env=no_locks)
    assert out.read_text("utf-8") == ciyi(small_workspace, "wordnet", "export", "-").stdout
    assert list(out.parent.iterdir()) == [out]


def test_two_writers_never_mix_and_a_killed_one_is_cleared_up(workspace, out, no_locks):
    with start_embedding(workspace, out, no_locks) as killed:
        killed.kill()
    with (
        start_embedding(workspace, out, no_locks) as earlier,
        start_embedding(workspace, out, no_locks) as later,
    ):
        assert "another command is writing" in earlier.communicate("<a>\n")[1]
        assert not out.exists()
        later.communicate("<a>\n<b>\n")
    assert len(np.load(out)) == 2
    assert list(out.parent.iterdir()) == [out]


def test_embedding_needs_no_lock(workspace, tmp_path, out, no_locks):
    lines = write_lines(tmp_path / "lines.txt", ["她在院子裡彈<鋼琴>給我們聽。"])
    ciyi(workspace, "embed", lines, "--out", out, env=no_locks)
    ciyi(workspace, "embed", lines, "--out", tmp_path / "expected")
    assert out.read_bytes() == (tmp_path / "expected").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        ["wordnet", "import", ROOT / "crates/ciyi-wordnet/data/sample.tsv", "--force"],
        ["relations", "accept", "s120", "s025", "--reviewer=安"],
        ["fetch", "benchmarks"],
    ],
    ids=["slot", "verdict", "download"],
)
def test_what_needs_a_lock_says_what_to_do(small_workspace, workspace, no_locks, mirror, command):
    shutil.copytree(small_workspace, workspace)
    command = [*command, "--mirror", mirror] if "fetch" in command else command
    with pytest.raises(RunError, match=r"cannot lock files; keep the workspace \(--workspace\)"):
        ciyi(workspace, *command, env=no_locks)
    assert ciyi(workspace, "relations", "log", "--json", env=no_locks).stdout == ""
    ciyi(workspace, *command)
