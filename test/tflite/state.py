"""Cases of recurrent layers, variables and control flow."""

import numpy as np
from layers import weights
from model import Graph, case

ACTIVATIONS = (0, 1, 2, 3, 4, 4, 4)


def variable(g, kind, shape, **fields):
    return g.tensor(kind, shape, isVariable=True, **fields)


def floats(g, *shape):
    return g.constant(g.values("f32", shape) / 2, "f32")


def matrix(g, form, rows, depth):
    return weights(g, "f32" if form == "f32" else "qi8", [rows, depth], depth)


def sequence_shape(g, operator, batch, depth):
    """Also the options that say how it is laid out."""
    if "SEQUENCE" not in operator:
        return [batch, depth], {}
    steps, time_major = g.between(1, 5), g.flip()
    return [*([steps, batch] if time_major else [batch, steps]), depth], {"timeMajor": time_major}


def sequence_options(g, operator):
    fields = {"fusedActivationFunction": g.pick(*ACTIVATIONS), "asymmetricQuantizeInputs": g.flip()}
    return fields | ({"mergeOutputs": g.flip()} if "BI" in operator else {})


def results(g, fields):
    return [g.tensor("f32") for _ in range(1 + (fields.get("mergeOutputs") is False))]


@case("RNN UNIDIRECTIONAL_SEQUENCE_RNN BIDIRECTIONAL_SEQUENCE_RNN", "f32 hybrid")
def rnn(g, operator, form):
    batch, depth, units = g.between(1, 3), g.pick(1, 5, 16), g.pick(1, 4, 17)
    shape, fields = sequence_shape(g, operator, batch, depth)
    fields |= sequence_options(g, operator)
    if "BI" in operator and form == "hybrid" and fields["timeMajor"]:  # LiteRT would crash
        shape, fields["timeMajor"] = [shape[1], shape[0], depth], False
    inputs = [g.input("f32", shape, special=False)]
    for _ in range(1 + ("BI" in operator)):
        inputs += [matrix(g, form, units, depth), matrix(g, form, units, units), floats(g, units)]
        inputs.append(variable(g, "f32", [batch, units]))
    if "BI" in operator:
        extra, added = g.input("f32", shape, special=False), matrix(g, form, units, depth)
        # LiteRT reads the wrong memory for the others.
        linked = [extra if fields["timeMajor"] else None, None, None]
        inputs += g.pick([None] * 3, *[linked, [extra, added, added]] * (form == "f32"))
    options = {"R": "RNN", "U": "SequenceRNN", "B": "BidirectionalSequenceRNN"}[operator[0]]
    return g.op(operator, inputs, results(g, fields), options, **fields)


@case("SVDF", "f32 hybrid qi8")
def svdf(g, operator, form):
    batch, depth, units, rank, memory = (g.between(1, n) for n in (2, 20, 5, 2, 6))
    filters, fields = units * rank, sequence_options(g, operator)
    x = g.input("qi8" if form == "qi8" else "f32", [batch, depth], special=False)
    if form == "qi8":
        times = g.values("i16", [filters, memory], span=(-4000, 4000))
        rest = [g.constant(times, "qi16", scale=g.scale(1e-4))]
        rest.append(g.constant(g.values("i16", [units]), "qi32", scale=1e-8))
        rest.append(variable(g, "qi16", [batch, memory * filters], scale=g.scale(2e-4)))
        fields["fusedActivationFunction"] = 1
    else:
        rest = [matrix(g, form, filters, memory), g.pick(None, floats(g, units))]
        rest.append(variable(g, "f32", [batch, memory * filters]))
    inputs = [x, matrix(g, form, filters, depth), *rest]
    return g.op(operator, inputs, g.result(x.kind), "SVDF", rank=rank, **fields)


def lstm_layer(g, form, depth, cells, outputs, gates, has_peepholes):
    """The 17 inputs from the first weights to the projection's bias."""

    def vector(count):
        if form != "qi8":
            return floats(g, count)
        return g.constant(g.values("i16", [count], span=(-9000, 9000)), "qi32", scale=1e-4)

    def peephole():
        if form == "qi8":
            return g.constant(g.values("i16", [cells]), "qi16", scale=g.scale(2e-5))
        return weights(g, "f32" if form == "f32" else "qi8", [cells], 1)

    has_peepholes &= form != "qi8" or cells == outputs  # LiteRT confuses the two sizes
    layer = [matrix(g, form, cells, n) if has else None for n in (depth, outputs) for has in gates]
    layer += [peephole() if has and has_peepholes else None for has in gates[:3]]
    layer += [vector(cells) if has else None for has in gates]
    if cells != outputs or g.flip():
        return [*layer, matrix(g, form, outputs, cells), g.pick(None, vector(outputs))]
    return [*layer, None, None]


def lstm_options(g, operator):
    clips = {"cellClip": g.pick(0.0, 10.0, 0.7), "projClip": g.pick(0.0, 0.4)}
    g.model.tolerance = 2e-4
    return (
        clips
        | sequence_options(g, operator)
        | {"fusedActivationFunction": g.pick(*ACTIVATIONS[1:])}
    )


@case("LSTM UNIDIRECTIONAL_SEQUENCE_LSTM", "f32 hybrid qi8")
def lstm(g, operator, form):
    batch, depth, cells = g.between(1, 3), g.pick(1, 5, 16), g.pick(4, 8, 19)
    outputs, kind = g.pick(cells, cells, 3), "qi8" if form == "qi8" else "f32"
    shape, fields = sequence_shape(g, operator, batch, depth)
    fields |= lstm_options(g, operator)
    gates = [g.flip(), True, True, True]
    layer = lstm_layer(g, form, depth, cells, outputs, gates, g.flip())
    y, extra = g.result(kind, 1), {}
    states = [variable(g, kind, [batch, outputs], scale=y.scale, zero=y.zero)]
    if form == "qi8":
        states.append(variable(g, "qi16", [batch, cells], scale=2.0 ** g.between(-15, -9)))
        norm = g.constant(g.values("i16", [cells]), "qi16", scale=g.scale(3e-5))
        inner = [g.tensor("qi16", scale=g.scale(2e-4)) for _ in gates]
        inner.append(g.result(kind, 1) if layer[15] else g.like(y))
        extra["intermediates"], fields["fusedActivationFunction"] = [t.index for t in inner], 4
    else:
        states.append(variable(g, kind, [batch, cells]))
        norm = floats(g, cells)
    norms = g.pick([], [None] * 4, [norm if has else None for has in gates])
    if form == "f32" and operator != "LSTM" and cells == outputs and g.flip():
        fields["diagonalRecurrentTensors"] = True
        layer[4:8] = [floats(g, cells) if has else None for has in gates]
    inputs = [g.input(kind, shape, special=False), *layer, *states, *norms]
    options = "LSTM" if operator == "LSTM" else "UnidirectionalSequenceLSTM"
    return g.op(operator, inputs, y, options, extra, **fields)


@case("BIDIRECTIONAL_SEQUENCE_LSTM", "f32 hybrid")
def bidirectional_lstm(g, operator, form):
    batch, depth, cells = g.between(1, 2), g.pick(1, 5), g.pick(4, 9)
    outputs = g.pick(cells, 3)
    shape, fields = sequence_shape(g, operator, batch, depth)
    fields |= lstm_options(g, operator)
    if batch > 1 and not fields["timeMajor"]:
        fields["mergeOutputs"] = False  # or LiteRT's results differ from run to run
    gates, has_peepholes = [g.flip(), True, True, True], g.flip()
    inputs = [g.input("f32", shape, special=False)]
    for _ in range(2):
        inputs += lstm_layer(g, form, depth, cells, outputs, gates, has_peepholes)
    inputs += [variable(g, "f32", [batch, n]) for n in (outputs, cells) * 2]
    extra = g.input("f32", shape, special=False)
    added = [matrix(g, form, cells, depth) if has else None for has in gates * 2]
    choices = [[None] * 9, [extra, *[None] * 8], [extra, *added]]
    options = "BidirectionalSequenceLSTM"
    return g.op(operator, inputs + g.pick(*choices), results(g, fields), options, **fields)


def subgraph(g, *models):
    """A new graph, and its inputs, which are like `models`."""
    inner = Graph(g.model)
    inputs = [inner.like(x) for x in models]
    inner.table.inputs = [x.index for x in inputs]
    return inner, inputs


def handle(g, name):
    return g.op("VAR_HANDLE", [], g.tensor("resource"), "VarHandle", sharedName=name)


def initialized(g, like):
    """The handle of a new variable."""
    name, (first, _) = f"v{len(g.table.tensors)}", subgraph(g)
    values = first.constant(g.values(like.kind, like.shape), like.kind, scale=like.scale)
    first.op("ASSIGN_VARIABLE", [handle(first, name), values], [])
    g.op("CALL_ONCE", [], [], "CallOnce", initSubgraphIndex=first.number)
    return handle(g, name)


@case("CALL_ONCE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE", "f32 i32 i64 i1 qi8 qi16")
def stream(g, _, kind):
    """Keeps the last few rows."""
    x = g.input(kind, [1, g.between(1, 9)])
    kept = g.like(x, [g.between(1, 4), x.shape[1]])
    resource = initialized(g, kept)
    old = g.op("READ_VARIABLE", [resource], kept)
    rows = g.op("CONCATENATION", [old, x], g.like(x), "Concatenation", axis=0)
    last = g.op("SLICE", [rows, g.constant([1, 0]), g.constant([-1, -1])], g.like(kept))
    g.op("ASSIGN_VARIABLE", [resource, last], [])
    return [rows, g.op("READ_VARIABLE", [resource], g.like(kept))]


def plus(g, a, b):
    return g.op("ADD", [a, b], g.like(a), "Add")


def accumulate(g, resource, x):
    total = plus(g, x, g.op("READ_VARIABLE", [resource], g.like(x)))
    g.op("ASSIGN_VARIABLE", [resource, total], [])
    return total


@case("IF", "f32 i32")
def branch(g, operator, kind):
    x = g.input(kind, g.shape(1), (-9, 9))
    passed = [x, initialized(g, x)] if kind == "f32" and g.flip() else [x]
    then, (a, *resources) = subgraph(g, *passed)
    then.give(accumulate(then, resources[0], a) if resources else plus(then, a, a))
    otherwise, (b, *_) = subgraph(g, *passed)
    otherwise.give(otherwise.op("NEG", [b], otherwise.like(b)))
    fields = {"thenSubgraphIndex": then.number, "elseSubgraphIndex": otherwise.number}
    return g.op(operator, [g.operand("i1", [1]), *passed], g.like(x), "If", **fields)


@case("WHILE", "f32 i32 f32_growing")
def loop(g, operator, form):
    x, is_growing = g.input(form[:3], g.shape(1, 2), (-9, 9)), "growing" in form
    limit = g.constant(g.between(0, 3)) if is_growing else g.operand("i32", [], (0, 5))
    carried = [g.constant(0), limit, x] + (
        [initialized(g, x)] if form == "f32" and g.flip() else []
    )
    test, (count, end, *_) = subgraph(g, *carried)
    test.give(test.op("LESS", [count, end], test.tensor("i1")))
    body, (count, end, y, *resources) = subgraph(g, *carried)
    if is_growing:
        y = body.op("CONCATENATION", [y, y], body.like(y), "Concatenation", axis=0)
    y = accumulate(body, resources[0], y) if resources else plus(body, y, y)
    body.give([plus(body, count, body.constant(1)), end, y, *resources])
    fields = {"condSubgraphIndex": test.number, "bodySubgraphIndex": body.number}
    return g.op(operator, carried, [g.like(t) for t in carried], "While", **fields)[2]


@case("STABLEHLO_COMPOSITE", "f32")
def composite(g, operator, kind):
    x = g.input(kind, g.shape(1))
    body, (a,) = subgraph(g, x)
    body.give(plus(body, a, a))
    fields = {"name": "test.twice", "decompositionSubgraphIndex": body.number, "version": 1}
    fields["compositeAttributes"] = np.array([0, 0, 1, 0, 0, 36, 1], np.uint8)
    return g.op(operator, [x], g.like(x), "StableHLOComposite", **fields)
