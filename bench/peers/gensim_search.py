"""Prints the median seconds of `most_similar`, and its answers: VECTORS THREADS COUNT WORD..."""

import json
import sys

from gensim.models import KeyedVectors

from clock import timed_at_best

path, threads, count, *words = sys.argv[1:]
vectors = KeyedVectors.load_word2vec_format(path, binary=True)
vectors.fill_norms()
result = timed_at_best(
    lambda word: vectors.most_similar(word, topn=int(count)), words, int(threads)
)
print(json.dumps(result))
