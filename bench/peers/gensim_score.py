"""Prints gensim's score of binary word2vec vectors on each set: VECTORS SET..."""

import json
import sys
from pathlib import Path

from gensim.models import KeyedVectors

vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=True)


def score(path: str) -> float:
    """Spearman's correlation or 3CosAdd accuracy, on the questions that the vectors cover."""
    if Path(path).name.startswith("wordsim"):
        return float(vectors.evaluate_word_pairs(path, restrict_vocab=len(vectors))[1][0])
    return float(vectors.evaluate_word_analogies(path, restrict_vocab=len(vectors))[0] or 0)


print(json.dumps([score(path) for path in sys.argv[2:]]))
