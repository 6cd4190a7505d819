"""Context vectors beside ONNX Runtime. Start-up and model loading count for ciyi only."""

import re
from importlib.metadata import version
from pathlib import Path

import bert
import slices
from process import Run, ciyi, median_run, peer
from report import Row, Side
from setting import Setting

ONNX = f"ONNX Runtime {version('onnxruntime')}"


def onnx_model(precision: str) -> Path:
    f32 = slices.cached("bert-f32.onnx", lambda path: peer("onnx_export", path))
    if precision == "f32":
        return f32
    return slices.cached("bert-int8.onnx", lambda path: peer("onnx_quantize", f32, path))


def ours(setting: Setting, sentences: Path, *options: object, simd: str = "") -> Run:
    out = ["--out", setting.scratch / "out.npy", "--force"]
    return ciyi(setting.scratch / "ws", "embed", sentences, *out, *options, env={"CIYI_SIMD": simd})


def theirs(setting: Setting, sentences: Path, precision: str, threads: int) -> Run:
    return peer(
        "onnx_embed", onnx_model(precision), sentences, setting.scratch / "out.npy", threads
    )


def after_loading(done: Run) -> Run:
    return Run("", done.json()["seconds"], done.peak_bytes)


def run(setting: Setting) -> list[Row]:
    count, threads = 200 if setting.quick else 5_000, setting.threads
    sentences, one = slices.examples(setting.data, count), slices.examples(setting.data, 1)
    out, reference = setting.scratch / "out.npy", setting.scratch / "reference.npy"

    def scored(done: Run) -> Side:
        if not reference.exists():
            reference.write_bytes(out.read_bytes())
        cosines = bert.cosines(out, reference)
        return Side(done.seconds, done.peak_bytes, f"{cosines.mean():.5f} / {cosines.min():.5f}")

    cold = median_run(lambda: ours(setting, one, "--threads", threads))
    their_cold = median_run(lambda: theirs(setting, one, "int8", threads))
    rows = [Row("embed, one sentence, cold", f"{ONNX} int8", "", cold.side(), their_cold.side())]
    for precision in ("f32", "int8"):
        peers = scored(after_loading(theirs(setting, sentences, precision, threads)))
        own = scored(ours(setting, sentences, "--threads", threads, "--precision", precision))
        measure = "mean / worst cosine against the peer's f32"
        job = f"embed, {precision}, {count:,} sentences"
        rows.append(Row(job, f"{ONNX} {precision}", measure, own, peers))
    return rows


def shapes(setting: Setting) -> list[Row]:
    """Some 15,000 tokens each. ONNX Runtime cannot be held to AVX2, so there it keeps AVX-512."""
    usual = slices.examples(setting.data, 400)
    text = re.sub("[^一-鿿，。]", "", usual.read_text(encoding="utf-8"))

    def of_length(n: int) -> Path:
        lines = (text[at : at + n] for at in range(0, len(text) - n, n))
        marked = (f"{line[:2]}<{line[2:4]}>{line[4:]}" for line in lines)
        return slices.write_lines(setting.scratch / f"{n}.txt", marked)

    ours(setting, slices.examples(setting.data, 1))
    rows = []
    for name, sentences, threads, simd in [
        ("6 tokens", of_length(6), setting.threads, ""),
        ("12 tokens", of_length(12), setting.threads, ""),
        ("500 tokens", of_length(500), setting.threads, ""),
        ("1 thread", usual, 1, ""),
        ("AVX2 beside AVX-512", usual, setting.threads, "avx2"),
    ]:
        own = ours(setting, sentences, "--threads", threads, simd=simd)
        peers = after_loading(theirs(setting, sentences, "int8", threads))
        rows.append(Row(f"embed, int8, {name}", f"{ONNX} int8", "", own.side(), peers.side()))
    return rows
