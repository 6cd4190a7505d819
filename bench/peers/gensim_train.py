"""Trains skip-gram vectors the fastest way that gensim has, with the flags of `ciyi train`."""

import argparse

from gensim.models import Word2Vec

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus")
parser.add_argument("out")
parser.add_argument("--sample", type=float, required=True)
for flag in ("--dim", "--window", "--negative", "--epochs", "--min-count", "--threads"):
    parser.add_argument(flag, type=int, required=True)
args = parser.parse_args()

model = Word2Vec(
    corpus_file=args.corpus,
    sg=1,
    vector_size=args.dim,
    window=args.window,
    negative=args.negative,
    sample=args.sample,
    epochs=args.epochs,
    min_count=args.min_count,
    workers=args.threads,
)
model.wv.save_word2vec_format(args.out, binary=True)
