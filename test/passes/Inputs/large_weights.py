from pathlib import Path

import numpy as np
from graph import Graph
from harness import Program, lower
from targets import CLANGXX, GCC, TCC

# Any bytes at all, and among them some that would end a string or make a trigraph.
data = np.random.default_rng(1).bytes(2_400_000 - 16) + b'??/"\\0{}\x001\x009*/??'
table = np.frombuffer(data, np.int32).reshape(1, 3, -1)
graph = Graph()
rows = graph.input((1, 3), "i32")
model = graph.mlir(graph.op("gather", [graph.const(table, "i32"), rows], table.shape, "i32"))
header = lower(model, Path("m.h"))
for target in (GCC, CLANGXX, TCC):
    [[[result]]] = Program([header], target).run([[[[2, 0, 1]]]])
    assert np.array_equal(result, table[:, [2, 0, 1]]), target
