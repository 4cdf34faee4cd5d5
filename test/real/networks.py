"""Networks from PyTorch, with seeded weights, and from ONNX Runtime's quantizer."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import signals
import torch
from onnxruntime import quantization
from torch import nn


class Recurrent(nn.Module):
    def __init__(self, layer, **options):
        super().__init__()
        self.layer = layer(40, 128, batch_first=True, **options)
        self.dense = nn.Linear(128 * (1 + self.layer.bidirectional), 10)

    def forward(self, frames):
        return self.dense(self.layer(frames)[0])


class PixelNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(
            *(nn.Conv2d(3, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(16, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Flatten(), nn.Linear(32 * 8 * 8, 64), nn.ReLU(), nn.Linear(64, 10)),
        )

    def forward(self, pixels):
        return self.layers(pixels.float() / 255)


def convolution(before, after, size, stride=1, groups=1):
    layer = nn.Conv2d(before, after, size, stride, size // 2, groups=groups)
    nn.init.kaiming_normal_(layer.weight)
    return layer


class InvertedResidual(nn.Module):
    def __init__(self, before, after, stride):
        super().__init__()
        wide = 4 * before
        self.is_residual = stride == 1 and before == after
        self.layers = nn.Sequential(
            *(convolution(before, wide, 1), nn.ReLU6()),
            *(convolution(wide, wide, 3, stride, groups=wide), nn.ReLU6()),
            convolution(wide, after, 1),
        )

    def forward(self, x):
        return x + self.layers(x) if self.is_residual else self.layers(x)


def mobile_net():
    blocks = [(16, 16, 1), (16, 24, 2), (24, 24, 1), (24, 32, 2), (32, 32, 1), (32, 64, 2)]
    return nn.Sequential(
        *(convolution(3, 16, 3, 2), nn.ReLU6()),
        *(InvertedResidual(*block) for block in blocks),
        *(convolution(64, 256, 1), nn.ReLU6()),
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(256, 10)),
    )


def export(make, example, path, **options):
    torch.manual_seed(1)
    module = make().eval()
    if path.suffix == ".pt2":
        torch.export.save(torch.export.export(module, (example,)), path)
    else:
        torch.onnx.export(module, (example,), path, external_data=False, verbose=False, **options)


def write_mobile(activations, path):
    floats = path.with_name("floats.onnx")
    export(mobile_net, torch.zeros(1, 3, 96, 96), floats, input_names=["image"])
    pictures = signals.pictures(np.random.default_rng(0), (96, 96), -1, channels_first=True)
    rows = ({"image": picture} for picture in pictures)
    calibration = SimpleNamespace(get_next=lambda: next(rows, None))
    quantization.quantize_static(floats, path, calibration, activation_type=activations)


FRAMES = torch.zeros(1, 50, 40)
write_lstm = partial(export, partial(Recurrent, nn.LSTM, num_layers=2), FRAMES)
write_gru = partial(export, partial(Recurrent, nn.GRU, bidirectional=True), FRAMES)
write_cnn = partial(export, PixelNet, torch.zeros(1, 3, 32, 32, dtype=torch.uint8))
write_mobile_int8 = partial(write_mobile, quantization.QuantType.QInt8)
write_mobile_uint8 = partial(write_mobile, quantization.QuantType.QUInt8)
