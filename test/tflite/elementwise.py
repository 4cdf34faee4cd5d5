"""Cases of elementwise operators and conversions."""

import numpy as np
from elements import limits
from model import case

OPTIONS = {"ADD": "Add", "SUB": "Sub", "MUL": "Mul", "DIV": "Div"}
# C++ leaves signed overflow undefined.
SMALL = {"i32": (-40000, 40000), "i64": (-(2**31), 2**31), "i16": (-180, 180)}
CAST_KINDS = "f32 f16 bf16 f64 i1 i8 ui8 i16 ui16 i32 ui32 i64"


@case("ADD SUB MUL", "f32 i32 i64 qi8 qui8 qi16")
@case("ADD MUL", "f16 i16")
@case("MUL", "ui32")
def arithmetic(g, operator, kind):
    a, b = (
        make(kind, shape, SMALL.get(kind))
        for make, shape in zip((g.input, g.operand), g.broadcast_pair(), strict=True)
    )
    fields = g.clamping() if kind != "ui32" else {}
    if operator != "MUL" and kind != "i16":
        fields["potScaleInt16"] = g.flip()
    return g.op(operator, g.pick([a, b], [b, a]), g.result(kind, 6), OPTIONS[operator], **fields)


@case("ADD SUB", "qi16_powers")
def arithmetic_by_shifts(g, operator, _):
    shape, scales = g.shape(), g.pick((2**-12, 2**-15), (2**-13, 2**-12), (2**-12, 2**-12))
    inputs = [g.input("qi16", shape, scale=scale) for scale in scales]
    return g.op(operator, inputs, g.tensor("qi16", scale=2**-12), OPTIONS[operator], **g.clamping())


@case("MUL", "qi16_to_bytes")
def output_gate(g, operator, _):
    shape, kind = g.shape(), g.pick("qi8", "qui8")
    inputs = [g.input("qi16", shape, (-32767, 32767), scale=2**-15) for _ in range(2)]
    return g.op(operator, inputs, g.tensor(kind, scale=2**-7, zero=128 * (kind == "qui8")), "Mul")


def divisor(g, kind, shape):
    b = g.tensor(kind, shape, **g.quantization(kind))

    def draw(run):
        values = g.values(kind, shape, run, SMALL.get(kind))
        return values if kind == "f32" else np.where(values == b.zero, b.zero ^ 1, values)

    return g.feed(b, draw)


@case("DIV", "f32 i32 qi8 qui8 qi16")
def division(g, operator, kind):
    first, second = g.broadcast_pair()
    inputs = [
        g.operand(kind, first, (SMALL | {"qi16": (-32767, 32767)}).get(kind)),
        divisor(g, kind, second),
    ]
    y = g.result(kind)
    if y.scale:  # with another factor, LiteRT shifts by a count outside 0 to 31
        factor = g.model.rng.uniform(0.6, 1.9) * (limits(kind[1:])[1] + 1)
        y = g.tensor(kind, scale=inputs[0].scale / inputs[1].scale / factor, zero=y.zero)
    return g.op(operator, inputs, y, "Div", **g.clamping())


@case("FLOOR_DIV FLOOR_MOD", "f32 i8 i16 i32")
@case("FLOOR_MOD", "i64")
def floor_division(g, operator, kind):
    first, second = g.broadcast_pair()
    g.model.tolerance = 0
    if kind == "f32":  # tenths give quotients just short of a whole number
        sign = g.pick(0.1, -0.1)
        b = g.feed(g.tensor(kind, second), lambda _: g.values("i8", second, span=(1, 30)) * sign)
        return g.op(operator, [g.input(kind, first), b], g.result(kind))
    a = g.operand(kind, first, SMALL["i32"] if kind in ("i32", "i64") else None)
    return g.op(operator, [a, divisor(g, kind, second)], g.result(kind))


@case("SQUARED_DIFFERENCE", "f32 i32 qi8")
@case("ATAN2 POW PRELU", "f32")
@case("PRELU", "qi8 qui8 qi16")
@case("BITWISE_XOR RIGHT_SHIFT", "i8 ui8 i16 ui16 i32 ui32")
def two_operands(g, operator, kind):
    first, second = g.broadcast_pair()
    if operator in ("ATAN2", "PRELU"):
        first = list(np.broadcast_shapes(first, second))
        second = first if operator == "ATAN2" else second
    span = (-9000, 9000) if (operator, kind) == ("SQUARED_DIFFERENCE", "i32") else None
    counts = (max(-3, limits(kind)[0]), 40) if operator == "RIGHT_SHIFT" else span
    inputs = [
        g.input(kind, first, span),
        g.operand("qi8" if kind == "qi16" else kind, second, counts),
    ]
    return g.op(operator, inputs, g.result(kind, 10))


@case("POW", "i32")
def integer_power(g, operator, kind):
    first, second = g.broadcast_pair()
    inputs = [g.input(kind, first, (-9, 9)), g.operand(kind, second, (0, 9))]
    return g.op(operator, inputs, g.result(kind))


@case("MAXIMUM MINIMUM", "f32 i32 i64 qi8 qui8 qi16")
@case("LOGICAL_AND LOGICAL_OR", "i1")
def on_stored_values(g, operator, kind):
    first, second = g.broadcast_pair()
    a = g.input(kind, first)
    return g.op(operator, [a, g.operand(kind, second, scale=a.scale, zero=a.zero)], g.like(a))


@case("EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL", "f32 i32 i64 qi8 qui8")
@case("EQUAL NOT_EQUAL", "i1")
@case("LESS GREATER_EQUAL", "i16 qi16")
@case("EQUAL", "qi16")
def comparison(g, operator, kind):
    first, second = g.broadcast_pair()
    a = g.input(kind, first)
    b = g.operand(kind, second, **g.pick({}, {"scale": a.scale, "zero": a.zero}))
    return g.op(operator, [a, b], g.tensor("i1"))


@case("ADD_N", "f32 i32")
def sum_of_many(g, operator, kind):
    shape = g.shape()
    inputs = [g.input(kind, shape, SMALL.get(kind)) for _ in range(g.between(2, 4))]
    return g.op(operator, inputs, g.result(kind))


@case("SELECT SELECT_V2", "f32 i1 i32 i64 qi8 qui8 qi16")
def select(g, operator, kind):
    first, second = g.broadcast_pair()
    if operator == "SELECT":
        second, condition = first, g.pick(first, first[:1], [])
    else:
        condition = g.pick(first, second, second[-1:])
    a = g.input(kind, first)
    b = g.operand(kind, second, scale=a.scale, zero=a.zero)
    shape = np.broadcast_shapes(first, second)
    return g.op(operator, [g.operand("i1", condition), a, b], g.like(a, shape))


@case("BUCKETIZE", "f32 i32 i64")
def bucketize(g, operator, kind):
    shape, spread = g.shape(), g.pick(1, 1, 2**22, 2**29)
    boundaries = np.sort(g.values("f32", [g.pick(1, 3, 9, 100)], g.between(0, 1))) * spread

    def near(run):
        values = g.model.rng.choice(boundaries, shape).astype(float)
        close = np.clip(values + g.values("i8", shape, span=(-2, 2)), -(2**31), 2**31 - 1)
        return close if run == 1 else g.values(kind, shape, run)

    x = g.feed(g.tensor(kind, shape), near)
    return g.op(operator, [x], g.tensor("i32"), "Bucketize", boundaries=boundaries)


@case("RELU RELU6 RELU_N1_TO_1 RELU_0_TO_1 HARD_SWISH LEAKY_RELU GELU", "f32 qi8 qui8")
@case("RELU RELU6 LEAKY_RELU ABS EXP LOG GELU", "qi16")
@case("ABS EXP LOG ELU", "f32 qi8")
@case("SIN COS FLOOR CEIL ROUND NEG SQUARE SIGN SQRT RSQRT LOGISTIC TANH", "f32")
@case("ABS NEG SIGN", "i32")
@case("NEG", "i64 qi8 qi16")
@case("FLOOR ROUND SIN COS LOGISTIC TANH", "f16")
@case("ABS", "i16")
@case("LOGICAL_NOT", "i1")
def function(g, operator, kind):
    x = g.input(kind, g.pick(g.shape(), [300]), SMALL.get(kind))
    g.model.tolerance = 2e-3 if kind == "f16" else g.model.tolerance
    y = g.pick(g.like(x), g.result(kind), g.result(kind))
    if operator == "LEAKY_RELU":
        return g.op(operator, [x], y, "LeakyRelu", alpha=g.pick(0.0, 0.01, 0.2, 1.5, -0.3))
    if operator == "GELU":
        # LiteRT's table for 16 bits shows the last bit of its C library's erfcf and tanhf.
        g.model.tolerance = 1 if kind == "qi16" else g.model.tolerance
        return g.op(operator, [x], y, "Gelu", approximate=g.flip())
    return g.op(operator, [x], y)


@case("SQRT RSQRT", "qi8 qi16")
def root(g, operator, kind):
    fields = g.quantization(kind)
    x = g.input(kind, [300], (fields["zero"], limits(kind[1:])[1]), **fields)
    return g.op(operator, [x], g.result(kind))


@case("LOGISTIC TANH", "qi8 qui8 qi16")
def sigmoid(g, operator, kind):
    low, high = limits(kind[1:])
    x = g.input(kind, [300], **g.quantization(kind, g.pick(1, 8, 16)))
    scale = 2**-15 if kind == "qi16" else 2**-7 if operator == "TANH" else 2**-8
    zero = (low + high + 1) // 2 if kind == "qi16" or operator == "TANH" else low
    return g.op(operator, [x], g.tensor(kind, scale=scale, zero=zero))


@case("CAST", CAST_KINDS)
def cast(g, operator, kind):
    to = g.pick(*CAST_KINDS.split())
    span = g.pick(None, (-300, 300), (-1e10, 1e10)) if "f" in kind else None
    g.model.tolerance = 0
    return g.op(operator, [g.input(kind, g.shape(), span)], g.tensor(to))


@case("BITCAST", "f32 i8 ui8 i16 i32 ui32 i64")
def bitcast(g, operator, kind):
    to = g.pick("i8", "ui8", "ui16", "i32", "ui32", "i64")
    parts = int(to.lstrip("ui")) // int(kind.lstrip("fui"))
    shape = g.shape(1, 3) + ([parts] if parts > 1 else [])
    return g.op(operator, [g.input(kind, shape)], g.tensor(to))


def per_channel(g, kind, shape):
    axis = g.between(0, len(shape) - 1)
    each = [g.quantization(kind) for _ in range(shape[axis])]
    return {key: [one[key] for one in each] for key in ("scale", "zero")} | {"axis": axis}


@case("QUANTIZE", "f32")
def quantize(g, operator, kind):
    shape, to = g.shape(1), g.pick("qi8", "qui8", "qi16")
    y = g.tensor(to, shape, **g.pick(g.quantization(to, 2), per_channel(g, to, shape)))
    return g.op(operator, [g.input(kind, shape, (-9, 9))], y)


@case("QUANTIZE", "qi8 qui8 qi16")
def requantize(g, operator, kind):
    x = g.input(kind, g.pick(g.shape(), [300]))
    if kind != "qi16" and g.flip():
        to, offset = ("qui8", 128) if kind == "qi8" else ("qi8", -128)
        return g.op(operator, [x], g.tensor(to, scale=x.scale, zero=x.zero + offset))
    if kind == "qi16" and g.flip():
        return g.op(operator, [x], g.tensor("qi32", scale=g.scale(1e-5)))
    return g.op(operator, [x], g.result(g.pick("qi8", "qi16" if kind == "qi16" else "qui8")))


@case("DEQUANTIZE", "f16 qi8 qui8 qi16 qi4")
def dequantize(g, operator, kind):
    shape = g.shape(1)
    fields = per_channel(g, kind, shape) if kind in ("qi8", "qui8") and g.flip() else {}
    g.model.tolerance = 0
    if kind != "qi4":
        return g.op(operator, [g.operand(kind, shape, **fields)], g.tensor("f32"))
    x = g.constant(g.values("i4", shape), kind, scale=g.scale(0.3))
    return g.op(operator, [x], g.tensor("f32"))


@case("FAKE_QUANT", "f32")
def fake_quant(g, operator, kind):
    fields = {
        "min": g.pick(-1.0, 0.0, -2.7, 0.3),
        "max": g.pick(1.0, 6.0),
        "numBits": g.between(2, 16),
    }
    x = g.input(kind, g.shape(), (-7, 7))
    return g.op(operator, [x], g.tensor(kind), "FakeQuant", **fields)
