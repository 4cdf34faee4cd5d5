"""Prints a graph whose cost could outgrow its size.

usage: large_graphs.py KIND COUNT
"""

import sys

from graph import Graph


def live(g, count):
    """A chain, each of whose values is needed again on the way back."""
    values = [g.input([1, 8], "f32")]
    for _ in range(count):
        values.append(g.unary("tanh", g.reverse(values[-1], 1)))
    total = values.pop()
    for value in reversed(values):
        total = g.binary("add", g.reverse(total, 1), g.reverse(value, 1))
    return total


def chain(g, count):
    x = g.input([1003], "f32")
    for index in range(count):
        x = g.binary(("add", "mul")[index % 2], x, g.splat(1 + index / 1000, x))
    return x


def transcendental(g, count):
    x = g.input([1003], "f32")
    for index in range(count):
        x = g.unary(("tanh", "exp")[index % 2], x)
    return x


graph = Graph()
print(graph.mlir(globals()[sys.argv[1]](graph, int(sys.argv[2]))))
