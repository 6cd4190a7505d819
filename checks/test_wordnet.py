"""Importing Chinese Wordnet itself."""

from pathlib import Path

import cwn
from process import ciyi


def test_the_whole_export_imports(workspace: Path, data: Path) -> None:
    imported = ciyi(workspace, "wordnet", "import", data / "cwn", "--json").json()
    assert imported["senses"] == len({sense["cwn_id"] for sense in cwn.senses(data)})
    for query in ("電腦", "电脑"):
        shown = ciyi(workspace, "wordnet", "show", query).stdout
        assert "06613601" in shown
        assert "設備" in shown
