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


example = (torch.zeros(1, 3, 8, 8),), {"bias": torch.zeros(8, 1, 1)}
torch.export.save(torch.export.export(Segmenter().eval(), *example), "segmenter.pt2")
dynamic = [{0: torch.export.Dim("rows")}]
program = torch.export.export(nn.Linear(2, 2), (torch.zeros(4, 2),), dynamic_shapes=dynamic)
torch.export.save(program, "dynamic.pt2")
