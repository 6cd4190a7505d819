"""Where things are, and what a job is given."""

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
CACHE = TARGET / "bench"


def data_folder() -> Path:
    """The folder that holds `news`, `cwn`, `wikipedia` and `benchmarks`."""
    return Path(os.environ.get("CIYI_DATA") or ROOT.parent / "shared" / "data").resolve()


@dataclass(frozen=True)
class Setting:
    data: Path
    scratch: Path
    """An empty folder, removed after the job."""
    threads: int
    quick: bool
    workspace: Path | None
    """A workspace with the news and CWN, whose vectors are used in place of building them again."""
