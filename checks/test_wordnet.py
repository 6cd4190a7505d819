"""Chinese Wordnet itself: importing it, and the paper's linking method on it."""

from pathlib import Path

import pytest

import cwn
from process import ciyi
from slices import write_lines


def test_the_whole_export_imports(workspace: Path, data: Path) -> None:
    ciyi(workspace, "wordnet", "import", data / "cwn")
    for query in ("電腦", "电脑"):
        shown = ciyi(workspace, "wordnet", "show", query).stdout
        assert "06613601" in shown
        assert "設備" in shown


def test_the_papers_method_finds_head_links(workspace: Path, data: Path, tmp_path: Path) -> None:
    gold = {pair: links for pair, links in cwn.hypernyms(data).items() if pair[0].endswith(pair[1])}
    assert len(gold) == 151
    lemmas = {lemma for pair in gold for lemma in pair}
    # These lemmas alone take seconds to encode.
    part = cwn.edition(data, tmp_path / "cwn", lambda s: s if s["lemma"] in lemmas else None)
    ciyi(workspace, "wordnet", "import", part)
    ciyi(workspace, "senses", "build")
    pairs = write_lines(tmp_path / "pairs.tsv", map("\t".join, sorted(gold)))
    ranked = ciyi(workspace, "relations", "rank", "--pairs", pairs, "--method", "paper", "--json")
    rows = ranked.json_lines()
    assert len(rows) == len(gold)
    right = sum(
        (best["hyponym"], best["hypernym"]) in gold[row["word"], row["head"]]
        for row in rows
        for best in row["pairs"][:1]
    )
    assert right / len(gold) == pytest.approx(0.69, abs=0.03)
