"""Writes the reference context vectors, from PyTorch in f32: SENTENCES OUT"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel

import bert


class LastFourLayers(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(
            bert.MODEL, revision=bert.REVISION, attn_implementation="eager", dtype=torch.float32
        )
        self.eval().requires_grad_(False)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Made here in its final form, which traces to a graph for any batch and length.
        bias = (1.0 - mask[:, None, None, :].float()) * torch.finfo(torch.float32).min
        output = self.model(input_ids=ids, attention_mask=bias, output_hidden_states=True)
        return torch.cat(output.hidden_states[-4:], dim=-1)


if __name__ == "__main__":
    model = LastFourLayers()
    vectors = bert.embed(
        Path(sys.argv[1]),
        bert.tokenizer(),
        lambda ids, mask: model(torch.from_numpy(ids), torch.from_numpy(mask)).numpy(),
    )
    np.save(sys.argv[2], vectors)
