"""Trains word vectors on a corpus, and asks them things: python train.py CORPUS"""

import sys

import ciyi

workspace = ciyi.Workspace()
workspace.train(sys.argv[1], "word", name="example", dim=50, epochs=3)
vectors = workspace.vectors("example-word")
print(vectors.most_similar("中国", topn=5))
print(vectors.doesnt_match(["北京", "上海", "广州", "音乐"]))
print(vectors.vectors.shape)
