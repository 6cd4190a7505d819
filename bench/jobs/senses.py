"""Tagging and discovery on what the wordnet was built without. There is no peer.

Both need `--workspace`, with CWN's sense vectors and a corpus. They work on a linked copy of it,
whose build reuses the encoded sentences and fits everything again.
"""

import os
import random
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

import cwn
from held_out import HeldOut
from process import RunError, ciyi
from report import Row
from setting import Setting
from slices import write_lines


def rebuilt(setting: Setting, change: Callable[[cwn.Sense], cwn.Sense | None]) -> Path:
    if not setting.workspace:
        raise RunError("name a workspace that has sense vectors and a corpus with --workspace")
    copy = setting.scratch / "ws"
    for folder in ("senses/contexts", "corpora", "encoders"):
        skipped = shutil.ignore_patterns("lock")
        shutil.copytree(setting.workspace / folder, copy / folder, False, skipped, os.link)
    ciyi(copy, "wordnet", "import", cwn.edition(setting.data, setting.scratch / "cwn", change))
    ciyi(copy, "senses", "build")
    return copy


def tag(setting: Setting) -> list[Row]:
    held = HeldOut(cwn.senses(setting.data), 2000)
    workspace = rebuilt(setting, held.without)
    marked = held.write(setting.scratch / "marked.txt")
    done = ciyi(workspace, "senses", "tag", marked, "--json")
    tags = [words[0] for words in done.json_lines()]
    right = np.array(held.are_right(word["sense"] for word in tags))
    confidence = np.array([word["confidence"] for word in tags])
    bins = np.minimum(confidence * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, right - confidence)).sum() / len(right)

    plain = write_lines(setting.scratch / "plain.txt", sorted(held.texts))
    every_word = ciyi(workspace, "senses", "tag", plain, "--json", keep_output=False)
    embed = ciyi(workspace, "embed", marked, "--out", setting.scratch / "out.npy")

    paper = np.mean(held.are_right(held.nearest_senses(workspace, setting.scratch / "cwn")))
    scores = f"{right.mean():.3f} / {paper:.3f} / {confidence.mean():.3f} / {error:.3f}"
    measure = "right / by the paper's distance / mean confidence / calibration error"
    return [
        Row("tag, 2,000 held-out examples", "", measure, done.side(scores), None),
        Row("tag, every word of them", "ciyi embed", "", every_word.side(), embed.side()),
    ]


def discover(setting: Setting) -> list[Row]:
    links = cwn.hypernyms(setting.data)
    uppers = {head for _, head in links}
    first_sense = {sense["lemma"]: sense["cwn_id"] for sense in cwn.senses(setting.data)[::-1]}
    compounds = {word for word, head in links if word.endswith(head)}
    others = sorted({word for word, _ in links if len(word) > 1} - compounds - uppers)
    # A word that is another's head has to stay, for that one to be placed under it.
    heads = {head for word, head in links if word.endswith(head)}
    sets = {"head": sorted(compounds - heads), "other": random.Random(0).sample(others, 200)}
    hidden = {word for words in sets.values() for word in words}
    workspace = rebuilt(setting, lambda sense: None if sense["lemma"] in hidden else sense)

    def is_in_corpus(word: str) -> bool:
        try:
            return bool(ciyi(workspace, "concordance", word, "-n0", "--json").json()["count"] >= 5)
        except RunError:
            return False

    rows = []
    for name, words in sets.items():
        words = list(filter(is_in_corpus, words))
        done = ciyi(workspace, "discover", *words, "--json")
        scores = []
        for word, found in zip(words, done.json_lines(), strict=True):
            own = [h for w, h in links if w == word and (name == "other" or w.endswith(h))]
            gold = {upper for head in own for _, upper in links[word, head]}
            ranked = [
                hypernym["sense"]
                for hypernym in found["senses"][0]["hypernyms"]
                if name == "head" or hypernym["source"] == "neighbours"
            ]
            baseline = {first_sense[head] for head in own if word.endswith(head)}
            scores.append([bool(gold.intersection(s)) for s in (ranked[:1], ranked[:5], baseline)])
        shares = " / ".join(f"{share:.3f}" for share in np.mean(scores, axis=0))
        job = f"discover, {len(words)} hidden words with {name} links"
        rows.append(Row(job, "", "top 1 / top 5 / head's first sense", done.side(shares), None))
    count = 50 if setting.quick else 1000
    done = ciyi(workspace, "discover", "-n", count, "--json")
    return [*rows, Row(f"discover, {count:,} missing words", "", "", done.side(), None)]
