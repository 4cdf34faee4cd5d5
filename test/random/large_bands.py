"""An inverted bottleneck, whose wide tensors take over a megabyte unless it is cut."""

import re
from pathlib import Path

import numpy as np
from draft import Draft
from harness import UNFUSED, Program, differences, lower
from targets import find_path


def bottleneck(element, width):
    d = Draft(np.random.default_rng(width))
    x = d.input((1, 67, width, 3), element)
    for build, shape, channels, stride in (
        (d.conv2d, (64, 3, 3, 3), 64, 1),
        (d.depthwise_conv2d, (3, 3, 64, 1), 64, 1),
        (d.depthwise_conv2d, (3, 3, 64, 1), 64, 2),
        (d.conv2d, (8, 1, 1, 64), 8, 1),
    ):
        bias = d.const(np.arange(channels), "f32" if element == "f32" else "i32")
        weights = d.const(d.rng.integers(-127, 128, shape), element)
        pad = [shape[1] // 2] * 4
        x = build(x, weights, bias, pad=pad, stride=(stride, stride))
        x = x if element == "f32" else d.requantize(x, "i8", 39)
    return d.mlir(x), [[d.draw_inputs(0)]]


def run(model, runs, *options):
    header = lower(model, Path("m.h"), UNFUSED, *options)
    scratch = int(re.search(r"scratch: (\d+) bytes", header.read_text())[1])
    return scratch, Program([header], find_path("AVX2").flags("-O0")).run(runs)[0]


for case in ("f32", 35), ("i8", 131):
    model, runs = bottleneck(*case)
    (whole, expected), (cut, actual) = run(model, runs, "--disable=bands"), run(model, runs)
    assert 1.5 * cut < whole, (cut, whole)
    assert not list(differences(actual, expected))
