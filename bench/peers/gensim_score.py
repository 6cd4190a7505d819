"""Prints gensim's score of binary word2vec vectors on each set: VECTORS UNIT SET...

A model of pinyin is asked for each word's pinyin. One of characters gives each word of the sets
the sum of its characters' directions, and chooses among those words.
"""

import json
import sys
from pathlib import Path

from gensim.models import KeyedVectors
from xpinyin import Pinyin

path, unit, *sets = sys.argv[1:]
vectors = KeyedVectors.load_word2vec_format(path, binary=True)
if unit != "word":
    words = sorted({word for name in sets for word in Path(name).read_text("utf-8").split()})
    pinyin = Pinyin()
    tokens = {
        word: list(word) if unit == "char" else [pinyin.get_pinyin(word, "", tone_marks="numbers")]
        for word in words
    }
    known = [word for word in words if all(token in vectors for token in tokens[word])]
    rows = [vectors.get_mean_vector(tokens[word]) for word in known]
    vectors = KeyedVectors(vectors.vector_size)
    vectors.add_vectors(known, rows)


def score(path: str) -> float:
    """Spearman's correlation or 3CosAdd accuracy, on the questions that the vectors cover."""
    if Path(path).name.startswith("wordsim"):
        return float(vectors.evaluate_word_pairs(path, restrict_vocab=len(vectors))[1][0])
    return float(vectors.evaluate_word_analogies(path, restrict_vocab=len(vectors))[0] or 0)


print(json.dumps([score(path) for path in sets]))
