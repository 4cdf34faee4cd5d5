"""Writes NAME.tflite for each function here: models that are odd in one way."""

from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from model import Graph, Model
from state import subgraph

MAKERS = []


def sample(function):
    MAKERS.append(function)
    return function


def vector(g, name="x", kind="f32", **fields):
    return g.input(kind, [4], name=name, **fields)


def named(g, name, kind="f32", **fields):
    return g.tensor(kind, name=name, **fields)


@sample
def several(g):
    scores = g.op("LOGISTIC", [vector(g)], named(g, "scores"))
    kept = g.op("WHERE", [scores], named(g, "kept", "i64"))
    tagged = g.op("Tagger", [scores], named(g, "tags"))
    flex = g.op("FlexErfc", [scores], named(g, "tail"))
    noise = g.op("RANDOM_UNIFORM", [g.constant([4])], named(g, "noise"))
    g.op("UNIQUE", [scores], [named(g, "unused"), named(g, "places", "i32")])
    return [g.op("NEG", [kept], named(g, "after", "i64")), tagged, flex, noise]


@sample
def moving_shape(g):
    return g.op("RESHAPE", [vector(g), g.input("i32", [2], name="shape")], named(g, "y"))


@sample
def unread_option(g):
    fields = {"min": -1.0, "max": 1.0, "numBits": 8, "narrowRange": True}
    return g.op("FAKE_QUANT", [vector(g)], named(g, "y"), "FakeQuant", **fields)


@sample
def foreign_options(g):
    return g.op("TANH", [vector(g)], named(g, "y"), "Softmax", beta=2.0)


@sample
def fused_tanh(g):
    return g.op("ADD", [vector(g)] * 2, named(g, "y"), "Add", fusedActivationFunction=4)


@sample
def wrong_result(g):
    return g.op("ABS", [vector(g)], named(g, "y", "i32"))


@sample
def wrong_type(g):
    return g.op("SIN", [vector(g, kind="qi8", scale=0.5)], named(g, "y", "qi8", scale=0.5))


@sample
def wrong_scale(g):
    x, y = vector(g, kind="qi8", scale=0.5), named(g, "y", "qi8", scale=0.5)
    return g.op("SOFTMAX", [x], y, "Softmax", beta=1.0)


@sample
def strings(g):
    x = named(g, "text", "string")
    g.table.inputs.append(x.index)
    return g.op("SHAPE", [x], named(g, "y", "i32"))


@sample
def newer(g):
    y = g.op("ABS", [vector(g)], named(g, "y"))
    g.model.table.operatorCodes[0].builtinCode = 900
    return y


@sample
def recursive(g):
    condition = g.input("i1", [1])
    return g.op("IF", [condition, condition], named(g, "y", "i1"), "If")


@sample
def exponential(g):
    """Each subgraph calls the next one twice."""
    graph, x = g, vector(g)
    for _ in range(30):
        inner, (argument,) = subgraph(g, x)
        for _ in range(2):
            fields = {"decompositionSubgraphIndex": inner.number}
            x = graph.op("STABLEHLO_COMPOSITE", [x], graph.like(x), "StableHLOComposite", **fields)
        graph.give(x)
        graph, x = inner, argument
    graph.give(x)
    return []


@sample
def short_buffer(g):
    return g.op("ADD", [vector(g), g.constant([1, 2], "f32", name="w", shape=[4])], named(g, "y"))


@sample
def dynamic(g):
    x = g.input("f32", [1, 1, 3], name="x", shapeSignature=[-1, -1, 3])
    return g.op("SUM", [x, g.constant([2])], named(g, "y"), "Reducer")


@sample
def appended(g):
    """Its weights follow the flatbuffer, as in a file of over 2 GB."""
    y = g.op("ADD", [vector(g), g.constant([0] * 4, "f32")], named(g, "y"))
    g.model.table.buffers[-1] = schema.BufferT()
    g.model.table.buffers[-1].offset, g.model.table.buffers[-1].size = 2001, 16
    return y


@sample
def inside(g):
    return g.op("ADD", [vector(g), g.constant([1, 2, 3, 4], "f32")], named(g, "y"))


if __name__ == "__main__":
    for maker in MAKERS:
        graph = Graph(Model(np.random.default_rng(0)))
        graph.give(maker(graph))
        content = graph.model.content()
        if maker is appended:
            content = content.ljust(2001) + np.array([1, 2, 3, 4], "<f4").tobytes()
        Path(f"{maker.__name__}.tflite").write_bytes(content)
