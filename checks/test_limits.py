"""Input past a limit is refused within a cap on memory and on processor time."""

import gzip
import resource
import subprocess

import pytest

from process import ciyi_command

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
CASES = {
    "rows": ("vectors import --name=m", b"1000000000000 300\na 1\n", "at most"),
    "promised.bin": ("vectors import --name=m", b"99999999 16000\na \0\0\0\0", "cut short"),
    "laughs.xml": (
        "wordnet import",
        f'<!DOCTYPE a [<!ENTITY e0 "a">{LAUGHS}]><a>&e9;</a>'.encode(),
        "entities",
    ),
    "deep.xml": ("wordnet import", b"<a>" * 1_000_000, "too deeply"),
    "deep.pyobj": ("wordnet import", b"\x80\x02)" + b"\x85" * 1_000_000 + b".", "no CwnGraph"),
    "line.gz": ("segment", gzip.compress(b"a" * 2**20) * 4000, "longer than 256 MB"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_is_cheap(workspace, tmp_path, name):
    command, contents, message = CASES[name]
    (tmp_path / name).write_bytes(contents)
    words = ciyi_command(workspace, *command.split(), tmp_path / name, "--threads=2")
    done = subprocess.run(words, preexec_fn=cap, capture_output=True, encoding="utf-8")
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr
