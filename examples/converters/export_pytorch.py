"""Writes tagger.pt2: an LSTM, attention and a dense layer, with random weights."""

import torch
from torch import nn


class Tagger(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(8, 16, batch_first=True)
        self.encoder = nn.TransformerEncoderLayer(16, 2, 32, batch_first=True)
        self.dense = nn.Linear(16, 3)

    def forward(self, frames: torch.Tensor) -> dict[str, torch.Tensor]:
        return {"tags": self.dense(self.encoder(self.lstm(frames)[0]))}


torch.manual_seed(1)
program = torch.export.export(Tagger().eval(), (torch.zeros(1, 4, 8),))
torch.export.save(program, "tagger.pt2")
