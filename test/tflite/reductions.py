"""Cases of reductions and normalizations."""

import numpy as np
from ai_edge_litert.interpreter import OpResolverType
from elements import limits
from model import case, type_code


@case("SUM MEAN REDUCE_MAX REDUCE_MIN", "f32 i32 i64 qi8 qui8 qi16")
@case("REDUCE_PROD", "f32 i32 i64 qi8 qi16")
@case("REDUCE_ANY REDUCE_ALL", "i1")
def reduce(g, operator, kind):
    is_product = operator == "REDUCE_PROD"
    shape = [g.between(1, 2 if is_product else 6) for _ in range(g.between(1, 4))]
    span = (-3, 3) if is_product else (-(10**6), 10**6)
    fields = g.quantization(kind, 1) if is_product else {}
    x = g.input(kind, shape, span if kind in ("i32", "i64") else None, **fields)
    axes = g.constant([g.axis(len(shape)) for _ in range(g.between(0, 3))])
    y = g.like(x) if "_M" in operator or g.flip() else g.result(kind)
    return g.op(operator, [x, axes], y, "Reducer", keepDims=g.flip())


@case("ARG_MAX ARG_MIN", "f32 i1 i32 qi8 qui8")
def arg_extremum(g, operator, kind):
    shape, to = g.shape(1), g.pick("i32", "i64")
    number = g.axis(len(shape))
    x = g.tensor(kind, shape, **g.quantization(kind))

    def draw(run):
        """Along the last axis, what LiteRT makes of NaN depends on its vector instructions."""
        values = g.values(kind, shape, run)
        is_last = np.prod(shape[number % len(shape) + 1 :]) == 1
        return np.nan_to_num(values, nan=0 if is_last else np.nan) if kind == "f32" else values

    g.feed(x, draw)
    axis = g.constant(g.pick([number], number), g.pick("i32", "i64"))
    options = operator.title().replace("_", "")
    return g.op(operator, [x, axis], g.tensor(to), options, outputType=type_code(to))


@case("TOPK_V2", "f32 i32 i64 qi8 qui8 qi16")
def top_k(g, operator, kind):
    x = g.input(kind, g.shape(1), (-3, 3) if kind == "f32" else None)
    k = g.constant(g.between(1, x.shape[-1]))
    return g.op(operator, [x, k], [g.like(x), g.tensor(g.pick("i32", "i16"))])


@case("CUMSUM", "f32 i32 i64")
def cumsum(g, operator, kind):
    x = g.input(kind, g.shape(1), (-1000, 1000))
    inputs = [x, g.constant(g.axis(len(x.shape)))]
    g.model.tolerance = 1e-3
    return g.op(operator, inputs, g.like(x), "Cumsum", exclusive=g.flip(), reverse=g.flip())


@case("SOFTMAX", "f32 qi8 qui8 qi16 qi8_to_i16")
@case("LOG_SOFTMAX", "f32 qi8 qui8")
def softmax(g, operator, form):
    kind, shape = form.split("_")[0], [*g.shape(0, 2), g.pick(1, 2, 10, 100)]
    x = g.input(kind, shape, g.pick(None, (-200, 200)) if kind == "f32" else None,
                **g.quantization(kind, g.pick(1, 8, 60)))  # fmt: skip
    if kind == "f32":
        y = g.tensor(kind)
    elif operator == "LOG_SOFTMAX":
        y = g.tensor(kind, scale=1 / 16, zero=limits(kind[1:])[1])
    elif form == "qi8_to_i16":
        y = g.tensor("qi16", scale=2**-16, zero=-32768)
    else:
        y = g.tensor(kind, scale=2**-15 if kind == "qi16" else 2**-8, zero=-128 * (kind == "qi8"))
    if operator == "LOG_SOFTMAX":
        return g.op(operator, [x], y)
    return g.op(operator, [x], y, "Softmax", beta=g.pick(1.0, 1.0, 0.3, 2.5))


@case("L2_NORMALIZATION", "f32 qi8 qui8")
def l2_normalization(g, operator, kind):
    y = g.tensor(kind) if kind == "f32" else g.tensor(kind, (), 2**-7, 128 * (kind == "qui8"))
    return g.op(operator, [g.input(kind, g.shape(1))], y, "L2Norm")


@case("LOCAL_RESPONSE_NORMALIZATION", "f32")
def local_response(g, operator, kind):
    fields = {"radius": g.between(0, 6), "bias": g.pick(1.0, 2.0), "alpha": g.pick(1e-4, 0.5)}
    x = g.input(kind, g.shape(4, 4), special=False)
    # The reference kernel's window is one short, unlike TensorFlow's and the usual kernel's.
    g.model.resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    options = "LocalResponseNormalization"
    return g.op(operator, [x], g.like(x), options, beta=g.pick(0.5, 0.75, 1.0), **fields)
