"""Writes torch-mlir.mlir and torch-mlir.npz, which are stored. Needs torch-mlir==20261001."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch_mlir import fx

torch.manual_seed(1)
module = nn.Sequential(
    *(nn.Conv2d(2, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)),
    *(nn.Flatten(), nn.Linear(36, 5), nn.GELU(), nn.Softmax(1)),
).eval()
images = torch.randn(4, 1, 2, 6, 6)
tosa = fx.export_and_import(module, images[0], output_type="tosa")
Path("torch-mlir.mlir").write_text(tosa.operation.get_asm(print_generic_op_form=True))
np.savez("torch-mlir.npz", arg0=images, result0=[module(image).detach() for image in images])
