"""The table of results, and the machine that gave them."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Side:
    seconds: float
    peak_bytes: int
    accuracy: str = ""

    def cost(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1e3:.2f} ms"
        return f"{time}, {self.peak_bytes / 1e6:,.0f} MB"


@dataclass(frozen=True)
class Row:
    job: str
    peer_name: str
    measure: str
    """What the two sides' `accuracy` holds."""
    ciyi: Side
    peer: Side | None

    def cells(self) -> list[str]:
        accuracy = self.measure and f"{self.measure}: ciyi {self.ciyi.accuracy}"
        if self.peer is None:
            return [self.job, self.ciyi.cost(), "", "", accuracy]
        return [
            self.job,
            self.ciyi.cost(),
            f"{self.peer_name}: {self.peer.cost()}",
            f"{self.peer.seconds / self.ciyi.seconds:.2f}×",
            accuracy and f"{accuracy}; peer {self.peer.accuracy}",
        ]


def table(rows: list[Row]) -> str:
    lines = [["job", "ciyi", "peer", "ratio", "accuracy"], ["---"] * 5]
    lines += [row.cells() for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def machine(threads: int) -> str:
    path = Path("/proc/cpuinfo")
    info = path.read_text() if path.exists() else ""
    name = re.search(r"model name\s*: (.*)", info)
    wanted = ("avx2", "avx512f", "avx512_vnni", "avx_vnni", "asimddp", "i8mm")
    features = ", ".join(feature for feature in wanted if feature in info.split())
    forced = os.environ.get("CIYI_SIMD")
    return (
        f"{name[1] if name else platform.processor()} ({features or platform.machine()}), "
        f"{threads} threads on {os.cpu_count()} cores, {platform.system()}, "
        f"Python {platform.python_version()}{f', CIYI_SIMD={forced}' if forced else ''}"
    )
