"""Reads word2vec text, prints the seconds that took, and saves gensim's own format: TEXT OUT"""

import sys
import time

from gensim.models import KeyedVectors

start = time.perf_counter()
vectors = KeyedVectors.load_word2vec_format(sys.argv[1])
print(time.perf_counter() - start)
vectors.fill_norms()
vectors.save(sys.argv[2], sep_limit=1000)
