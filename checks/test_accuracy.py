"""Floors for the fitted models, with the real BERT, on items that they were not fitted on.

docs/install.md has what each model scores, and what it scores when it is broken.
"""

import csv
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import pytest

import cwn
from held_out import HeldOut
from process import ciyi
from setting import ROOT
from slices import write_lines

# For a word and a head, the ids of their right sense pairs.
Gold = dict[tuple[str, str], set[tuple[str, str]]]

# Encoding takes nearly all the time, and a few heads have most of the senses.
MOST_HEAD_SENSES = 10
MOST_CONFIDENT = 50
HELD_OUT = 500


@dataclass(frozen=True)
class Part:
    """A workspace with a part of Chinese Wordnet, and what was kept from it."""

    workspace: Path
    export: Path
    other_links: Gold
    sample: Gold
    """Model-labelled words. One that is no kind of its head has no right pair."""
    held: HeldOut


def read_table(path: Path) -> list[dict[str, str]]:
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_sample(data: Path) -> Gold:
    return {
        (row["word"], row["word"][-1]): set(re.findall(r"([^,]+)>([^,]+)", row["pairs"]))
        for row in read_table(data / "labels" / "kind-of-head.tsv")
        if row["kind_of_head"] != "unsure"
    }


def labelled_words() -> set[str]:
    """Those that the built-in weights were fitted on."""
    return {row["word"] for row in read_table(ROOT / "crates/ciyi-relations/data/labels.tsv")}


def without_links_from(hidden: set[str], sense: cwn.Sense) -> cwn.Sense:
    """The export has a link at either end, or at both."""
    relations = dict(sense["relations"])
    if sense["cwn_id"] in hidden:
        relations["hypernym"] = []
    relations["hyponym"] = [end for end in relations.get("hyponym", []) if end[1] not in hidden]
    return {**sense, "relations": relations}


@pytest.fixture(scope="module")
def head_links(data: Path) -> Gold:
    links = cwn.hypernyms(data)
    return {(word, head): links[word, head] for word, head in links if word.endswith(head)}


@pytest.fixture(scope="module")
def linked_workspace(
    data: Path, head_links: Gold, tmp_path_factory: pytest.TempPathFactory
) -> Path:
    """With the lemmas of those links alone."""
    lemmas = {lemma for pair in head_links for lemma in pair}
    folder = tmp_path_factory.mktemp("linked")
    export = cwn.edition(data, folder / "cwn", lambda s: s if s["lemma"] in lemmas else None)
    ciyi(folder / "workspace", "wordnet", "import", export)
    ciyi(folder / "workspace", "senses", "build")
    return folder / "workspace"


@pytest.fixture(scope="module")
def part(
    data: Path, head_links: Gold, linked_workspace: Path, tmp_path_factory: pytest.TempPathFactory
) -> Part:
    senses = cwn.senses(data)
    links = cwn.hypernyms(data)
    sense_count = Counter(sense["lemma"] for sense in senses)
    linked = {lemma for pair in head_links for lemma in pair}
    sample = {
        (word, head): right
        for (word, head), right in read_sample(data).items()
        if head in linked or sense_count[head] <= MOST_HEAD_SENSES
    }
    taken = labelled_words() | {word for word, _ in sample | head_links}
    other_links = {
        (word, head): right
        for (word, head), right in links.items()
        if word not in taken
        and sense_count[word] == 1
        and 2 < sense_count[head] <= MOST_HEAD_SENSES
    }

    asked = [*sample, *head_links, *other_links]
    words = {word for word, _ in asked}
    lemmas = words | {head for _, head in asked}
    hidden = {sense["cwn_id"] for sense in senses if sense["lemma"] in words}
    core = [sense for sense in senses if sense["lemma"] in lemmas]
    held = HeldOut([sense for sense in core if sense["lemma"] not in linked], HELD_OUT)
    # What the features see around those senses. Its examples would double the time.
    modifiers = {word.removesuffix(head) for word, head in sample}
    related = {id for sense in core for ends in sense["relations"].values() for _, id in ends}

    def change(sense: cwn.Sense) -> cwn.Sense | None:
        sense = without_links_from(hidden, sense)
        if sense["lemma"] in lemmas:
            return held.without(sense)
        if sense["lemma"] in modifiers or sense["cwn_id"] in related:
            return {**sense, "examples": []}
        return None

    folder = tmp_path_factory.mktemp("accuracy")
    export = cwn.edition(data, folder / "cwn", change)
    # Built in two steps, so that on a slow machine no one test runs into pytest's time limit.
    workspace = shutil.copytree(linked_workspace, folder / "workspace")
    ciyi(workspace, "wordnet", "import", export)
    ciyi(workspace, "senses", "build")
    return Part(workspace, export, other_links, sample, held)


def assert_floor(are_right: list[bool], floor: float) -> None:
    print(f"right: {fmean(are_right):.3f} of {len(are_right)}")
    assert fmean(are_right) >= floor


def assert_calibrated(are_right: list[bool], confidences: list[float], within: float) -> None:
    print(f"right: {fmean(are_right):.3f} of {len(are_right)}, promised {fmean(confidences):.3f}")
    assert fmean(confidences) == pytest.approx(fmean(are_right), abs=within)


def test_nothing_is_fitted_on_the_words_that_are_kept_for_checking(
    data: Path, head_links: Gold
) -> None:
    reserved = (data / "labels" / "reserved.txt").read_text("utf-8").split()
    asked = [word for word, _ in read_sample(data) | head_links]
    assert labelled_words() & {*reserved, *asked} == set()


def ranked_first(workspace: Path, gold: Gold, folder: Path, *options: str) -> list[bool]:
    """For each word and head, whether a right pair is ranked first."""
    pairs = write_lines(folder / "pairs.tsv", map("\t".join, gold))
    done = ciyi(workspace, "relations", "rank", "--pairs", pairs, "--json", *options)
    firsts = [ranking["pairs"][0] for ranking in done.json_lines()]
    return [
        (first["hyponym"], first["hypernym"]) in right
        for first, right in zip(firsts, gold.values(), strict=True)
    ]


def test_the_papers_method_finds_head_links(
    linked_workspace: Path, head_links: Gold, tmp_path: Path
) -> None:
    are_right = ranked_first(linked_workspace, head_links, tmp_path, "--method=paper")
    assert len(are_right) == 151
    assert fmean(are_right) == pytest.approx(0.69, abs=0.03)


def test_the_ranker_finds_links_to_heads(part: Part, head_links: Gold, tmp_path: Path) -> None:
    gold = head_links | {pair: right for pair, right in part.sample.items() if right}
    assert_floor(ranked_first(part.workspace, gold, tmp_path), 0.78)


def test_the_ranker_finds_other_links(part: Part, tmp_path: Path) -> None:
    assert_floor(ranked_first(part.workspace, part.other_links, tmp_path), 0.79)


def test_the_confidence_picks_out_right_links(part: Part) -> None:
    best = {}
    for link in ciyi(part.workspace, "relations", "suggest", "--json").json_lines():
        if (link["word"], link["head"]) in part.sample:
            best.setdefault((link["word"], link["head"]), link)
    are_right = [
        (link["hyponym"], link["hypernym"]) in part.sample[pair] for pair, link in best.items()
    ]
    assert_floor(are_right[:MOST_CONFIDENT], 0.54)
    assert_calibrated(are_right, [link["confidence"] for link in best.values()], within=0.06)


def test_the_tagger_tags_held_out_examples(part: Part, tmp_path: Path) -> None:
    marked = part.held.write(tmp_path / "marked.txt")
    tags = [tag for [tag] in ciyi(part.workspace, "senses", "tag", marked, "--json").json_lines()]
    are_right = part.held.are_right(tag["sense"] for tag in tags)
    assert_floor(are_right, 0.76)
    assert_calibrated(are_right, [tag["confidence"] for tag in tags], within=0.07)


def test_the_papers_distance_tags_the_same_examples(part: Part, tmp_path: Path) -> None:
    workspace = shutil.copytree(part.workspace, tmp_path / "workspace")
    export = shutil.copytree(part.export, tmp_path / "cwn")
    by_distance = fmean(part.held.are_right(part.held.nearest_senses(workspace, export)))
    print(f"by the paper's distance: {by_distance:.3f}")
    assert by_distance == pytest.approx(0.70, abs=0.03)
