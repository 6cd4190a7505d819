"""Examples that are taken out of Chinese Wordnet, to be tagged."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cwn
from process import ciyi
from slices import write_lines


@dataclass(frozen=True)
class Example:
    sense: str
    lemma: str
    marked: str


def unmarked(example: str) -> str:
    return re.sub("[<>]", "", example)


class HeldOut:
    """One example each, from a fixed sample of the senses that have more and have siblings."""

    def __init__(self, senses: Iterable[cwn.Sense], count: int) -> None:
        entries = defaultdict(list)
        for sense in senses:
            entries[sense["lemma"]].append(sense)
        usable = {}
        for lemma, entry in entries.items():
            for sense in entry:
                texts = [t for t in sense["examples"] if cwn.is_plain(t) and f"<{lemma}>" in t]
                if len(entry) > 1 and len(set(texts)) > 1:
                    usable[sense["cwn_id"]] = [Example(sense["cwn_id"], lemma, t) for t in texts]
        chance = random.Random(0)
        self.examples = [chance.choice(usable[id]) for id in chance.sample(sorted(usable), count)]
        self.texts = {unmarked(example.marked) for example in self.examples}

    def without(self, sense: cwn.Sense) -> cwn.Sense:
        """A sentence that serves several senses is taken from all of them."""
        kept = [text for text in sense["examples"] if unmarked(text) not in self.texts]
        return {**sense, "examples": kept}

    def write(self, path: Path) -> Path:
        return write_lines(path, (example.marked for example in self.examples))

    def are_right(self, senses: Iterable[str]) -> list[bool]:
        pairs = zip(senses, self.examples, strict=True)
        return [sense == example.sense for sense, example in pairs]

    def nearest_senses(self, workspace: Path, export: Path) -> list[str]:
        """For each example, the sense of its lemma that is nearest by Tseng and Hsieh's distance.

        Each becomes the only sense of a new word, which `--method paper` ranks with the lemma.
        That changes the workspace, and the export that it has imported.
        """
        last = export / cwn.FILES[-1]
        words = cwn.read(last)
        lines = []
        for number, example in enumerate(self.examples):
            word = f"example{number}"
            words[word] = [{"cwn_id": word, "lemma": word, "examples": [example.marked]}]
            lines.append(f"{word}\t{example.lemma}")
        last.write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")
        ciyi(workspace, "wordnet", "import", export)
        ciyi(workspace, "senses", "build")
        pairs = write_lines(export.with_name("pairs.tsv"), lines)
        done = ciyi(workspace, "relations", "rank", "--pairs", pairs, "--method=paper", "--json")
        return [ranking["pairs"][0]["hypernym"] for ranking in done.json_lines()]
