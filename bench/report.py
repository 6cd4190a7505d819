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
    accuracy: str

    def cost(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_bytes / 1e6:,.0f} MB"


@dataclass(frozen=True)
class Row:
    job: str
    peer_name: str
    measure: str
    """What the two sides' `accuracy` holds."""
    ciyi: Side
    peer: Side


def table(rows: list[Row]) -> str:
    lines = [["job", "ciyi", "peer", "ratio", "accuracy"], ["---"] * 5]
    lines += [
        [
            row.job,
            row.ciyi.cost(),
            f"{row.peer_name}: {row.peer.cost()}",
            f"{row.peer.seconds / row.ciyi.seconds:.2f}×",
            f"{row.measure}: ciyi {row.ciyi.accuracy}; peer {row.peer.accuracy}",
        ]
        for row in rows
    ]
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
