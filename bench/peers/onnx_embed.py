"""Writes context vectors and prints the seconds after loading: MODEL SENTENCES OUT THREADS"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime

import bert

model, sentences, out, threads = sys.argv[1:]
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(threads)
session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
tokenizer = bert.tokenizer()

start = time.perf_counter()
vectors = bert.embed(
    Path(sentences), tokenizer, lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0]
)
print(json.dumps({"seconds": time.perf_counter() - start}))
np.save(out, vectors)
