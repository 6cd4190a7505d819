"""Skip-gram beside gensim: both as whole processes, on the same file, at the same settings."""

from importlib.metadata import version
from pathlib import Path

import slices
from process import Run, ciyi, peer
from report import Row, Side
from setting import Setting

OPTIONS = {"dim": 200, "window": 7, "negative": 5, "sample": 1e-3, "epochs": 5, "min-count": 5}
SETS = ["wordsim-240", "wordsim-297", "cwe-analogy", "ca8-semantic", "ca8-morphological"]
UNITS = ["word", "char", "pinyin"]
GENSIM = f"gensim {version('gensim')}"
# The tokens are taken as they are, whatever their unit.
AS_GIVEN = ["--pretokenized", "--unit=word", "--keep-duplicates", "--force"]


def flags(setting: Setting, **changes: int) -> list[str]:
    options = {**OPTIONS, "threads": setting.threads, **changes}
    return [f"--{key}={value}" for key, value in options.items()]


def run(setting: Setting) -> list[Row]:
    """Each model on the tokens of the Python pipeline, and then that pipeline as a whole."""
    text = slices.news(setting.data, 4_000 if setting.quick else 58_000)
    workspace, vectors = setting.scratch / "ws", setting.scratch / "vectors.bin"
    corpora = [setting.scratch / f"{unit}.txt" for unit in UNITS]
    their_runs = [peer("python_tokens", text, *corpora)]

    def scored(training: Run, unit: str) -> Side:
        files = (setting.data / "benchmarks" / f"{name}.txt" for name in SETS)
        scores = peer("gensim_score", vectors, unit, *files).json()
        return Side(training.seconds, training.peak_bytes, " / ".join(f"{x:.3f}" for x in scores))

    rows = []
    for unit, corpus in zip(UNITS, corpora, strict=True):
        our_run = ciyi(workspace, "train", corpus, *AS_GIVEN, *flags(setting))
        ciyi(workspace, "vectors", "export", "word", vectors, "--binary", "--force")
        ours = scored(our_run, unit)
        their_runs.append(peer("gensim_train", corpus, vectors, *flags(setting)))
        job = f"train, {unit}, {len(corpus.read_bytes().split()) / 1e6:.1f}M tokens"
        rows.append(Row(job, GENSIM, " / ".join(SETS), ours, scored(their_runs[-1], unit)))
    whole = ciyi(workspace, "train", text, "--force", *flags(setting))
    theirs = Side(sum(r.seconds for r in their_runs), max(r.peak_bytes for r in their_runs))
    job = f"raw text to three models, {text.stat().st_size / 1e6:.0f} MB"
    return [*rows, Row(job, f"jieba, xpinyin and {GENSIM}", "", whole.side(), theirs)]


def shapes(setting: Setting) -> list[Row]:
    """Other settings and other lengths of line, for one epoch each."""
    corpus = slices.segmented_news(setting.data, 4_000 if setting.quick else 20_000)
    words = corpus.read_text(encoding="utf-8").split()
    threes = (" ".join(words[at : at + 3]) for at in range(0, len(words), 3))
    short = slices.write_lines(setting.scratch / "short.txt", threes)
    single = slices.write_lines(setting.scratch / "single.txt", [" ".join(words)])
    cases: list[tuple[str, Path, dict[str, int], dict[str, str]]] = [
        ("the usual settings", corpus, {}, {}),
        ("100 dimensions", corpus, {"dim": 100}, {}),
        ("300 dimensions", corpus, {"dim": 300}, {}),
        ("window 2, 15 negatives", corpus, {"window": 2, "negative": 15}, {}),
        ("1 thread", corpus, {"threads": 1}, {}),
        ("three-word lines", short, {}, {}),
        ("one line", single, {}, {}),
        ("AVX2", corpus, {}, {"CIYI_SIMD": "avx2", "OPENBLAS_CORETYPE": "Haswell"}),
    ]
    rows = []
    for name, file, changes, env in cases:
        options = flags(setting, epochs=1, **changes)
        ours = ciyi(setting.scratch / "ws", "train", file, *AS_GIVEN, *options, env=env)
        theirs = peer("gensim_train", file, setting.scratch / "vectors.bin", *options, env=env)
        job = f"train, {len(words) / 1e6:.1f}M tokens, 1 epoch, {name}"
        rows.append(Row(job, GENSIM, "", ours.side(), theirs.side()))
    return rows


def scale(setting: Setting) -> list[Row]:
    """The news once and ten times over, which is the size of the paper's corpus."""
    rows = []
    for copies in (1, 2 if setting.quick else 10):
        # With the threshold raised in step, the vocabulary stays the same.
        options = flags(setting, epochs=1, **{"min-count": 5 * copies})
        corpus = [setting.data / "news"] * copies
        workspace = setting.scratch / str(copies)
        done = ciyi(
            workspace, "train", *corpus, "--unit=word", "--keep-duplicates", "--json", *options
        )
        job = f"train, raw text, {done.json()['corpus']['tokens'] / 1e6:.0f}M tokens, 1 epoch"
        rows.append(Row(job, "", "", done.side(), None))
    return rows
