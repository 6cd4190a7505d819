"""Prints the seconds of a batch call through ciyi's Python package: CALL FILE WORKSPACE"""

import sys
import time
from pathlib import Path

import ciyi

call, file, workspace = sys.argv[1:]
start = time.perf_counter()
lines = Path(file).read_text(encoding="utf-8").split("\n")[:-1]
if call == "segment":
    ciyi.segment(lines)
elif call == "embed":
    ciyi.Encoder(workspace=workspace).embed(lines)
elif call == "tag":
    ciyi.Workspace(workspace).tag(lines)
else:
    ciyi.Workspace(workspace).train(file, "word", epochs=1)
print(time.perf_counter() - start)
