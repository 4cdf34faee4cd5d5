"""The forms that only TFLite Micro runs. Prints a checksum of mlgoc's results for each.

usage: micro.py SCRATCH [--record]

With --record, it prints TFLite Micro's instead, which needs `pip install tflite-micro`.
"""

import sys
import zlib
from pathlib import Path

import numpy as np
from harness import Program, lower
from model import Graph, Model
from state import matrix, variable
from targets import TCC

SEEDS = 12


def lstm(g):
    batch, steps, depth, cells = (g.between(1, n) for n in (2, 4, 9, 9))
    fields = {"timeMajor": g.flip(), "cellClip": g.pick(0.0, 0.7), "fusedActivationFunction": 4}
    outer = [steps, batch] if fields["timeMajor"] else [batch, steps]
    x, y = g.input("qi16", [*outer, depth]), g.result("qi16", 1, [*outer, cells])
    weights = [matrix(g, "qi8", cells, n) for n in (depth, cells) for _ in range(4)]
    biases = [g.constant(g.values("i16", [cells]) * 30, "qi64", scale=1e-7) for _ in range(4)]
    states = [variable(g, "qi16", [batch, cells], scale=y.scale)]
    states.append(variable(g, "qi16", [batch, cells], scale=2.0 ** g.between(-15, -9)))
    inputs = [x, *weights, *[None] * 3, *biases, None, None, *states, *[None] * 4]
    return g.op("UNIDIRECTIONAL_SEQUENCE_LSTM", inputs, y, "UnidirectionalSequenceLSTM", **fields)


def svdf(g):
    x, times = g.input("qi8", [1, 9]), matrix(g, "qi8", 6, 4)
    state = variable(g, "qi8", [1, 24], scale=g.scale(0.04))
    bias = g.constant(g.values("i8", [3]), "qi32", scale=state.scale * times.scale)
    inputs = [x, matrix(g, "qi8", 6, 9), times, bias, state]
    return g.op(
        "SVDF", inputs, g.result("qi8", 4, [1, 3]), "SVDF", rank=2, fusedActivationFunction=1
    )


def squared_difference(g):
    inputs = [g.input("qi16", [50]) for _ in range(2)]
    return g.op("SQUARED_DIFFERENCE", inputs, g.result("qi16", 60, [50]))


def add_n(g):
    scale = g.scale(0.03)
    inputs = [g.input("qi8", [50], scale=scale) for _ in range(3)]
    return g.op("ADD_N", inputs, g.result("qi8", 8, [50]))


def cumsum(g):
    inputs = [g.input("qi8", [6, 7], scale=g.scale(0.03)), g.constant(g.axis(2))]
    y = g.result("qi8", 8, [6, 7])
    return g.op("CUMSUM", inputs, y, "Cumsum", exclusive=g.flip(), reverse=g.flip())


def by_mlgoc(content, runs):
    path = Path(sys.argv[1], "m.tflite")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return Program([lower(path, path.with_suffix(".h"))], TCC).run([runs])[0]


def by_micro(content, runs):
    from tflite_micro.python.tflite_micro.runtime import Interpreter

    interpreter = Interpreter.from_bytes(content, arena_size=1 << 20)
    for arrays in runs:
        for index, values in enumerate(arrays):
            interpreter.set_input(values, index)
        interpreter.invoke()
        yield [interpreter.get_output(index) for index in range(SEEDS)]


if __name__ == "__main__":
    for make in (lstm, svdf, squared_difference, add_n, cumsum):
        graph = Graph(Model(np.random.default_rng(0)))
        graph.give([make(graph) for _ in range(SEEDS)])
        run = by_micro if "--record" in sys.argv else by_mlgoc
        results = run(graph.model.content(), list(zip(*graph.draws, strict=True)))
        values = np.concatenate([y.ravel() for outputs in results for y in outputs]).astype("<i2")
        print(f"{make.__name__}: {len(set(values))} distinct values, {zlib.crc32(values):08x}")
