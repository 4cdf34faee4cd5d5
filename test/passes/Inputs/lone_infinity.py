"""An infinity reaches its own windows, and no output beyond the squares that read it."""

from pathlib import Path

import numpy as np
from graph import Graph
from harness import Program, lower
from targets import TCC

rng, g = np.random.default_rng(0), Graph()
weights, bias = g.const(rng.normal(size=(8, 3, 3, 8)), "f32"), g.const(np.zeros(8), "f32")
y = g.conv2d(g.input((1, 16, 16, 8), "f32"), weights, bias, pad=[1] * 4)
header = lower(g.mlir(y), Path("m.h"))
assert "winograd_by_4" in header.read_text()

clean = np.float32(rng.normal(size=(1, 16, 16, 8)))
spoilt = clean.copy()
spoilt[0, 5, 8, 3] = np.inf
[[[expected], [actual]]] = Program([header], TCC).run([[[clean], [spoilt]]])
assert not np.isfinite(actual[0, 4:7, 7:10]).any()
is_spoilt = ~np.isfinite(actual)
assert np.array_equal(actual[~is_spoilt], expected[~is_spoilt])
is_spoilt[0, 4:8, 4:12] = False
assert not is_spoilt.any()
