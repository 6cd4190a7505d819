"""Exports BERT's last four layers to ONNX: OUT"""

import sys

import torch

from peers.torch_embed import LastFourLayers

ones = torch.ones((2, 8), dtype=torch.int64)
torch.onnx.export(
    LastFourLayers(),
    (ones, ones.clone()),
    sys.argv[1],
    input_names=["ids", "mask"],
    output_names=["states"],
    dynamic_axes={name: {0: "batch", 1: "tokens"} for name in ("ids", "mask", "states")},
    opset_version=17,
    dynamo=False,
)
