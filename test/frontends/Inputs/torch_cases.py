"""Writes the programs of pytorch.test."""

import torch
from torch import nn
from torch.nn import functional


class Segmenter(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.SiLU())
        self.up = nn.ConvTranspose2d(8, 8, 2, 2)

    def forward(self, image, *, bias):
        small = functional.max_pool2d(self.first(image), 2)
        return functional.interpolate(small, scale_factor=2), {"mask": self.up(small) - bias}


class Streaming(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru, self.lstm = nn.GRU(4, 8), nn.LSTM(8, 8, bidirectional=True)

    def forward(self, frames, state):
        hidden, state = self.gru(frames, state)
        return {"y": self.lstm(hidden)[0], "state": state}


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.zeros(2))

    def forward(self, x):
        return self.total.add_(x) * 2


def save(name, module, *example, keywords=None, **options):
    torch.export.save(torch.export.export(module.eval(), example, keywords, **options), name)


torch.manual_seed(1)
bias = {"bias": torch.zeros(8, 1, 1)}
save("segmenter.pt2", Segmenter(), torch.zeros(1, 3, 8, 8), keywords=bias)
save("streaming.pt2", Streaming(), torch.zeros(200, 1, 4), torch.zeros(1, 1, 8))
save("projected.pt2", nn.LSTM(4, 8, proj_size=3), torch.zeros(3, 1, 4))
save("counter.pt2", Counter(), torch.zeros(2))
rows = [{0: torch.export.Dim("rows")}]
save("dynamic.pt2", nn.Linear(2, 2), torch.zeros(4, 2), dynamic_shapes=rows)
