"""Commands whose time goes on reading and writing files."""

import json
from importlib.metadata import version

import cwn
import served
import slices
from process import ciyi, example, median_run, peer
from report import Row, Side
from setting import Setting


def segment(setting: Setting) -> list[Row]:
    text = slices.news(setting.data, 4_000 if setting.quick else 230_000)
    command = ["segment", text, "--threads", setting.threads]
    ours = median_run(lambda: ciyi(setting.scratch, *command, keep_output=False), 3)
    theirs = median_run(lambda: example("jieba_alone", text), 3)
    job = f"segment, {text.stat().st_size / 1e6:.0f} MB"
    return [Row(job, "jieba-rs on one thread", "", ours.side(), theirs.side())]


def vectors(setting: Setting) -> list[Row]:
    workspace, gensim = served.workspace(setting), f"gensim {version('gensim')}"
    text, own_format = setting.scratch / "word.txt", setting.scratch / "word.kv"
    ciyi(workspace, "vectors", "export", "word", text)
    reading = ciyi(setting.scratch / "ws", "vectors", "import", text, "--name=copy")
    their_run = peer("gensim_convert", text, own_format)
    their_reading = Side(their_run.json(), their_run.peak_bytes)
    near = median_run(lambda: ciyi(workspace, "near", "中国", "--threads", setting.threads))
    their_near = median_run(lambda: peer("gensim_near", own_format, "中国"))
    job = f"vectors import, {text.stat().st_size / 1e6:.0f} MB of text"
    return [
        Row(job, gensim, "", reading.side(), their_reading),
        Row("near, cold", f"{gensim}, mapped", "", near.side(), their_near.side()),
    ]


def wordnet(setting: Setting) -> list[Row]:
    """CWN, and ten copies of it as one lexicon."""
    rows = []
    for copies in (1, 10):
        folder = setting.scratch / str(copies)
        folder.mkdir()
        for name in cwn.FILES:
            words = cwn.read(setting.data / "cwn" / name)
            copied = {
                word + "·" * copy: [renamed(sense, copy) for sense in senses]
                for copy in range(copies)
                for word, senses in words.items()
            }
            (folder / name).write_text(json.dumps(copied, ensure_ascii=False), encoding="utf-8")
        xml = folder / "out.xml"
        for job, done in {
            "import": ciyi(folder / "first", "wordnet", "import", folder),
            "export, WN-LMF": ciyi(folder / "first", "wordnet", "export", xml),
            "import, WN-LMF": ciyi(folder / "second", "wordnet", "import", xml),
        }.items():
            rows.append(Row(f"wordnet {job}, CWN × {copies}", "", "", done.side(), None))
    return rows


def renamed(sense: cwn.Sense, copy: int) -> cwn.Sense:
    relations = {
        kind: [[lemma, f"{copy}{other}"] for lemma, other in links]
        for kind, links in sense["relations"].items()
    }
    names = {"lemma": sense["lemma"] + "·" * copy, "cwn_id": f"{copy}{sense['cwn_id']}"}
    return {**sense, **names, "relations": relations}
