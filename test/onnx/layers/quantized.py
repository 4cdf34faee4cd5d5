"""Quantized operators and QDQ graphs.

With scales that are powers of two, floats are exact too, so results must be equal, ties included.
With others they may differ by one step.
"""

import numpy as np
from onnx import TensorProto
from sketch import MICROSOFT
from windows import _channels, _window


class _Quantizer:
    def __init__(self, s, exact=None):
        self.s, self.dtype = s, s.pick(np.int8, np.uint8)
        self.exact = s.chance() if exact is None else exact
        s.rtol, s.atol = 0, 0 if self.exact else 1

    def scale(self, exponent, *shape):
        exponents = exponent + self.s.uniform(-1, 1, *shape)
        return np.exp2(np.round(exponents) if self.exact else exponents).astype(np.float32)

    def parameters(self, exponent=-4):
        return self.scale(exponent), self.s.whole(self.dtype)

    def input(self, *shape):
        return self.s.given(lambda: self.s.whole(self.dtype, *shape)), *self.parameters()

    def weights(self, shape, axis, zero_by_channel=True):
        """Signed ones are small, or ONNX Runtime without VNNI saturates pairs of products."""
        s, channels = self.s, (shape[axis],) if self.s.chance() else ()
        dtype = s.pick(np.int8, self.dtype)
        limits = {"low": -63, "high": 63} if dtype == np.int8 else {}
        zero = s.whole(dtype, *(channels if zero_by_channel else ()), **limits) * s.integer(0, 1)
        zero = np.broadcast_to(zero, channels).astype(dtype)
        return s.whole(dtype, *shape, **limits), self.scale(-6, *channels), zero

    def bias(self, count):
        return self.s.whole(np.int32, count, low=-9999, high=9999)

    def result(self, integers):
        return self.s.op("Cast", integers, to=TensorProto.FLOAT)


def quantize_linear(s):
    opset = s.opset(10, 13, 19, 21)
    shape = s.integers(2, 7, s.integer(1, 3))
    axis, attributes, sizes = s.integer(-len(shape), len(shape) - 1), {}, []
    if opset >= 13 and s.chance(0.7):
        attributes, sizes = {"axis": axis}, [shape[axis]]
        if opset >= 21 and s.chance():
            attributes["block_size"], sizes = 2, list(shape)
            sizes[axis] = (shape[axis] + 1) // 2
    dtype = s.pick(np.int8, np.uint8, *([np.int16, np.uint16] if opset >= 21 else []))
    scale, zero = _Quantizer(s, exact=True).scale(-2, *sizes), s.maybe(s.whole(dtype, *sizes), 0.8)
    x = s.given(lambda: np.round(s.pick(20, 1e5) * s.floats(*shape)) / 8)
    y = s.op("QuantizeLinear", x, scale, zero, **attributes)
    return [y, s.op("DequantizeLinear", y, scale, zero, **attributes)]


def _qdq_layer(s, kind, x_shape, w_shape, axis, channels, **attributes):
    s.opset(13, 19, 21)
    q = _Quantizer(s)
    x, w = q.input(*x_shape), q.weights(w_shape, axis)
    inputs = [s.op("DequantizeLinear", *x), s.op("DequantizeLinear", *w, axis=axis)]
    if channels and s.chance(0.8):
        scale = np.resize(x[1] * w[1], channels) * np.float32(s.pick(1, 1, 1, 2))
        bias = s.op("DequantizeLinear", q.bias(channels), scale, axis=0)
        inputs.append(bias if s.chance(0.8) else np.round(4 * s.floats(channels)) / 4)
    y = s.op(kind, *inputs, **attributes)
    if s.chance(0.4):
        y = s.op("Relu", y) if s.chance() else s.op("Clip", y, *np.sort(9 * s.floats(2)))
    return q.result(s.op("QuantizeLinear", y, *q.parameters(-1)))


def qdq_conv(s):
    attributes, sizes = _window(s, s.pick(1, 2, 2), automatic=False)
    groups, inputs, outputs = _channels(s)
    x_shape, kernel = (1, groups * inputs, *sizes), attributes["kernel_shape"]
    if s.chance(0.3):
        kind, w_shape, axis = "ConvTranspose", (groups * inputs, outputs, *kernel), 1
    else:
        kind, w_shape, axis = "Conv", (groups * outputs, inputs, *kernel), 0
    return _qdq_layer(s, kind, x_shape, w_shape, axis, groups * outputs, group=groups, **attributes)


def qdq_dense(s):
    m, k, n = s.integers(1, 20, 3)
    if s.chance():
        # Scales along the summed axis cannot be taken out of the sums.
        return _qdq_layer(s, "MatMul", (2, m, k), (k, n), s.pick(1, 1, 0), None)
    if s.chance():
        return _qdq_layer(s, "Gemm", (m, k), (n, k), 0, n, transB=1)
    return _qdq_layer(s, "Gemm", (k, m), (k, n), 1, n, transA=1, alpha=s.maybe(0.5))


def qdq_moves(s):
    q = _Quantizer(s)
    x = q.input(1, 3, 4, 6)
    y = s.op("DequantizeLinear", *x)
    y = s.pick(
        lambda: s.op("MaxPool", y, kernel_shape=[2, 2], pads=[1, 0, 0, 1]),
        lambda: s.op("Resize", y, None, np.float32([1, 1, 2, 1.5])),
        lambda: s.op("GlobalMaxPool", y),
        lambda: y,
    )()
    return q.result(s.op("QuantizeLinear", y, *s.pick(x[1:], q.parameters())))


def qlinear_conv(s):
    q = _Quantizer(s)
    attributes, sizes = _window(s, s.pick(1, 2, 2, 3))
    groups, inputs, outputs = _channels(s)
    x = q.input(s.integer(1, 2), groups * inputs, *sizes)
    w = q.weights((groups * outputs, inputs, *attributes["kernel_shape"]), 0, zero_by_channel=False)
    rest = *q.parameters(-1), s.maybe(q.bias(groups * outputs))
    return [
        q.result(s.op("QLinearConv", *x, *w, *rest, group=groups, **attributes)),
        s.op("ConvInteger", x[0], w[0], s.maybe(x[2]), w[2].flat[0], group=groups, **attributes),
    ]


def qlinear_matmul(s):
    q = _Quantizer(s)
    m, k, n = s.integers(1, 20, 3)
    a, b = q.input(m, k), q.weights((k, n), 1)
    c = s.maybe(q.bias(n))
    return [
        q.result(s.op("QLinearMatMul", *a, *b, *q.parameters(-1))),
        s.op("MatMulInteger", a[0], b[0], s.maybe(a[2]), s.maybe(b[2])),
        q.result(s.op("QGemm", *a, *b, c, *q.parameters(-1), alpha=s.maybe(0.5), domain=MICROSOFT)),
    ]


def dynamic_quantization(s):
    m, k, n = s.integers(1, 20, 3)
    b, b_scale, b_zero = _Quantizer(s).weights((k, n), 1)
    s.rtol, s.atol = 1e-5, 1e-5
    shape = s.pick((m, k), (2, m, k))
    x = s.given(lambda: s.pick(0, 1, 1, 1, 30) * s.floats(*shape) + s.pick(0, 0, 5, -5))
    a, a_scale, a_zero = s.op("DynamicQuantizeLinear", x, outputs=3)
    bias = s.maybe(s.floats(n))
    return [
        a_scale,
        s.op("MatMulInteger", a, b, a_zero, b_zero),
        s.op("MatMulIntegerToFloat", a, b, a_scale, b_scale, a_zero, b_zero, domain=MICROSOFT),
        s.op("DynamicQuantizeMatMul", x, b, b_scale, b_zero, bias, domain=MICROSOFT),
    ]


def matmul_of_bits(s):
    bits, k, n = s.pick(4, 4, 8), s.integer(1, 70), s.integer(1, 9)
    blocks = -(-k // 16)
    return s.op(
        "MatMulNBits",
        s.input(s.integer(1, 3), k),
        s.whole(np.uint8, n, blocks, 2 * bits),
        s.uniform(0.01, 0.1, n, blocks),
        s.maybe(s.whole(np.uint8, n, -(-blocks * bits // 8))),
        None,
        s.maybe(s.floats(n)),
        domain=MICROSOFT,
        K=k,
        N=n,
        bits=bits,
        block_size=16,
    )


def qlinear_others(s):
    if s.style == "variable":
        s.style = "plain"  # ONNX Runtime crashes on some of these parameters as inputs
    q = _Quantizer(s, exact=False)
    window, sizes = _window(s, 2, dilates=False)
    shape = (1, s.integer(1, 9), *sizes)
    a, b = q.input(*shape), q.input(*s.pick(shape, (shape[1], 1, 1)))
    condition = s.given(lambda: s.floats(*shape) > 0)
    probabilities = np.float32(1 / 256), q.dtype(np.iinfo(q.dtype).min)

    def op(kind, *inputs, **attributes):
        return q.result(s.op("QLinear" + kind, *inputs, domain=MICROSOFT, **attributes))

    return [
        op("Add", *a, *b, *q.parameters()),
        op("Mul", *a, *b, *q.parameters(-1)),
        op("Sigmoid", *a, *probabilities),
        op("LeakyRelu", *a, *q.parameters(), alpha=0.2),
        op("Softmax", *a, *probabilities, axis=s.integer(1, 3), opset=s.pick(11, 13)),
        op("Concat", *q.parameters(), *a, *q.input(*shape), axis=s.integer(0, 3)),
        op("Where", condition, *a, *b, *q.parameters()),
        op("GlobalAveragePool", *a, *q.parameters(), channels_last=s.integer(0, 1)),
        op("AveragePool", *a, *q.parameters(), count_include_pad=s.integer(0, 1), **window),
    ]
