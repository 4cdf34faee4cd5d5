"""Squares of six, cut off at both edges, are accurate and have the same bits on each path."""

from pathlib import Path

import numpy as np
from graph import Graph
from harness import UNFUSED, Program, differences, lower
from numpy.lib.stride_tricks import sliding_window_view
from targets import TCC, find_path

rng, g = np.random.default_rng(0), Graph()
x, weights = np.float32(rng.normal(size=(1, 41, 47, 33))), rng.normal(size=(35, 3, 3, 33))
bias = g.const(np.zeros(35), "f32")
y = g.conv2d(g.input(x.shape, "f32"), g.const(weights, "f32"), bias, pad=[1] * 4)
header = lower(g.mlir(y), Path("six.h"), UNFUSED)
assert "winograd_by_6" in header.read_text()

[expected] = Program([header], TCC).run([[[x]]])
windows = sliding_window_view(np.pad(x[0], ((1, 1), (1, 1), (0, 0))), (3, 3), (0, 1))
exact = np.tensordot(windows, weights.transpose(3, 1, 2, 0), 3)
error = (expected[0][0][0] - exact) / exact.std()
print(f"mean error {error.std():.1e}, largest {abs(error).max():.1e}")
assert error.std() < 5e-6
for isa in "SSE2", "NEON", "AVX512":
    [actual] = Program([header], find_path(isa).flags("-O1")).run([[[x]]])
    assert not list(differences(actual, expected)), isa
