"""Prints a model that casts a long i1 constant, and writes mask.npz with its answers."""

import numpy as np
from graph import Graph

mask = np.arange(200) % 3 == 0
g = Graph()
print(g.mlir(g.binary("add", g.input((200,), "i32"), g.cast(g.const(mask, "i1"), "i32"))))
np.savez("mask.npz", TosaInput_0=np.arange(200), TosaOutput_0=np.arange(200) + mask)
