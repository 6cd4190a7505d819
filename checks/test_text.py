"""Readings and word boundaries against public test sets, on which nothing is fitted."""

from itertools import accumulate, pairwise

import pytest

from process import ciyi
from slices import write_lines


def segment(lines, folder, *options):
    text = write_lines(folder / "text.txt", lines)
    return ciyi(folder, "segment", text, "--json", *options).json_lines()


def test_polyphones(data, tmp_path):
    sentences, readings = (
        (data / "benchmarks" / f"cpp-dev.{end}").read_text(encoding="utf-8").splitlines()
        for end in ("sent", "lb")
    )
    lines = segment([text.replace("▁", "") for text in sentences], tmp_path, "--unit=char")
    right = sum(
        token["pinyin"] == [reading.replace("u:", "v")]
        for text, reading, tokens in zip(sentences, readings, lines, strict=True)
        for token in tokens
        if token["start"] == text.index("▁")
    )
    print(f"accuracy {right / len(readings):.4f}")
    assert right / len(readings) >= 0.90


@pytest.mark.parametrize("treebank", ["gsdsimp", "gsd"])
def test_word_f1(data, tmp_path, treebank):
    text = (data / "benchmarks" / f"zh_{treebank}-ud-dev.conllu").read_text(encoding="utf-8")
    sentences = [
        [line.split("\t")[1] for line in block.splitlines() if line[:1].isdigit()]
        for block in text.strip().split("\n\n")
    ]
    gold = {
        (line, *span)
        for line, words in enumerate(sentences)
        for span in pairwise(accumulate(map(len, words), initial=0))
    }
    found = {
        (line, token["start"], token["end"])
        for line, tokens in enumerate(segment(map("".join, sentences), tmp_path))
        for token in tokens
    }
    f1 = 2 * len(gold & found) / (len(gold) + len(found))
    print(f"F1 {f1:.4f}")
    assert f1 >= 0.81
