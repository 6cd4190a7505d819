"""Prints the median seconds of Isomap, and its maps: POINTS.npy THREADS NEIGHBOURS"""

import json
import sys

import numpy as np
from sklearn.manifold import Isomap

from clock import timed_at_best

path, threads, neighbours = sys.argv[1:]
isomap = Isomap(n_neighbors=int(neighbours), n_components=2)
seconds, maps = timed_at_best(isomap.fit_transform, np.load(path), int(threads))
print(json.dumps([seconds, [points.tolist() for points in maps]]))
