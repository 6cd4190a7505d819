"""The encoder against PyTorch."""

from pathlib import Path

import pytest

import bert
import cwn
from process import ciyi, peer
from slices import write_lines


@pytest.fixture(scope="module")
def sentences(data: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    lines = [*cwn.examples(data, 200), "他說：“我的<iPhone>比‘NASA’的電腦還快。”"]
    return write_lines(tmp_path_factory.mktemp("encoder") / "sentences.txt", lines)


@pytest.fixture(scope="module")
def reference(sentences: Path) -> Path:
    path = sentences.with_name("pytorch.npy")
    peer("torch_embed", sentences, path)
    return path


@pytest.mark.parametrize("env", [{}, {"CIYI_SIMD": "avx2"}], ids=["best", "avx2"])
@pytest.mark.parametrize(
    ("precision", "mean", "worst"), [("f32", 0.99999, 0.99999), ("int8", 0.999, 0.995)]
)
def test_vectors_match_pytorch(
    workspace: Path,
    sentences: Path,
    reference: Path,
    env: dict[str, str],
    precision: str,
    mean: float,
    worst: float,
) -> None:
    out = workspace.with_name("ciyi.npy")
    ciyi(workspace, "embed", sentences, "--out", out, "--precision", precision, env=env)
    cosines = bert.cosines(out, reference)
    assert cosines.mean() >= mean
    assert cosines.min() >= worst
