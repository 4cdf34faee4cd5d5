from pathlib import Path

import numpy as np
from graph import Graph
from harness import Program, lower
from targets import CLANG, GCC, native_isas

table = np.random.default_rng(0).integers(-128, 128, 256).astype(np.int8)
values = np.resize(np.arange(-128, 128), 331)
graph = Graph()
x, y = graph.input(values.shape, "i8"), graph.input(values.shape, "i8")
model = graph.mlir(graph.table(x, table), graph.cast(graph.table(y, table), "i32"))
header = lower(model, Path("m.h"))
for compiler in (GCC, CLANG):
    for isa in native_isas():
        [[outputs]] = Program([header], compiler.flags("-O2").isa(isa)).run([[[values, values]]])
        assert all(np.array_equal(output, table[values + 128]) for output in outputs), isa
