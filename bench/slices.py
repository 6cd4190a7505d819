"""Fixed slices of the data, made once and kept under target/bench."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import zstandard

import cwn
from process import ciyi
from setting import CACHE


def cached(name: str, write: Callable[[Path], object]) -> Path:
    """The cached file or folder `name`. An interrupted `write` leaves nothing under that name."""
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"partial-{name}")
        write(partial)
        partial.replace(path)
    return path


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def news(data: Path, paragraphs: int) -> Path:
    """The first paragraphs of the news corpus, which is shuffled. Each has about 70 words."""

    def write(path: Path) -> None:
        with zstandard.open(data / "news" / "part-0.txt.zst", "rt", encoding="utf-8") as lines:
            path.write_text("".join(islice(lines, paragraphs)), encoding="utf-8")

    return cached(f"news-{paragraphs}.txt", write)


def segmented_news(data: Path, paragraphs: int) -> Path:
    """The same in words, without repeated lines: ciyi would skip those, and a peer would not."""

    def write(path: Path) -> None:
        words = ciyi(CACHE / "workspace", "segment", news(data, paragraphs)).stdout
        write_lines(path, dict.fromkeys(filter(None, words.split("\n"))))

    return cached(f"news-{paragraphs}.words.txt", write)


def examples(data: Path, count: int) -> Path:
    """Marked sentences from Chinese Wordnet."""
    return cached(f"cwn-{count}.txt", lambda path: write_lines(path, cwn.examples(data, count)))
