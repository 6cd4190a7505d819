"""Chinese Wordnet itself: importing it, and the paper's linking method on it."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

import cwn
from process import ciyi
from slices import write_lines

Pair = tuple[str, str]


def head_links(data: Path) -> dict[Pair, set[Pair]]:
    """For each word and its ending, the (hyponym, hypernym) senses that the wordnet links."""
    senses = {sense["cwn_id"]: sense for sense in cwn.senses(data)}
    links: set[Pair] = set()
    for this, sense in senses.items():
        links |= {(this, other) for _, other in sense["relations"].get("hypernym", [])}
        links |= {(other, this) for _, other in sense["relations"].get("hyponym", [])}
    gold = defaultdict(set)
    for link in links:
        if all(end in senses for end in link):
            word, head = (senses[end]["lemma"] for end in link)
            if word != head and word.endswith(head):
                gold[word, head].add(link)
    return gold


def cut_down(data: Path, lemmas: set[str], folder: Path) -> Path:
    """An export of these lemmas only, which takes seconds to encode."""
    folder.mkdir()
    for name in cwn.FILES:
        words = cwn.read(data / "cwn" / name)
        kept = {word: senses for word, senses in words.items() if word in lemmas}
        (folder / name).write_text(json.dumps(kept, ensure_ascii=False), encoding="utf-8")
    return folder


def test_the_whole_export_imports(workspace: Path, data: Path) -> None:
    ciyi(workspace, "wordnet", "import", data / "cwn")
    for query in ("電腦", "电脑"):
        shown = ciyi(workspace, "wordnet", "show", query).stdout
        assert "06613601" in shown
        assert "設備" in shown


def test_the_papers_method_finds_head_links(workspace: Path, data: Path, tmp_path: Path) -> None:
    gold = head_links(data)
    assert len(gold) == 151
    lemmas = {lemma for pair in gold for lemma in pair}
    ciyi(workspace, "wordnet", "import", cut_down(data, lemmas, tmp_path / "cwn"))
    ciyi(workspace, "senses", "build")
    pairs = write_lines(tmp_path / "pairs.tsv", map("\t".join, sorted(gold)))
    ranked = ciyi(workspace, "relations", "rank", "--pairs", pairs, "--method", "paper", "--json")
    rows = [json.loads(line) for line in ranked.stdout.splitlines()]
    assert len(rows) == len(gold)
    right = sum(
        (best["hyponym"], best["hypernym"]) in gold[row["word"], row["head"]]
        for row in rows
        for best in row["pairs"][:1]
    )
    assert right / len(gold) == pytest.approx(0.69, abs=0.03)
