"""Word vectors trained on real text, against gensim and pyarrow."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from gensim.models import KeyedVectors

import slices
from process import ciyi, peer


def train(workspace: Path, corpus: Path, seed: int = 7) -> bytes:
    """Trains repeatably, and returns the vectors in word2vec's binary format."""
    options = ["--unit=word", "--dim=50", "--epochs=2", "--threads=1", f"--seed={seed}"]
    ciyi(workspace, "train", corpus, *options)
    out = workspace.with_suffix(".bin")
    ciyi(workspace, "vectors", "export", "word", out, "--binary")
    return out.read_bytes()


@pytest.fixture(scope="module")
def corpus(data: Path) -> Path:
    return slices.news(data, 4_000)


@pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])
def test_gensim_loads_the_export_and_agrees(workspace: Path, corpus: Path, binary: bool) -> None:
    train(workspace, corpus)
    out = workspace.with_name("export")
    ciyi(workspace, "vectors", "export", "word", out, *(["--binary"] if binary else []))
    vectors = KeyedVectors.load_word2vec_format(str(out), binary=binary)
    queries = [
        ("中国", ["中国"], []),
        ("经济 发展", ["经济", "发展"], []),
        ("北京 + 美国 - 中国", ["北京", "美国"], ["中国"]),
    ]
    for query, positive, negative in queries:
        rows = ciyi(workspace, "near", query, "-n", 10, "--json").json()["neighbours"]
        ours = [row for row in rows if row["word"] != query]
        theirs = dict(vectors.most_similar(positive, negative, topn=30))
        assert len(ours) >= 9
        # Words whose cosines all but tie may change places.
        cosines = [row["cosine"] for row in ours]
        np.testing.assert_allclose(cosines, list(theirs.values())[: len(ours)], atol=1e-4)
        np.testing.assert_allclose(cosines, [theirs[row["word"]] for row in ours], atol=1e-4)


def test_one_thread_and_a_seed_repeat_exactly(tmp_path: Path, corpus: Path) -> None:
    first = train(tmp_path / "first", corpus)
    same = train(tmp_path / "again", corpus) == first
    differs = train(tmp_path / "other", corpus, seed=8) != first
    assert same
    assert differs


@pytest.mark.parametrize("compression", ["snappy", "zstd"])
def test_parquet_is_read_as_its_text_is(tmp_path: Path, corpus: Path, compression: str) -> None:
    lines = corpus.read_text(encoding="utf-8").rstrip("\n").split("\n")
    articles = ["\n".join(lines[first : first + 5]) for first in range(0, len(lines), 5)]
    table = pa.table({"title": ["标题"] * len(articles), "text": articles})
    parquet = tmp_path / "corpus.parquet"
    pq.write_table(table, parquet, row_group_size=300, compression=compression)

    # The vectors differ, since training shuffles chunks, and those end where a read does.
    def stored(workspace: Path, source: Path) -> object:
        train(workspace, source)
        [model] = ciyi(workspace, "info", "--json").json()["models"]
        return {**model["corpus"], "sources": None}

    assert stored(tmp_path / "parquet", parquet) == stored(tmp_path / "text", corpus)


def write_analogies(vectors: KeyedVectors, path: Path) -> Path:
    """Questions that gensim gets about half of. So small a model gets none of a public set."""
    words = [word for word in vectors.index_to_key if word.isalpha()][:150]
    lines = [": planted"]
    for a, b, c in zip(words[::3], words[1::3], words[2::3], strict=True):
        ranked = [word for word, _ in vectors.most_similar([b, c], [a], topn=10)]
        lines += [f"{a} {b} {c} {d}" for d in (ranked[0], ranked[-1]) if d.isalpha()]
    return slices.write_lines(path, lines)


def test_scores_are_gensims(workspace: Path, corpus: Path, data: Path) -> None:
    train(workspace, corpus)
    file = workspace.with_suffix(".bin")
    vectors = KeyedVectors.load_word2vec_format(str(file), binary=True)
    analogies = write_analogies(vectors, workspace.with_name("analogies.txt"))
    sets = [data / "benchmarks" / "wordsim-240.txt", analogies]
    theirs = peer("gensim_score", file, "word", *sets).json()
    assert all(theirs)
    similarity, analogy = ciyi(workspace, "vectors", "eval", "word", *sets, "--json").json()
    assert [similarity["spearman"], analogy["cos_add"]] == pytest.approx(theirs, abs=1e-3)
