"""Reads the Chinese Wordnet export without ciyi's help."""

import json
import random
import re
from pathlib import Path
from typing import Any

FILES = [f"cwn_web_data_{number}.json" for number in range(50)]
Words = dict[str, list[dict[str, Any]]]


def read(path: Path) -> Words:
    """The senses of each word in one file."""
    words: Words = json.loads(path.read_bytes())
    return words


def senses(data: Path) -> list[dict[str, Any]]:
    files = (read(data / "cwn" / name) for name in FILES)
    return [sense for words in files for entry in words.values() for sense in entry]


def examples(data: Path, count: int) -> list[str]:
    """A fixed sample of distinct one-line examples that mark exactly one span."""
    plain = r"[^<>＜＞〈〉\r\n]"
    marked = re.compile(rf"{plain}*<\w+>{plain}*")
    found = {text for sense in senses(data) for text in sense["examples"] if marked.fullmatch(text)}
    return random.Random(0).sample(sorted(found), count)
