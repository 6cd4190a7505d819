"""Context vectors beside ONNX Runtime. Start-up and model loading count for ciyi only."""

from importlib.metadata import version
from pathlib import Path

import bert
import slices
from process import ciyi, peer
from report import Row, Side
from setting import Setting

# ciyi's precision, and the peer's.
PAIRS = [("int8", "int8"), ("int8", "f32"), ("f32", "f32")]


def run(setting: Setting) -> list[Row]:
    count = 200 if setting.quick else 5_000
    sentences = slices.examples(setting.data, count)
    f32 = slices.cached("bert-f32.onnx", lambda path: peer("onnx_export", path))
    int8 = slices.cached("bert-int8.onnx", lambda path: peer("onnx_quantize", f32, path))
    reference = setting.scratch / "onnx-f32.npy"

    def accuracy(vectors: Path) -> str:
        cosines = bert.cosines(vectors, reference)
        return f"{cosines.mean():.5f} / {cosines.min():.5f}"

    def theirs(precision: str, model: Path) -> Side:
        out = setting.scratch / f"onnx-{precision}.npy"
        done = peer("onnx_embed", model, sentences, out, setting.threads)
        return Side(done.json()["seconds"], done.peak_bytes, accuracy(out))

    def ours(precision: str) -> Side:
        out = setting.scratch / f"ciyi-{precision}.npy"
        command = ["embed", "--precision", precision, "--threads", setting.threads, "--out", out]
        # Untimed, so that a first download is not measured.
        ciyi(setting.scratch / "ws", *command, slices.examples(setting.data, 1))
        done = ciyi(setting.scratch / "ws", *command, sentences, "--force")
        return Side(done.seconds, done.peak_bytes, accuracy(out))

    their_sides = {"f32": theirs("f32", f32), "int8": theirs("int8", int8)}
    our_sides = {precision: ours(precision) for precision in ("f32", "int8")}
    return [
        Row(
            job=f"embed, {our_precision}, {count:,} sentences",
            peer_name=f"ONNX Runtime {version('onnxruntime')} {their_precision}",
            measure="mean / worst cosine against the peer's f32",
            ciyi=our_sides[our_precision],
            peer=their_sides[their_precision],
        )
        for our_precision, their_precision in PAIRS
    ]
