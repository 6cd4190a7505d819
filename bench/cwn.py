"""Reads the Chinese Wordnet export without ciyi's help."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

FILES = [f"cwn_web_data_{number}.json" for number in range(50)]
Sense = dict[str, Any]
Words = dict[str, list[Sense]]


def read(path: Path) -> Words:
    """The senses of each word in one file."""
    words: Words = json.loads(path.read_bytes())
    return words


def senses(data: Path) -> list[Sense]:
    files = (read(data / "cwn" / name) for name in FILES)
    return [sense for words in files for entry in words.values() for sense in entry]


def is_plain(example: str) -> bool:
    """Whether it is one line that marks exactly one span."""
    plain = r"[^<>＜＞〈〉\r\n]"
    return bool(re.fullmatch(rf"{plain}*<\w+>{plain}*", example))


def examples(data: Path, count: int) -> list[str]:
    """A fixed sample of distinct plain examples."""
    found = {text for sense in senses(data) for text in sense["examples"] if is_plain(text)}
    return random.Random(0).sample(sorted(found), count)


def hypernyms(data: Path) -> dict[tuple[str, str], set[tuple[str, str]]]:
    """For each two lemmas, the (hyponym, hypernym) senses that the wordnet links."""
    by_id = {sense["cwn_id"]: sense for sense in senses(data)}
    links: set[tuple[str, str]] = set()
    for this, sense in by_id.items():
        links |= {(this, other) for _, other in sense["relations"].get("hypernym", [])}
        links |= {(other, this) for _, other in sense["relations"].get("hyponym", [])}
    gold = defaultdict(set)
    for link in links:
        if all(end in by_id for end in link):
            word, head = (by_id[end]["lemma"] for end in link)
            if word != head:
                gold[word, head].add(link)
    return gold


def edition(data: Path, folder: Path, change: Callable[[Sense], Sense | None]) -> Path:
    """Writes an export with each sense changed, or left out."""
    folder.mkdir()
    for name in FILES:
        words = read(data / "cwn" / name)
        kept = {word: list(filter(None, map(change, entry))) for word, entry in words.items()}
        (folder / name).write_text(json.dumps(kept, ensure_ascii=False), encoding="utf-8")
    return folder
