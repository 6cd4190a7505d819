"""Runs ciyi and its peers, each in a process of its own, and measures them alike."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from report import Side
from setting import ROOT, TARGET

BENCH = Path(__file__).resolve().parent
BINARY = Path(os.environ.get("CIYI_BIN") or TARGET / "release" / "ciyi").resolve()
# These force OpenBLAS onto slower kernels than the processor has.
HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class RunError(Exception):
    """A command failed."""


@dataclass(frozen=True)
class Run:
    stdout: str
    seconds: float
    peak_bytes: int

    def side(self, accuracy: str = "") -> Side:
        return Side(self.seconds, self.peak_bytes, accuracy)

    def json(self) -> Any:
        return json.loads(self.stdout)

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.stdout.splitlines()]


def ciyi_command(workspace: Path, *args: object) -> list[str]:
    if not BINARY.is_file():
        raise RunError(f"{BINARY} is missing; build it with `cargo build --release`")
    return [str(word) for word in (BINARY, "-w", workspace, *args)]


def ciyi(
    workspace: Path, *args: object, env: Mapping[str, str] | None = None, keep_output: bool = True
) -> Run:
    """Runs the release build, or `CIYI_BIN`, with `env` added to its environment."""
    return _run(ciyi_command(workspace, *args), {**os.environ, **(env or {})}, keep_output)


def peer(name: str, *args: object, env: Mapping[str, str] | None = None) -> Run:
    """Runs `peers/NAME.py`."""
    fair = {key: value for key, value in os.environ.items() if key not in HANDICAPS}
    return _run([sys.executable, "-m", f"peers.{name}", *args], {**fair, **(env or {})})


def example(name: str, *args: object) -> Run:
    """Builds and runs one of the Rust examples."""
    build = ["cargo", "build", "--quiet", "--release", "--workspace"]
    subprocess.run([*build, "--example", name], cwd=ROOT, check=True)
    return _run([TARGET / "release" / "examples" / name, *args], os.environ, keep_output=False)


def median_run(run: Callable[[], Run], times: int = 5) -> Run:
    """For commands too short to time once."""
    return sorted((run() for _ in range(times)), key=lambda done: done.seconds)[times // 2]


def _run(command: Sequence[object], env: Mapping[str, str], keep_output: bool = True) -> Run:
    words = [str(word) for word in command]
    with NamedTemporaryFile("r") as measures:
        done = subprocess.run(
            [sys.executable, "-S", "stopwatch.py", measures.name, *words],
            cwd=BENCH,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            raise RunError(f"`{' '.join(words)}` failed:\n{done.stderr[-4000:]}")
        seconds, peak_bytes = measures.read().split()
    return Run(done.stdout, float(seconds), int(peak_bytes))
