"""Checks of the release build against real data, the real model and Python peers.

They fail when any of those is missing: a skipped check would pass for a good one.
"""

from pathlib import Path

import pytest

from setting import data_folder


@pytest.fixture(scope="session")
def data() -> Path:
    folder = data_folder()
    assert folder.is_dir(), f"{folder} is missing; name the data folder with CIYI_DATA"
    return folder


@pytest.fixture
def workspace(tmp_path: Path) -> Path:
    return tmp_path / "workspace"
