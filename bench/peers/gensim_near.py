"""Maps vectors in gensim's own format, and prints the words nearest to one: VECTORS WORD"""

import sys

from gensim.models import KeyedVectors

print(KeyedVectors.load(sys.argv[1], mmap="r").most_similar(sys.argv[2]))
