"""What the jobs that time the server share: its model and the queries."""

import random
import re
from pathlib import Path

from gensim.models import KeyedVectors

import slices
from process import ciyi
from setting import Setting


def workspace(setting: Setting) -> Path:
    """One epoch is enough, since speed depends on the model's size alone."""
    if setting.workspace:
        return setting.workspace
    corpus = slices.news(setting.data, 4_000) if setting.quick else setting.data / "news"
    return slices.cached(
        f"{corpus.stem}-workspace",
        lambda path: ciyi(path, "train", corpus, "--unit=word", "--epochs=1"),
    )


def export(workspace: Path, folder: Path) -> tuple[Path, KeyedVectors]:
    """The word model in word2vec's binary format, and as gensim reads that."""
    path = folder / "word.bin"
    ciyi(workspace, "vectors", "export", "word", path, "--binary")
    return path, KeyedVectors.load_word2vec_format(str(path), binary=True)


def queries(vectors: KeyedVectors, count: int) -> list[str]:
    """A fixed sample of distinct common words in Han characters."""
    words = [word for word in vectors.index_to_key[:20_000] if re.fullmatch("[一-鿿]+", word)]
    return random.Random(0).sample(words, count)
