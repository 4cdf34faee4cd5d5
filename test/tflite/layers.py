"""Cases of convolutions, dense layers, pools and resizes, and short networks of them."""

import math

import numpy as np
from ai_edge_litert.interpreter import OpResolverType
from elements import limits
from model import case, type_code

# The kinds of a layer's input and of its weights.
FORMS = {
    "f32": ("f32", "f32"),
    "f16_weights": ("f32", "f16"),
    "hybrid": ("f32", "qi8"),
    "hybrid_i4": ("f32", "qi4"),
    "qi8": ("qi8", "qi8"),
    "qi8_i4": ("qi8", "qi4"),
    "qi8_i2": ("qi8", "qi2"),
    "qui8": ("qui8", "qui8"),
    "qi16": ("qi16", "qi8"),
    "qi16_i4": ("qi16", "qi4"),
}


def weights(g, kind, shape, depth, axis=None, by_channel=False):
    """They give sums of about their inputs' size. With an `axis`, it may have a scale an index."""
    reach = 1 / math.sqrt(depth)
    if kind[0] == "f":
        w = g.constant(g.values("f32", shape) * reach / 2, kind)
        return w if kind == "f32" else g.op("DEQUANTIZE", [w], g.tensor("f32", shape))
    low, high = limits(kind[1:])
    values = g.values("i16", shape, span=(low + (kind == "qi8"), high))
    if kind == "qui8":
        return g.constant(values, kind, scale=g.scale(reach / 128), zero=g.between(100, 156))
    count = shape[axis] if axis is not None and (g.flip() or by_channel) else 1
    scales = np.array([g.scale(reach / high) for _ in range(count)])
    return g.constant(values, kind, scale=scales, axis=axis or 0)


def bias(g, x, w, count, kind=None):
    if x.kind == "f32":
        return g.constant(g.values("f32", [count]), "f32")
    scales = np.atleast_1d(np.float32(x.scale) * np.float32(w.scale))
    values = np.round(g.values("f32", [count]) / 2 / scales)
    return g.constant(values, kind or ("qi64" if x.kind == "qi16" else "qi32"), scale=scales)


def bias_and_option(g, x, w, count):
    if x.kind == "qi16" and g.flip():
        return bias(g, x, w, count, "qi32"), {"quantizedBiasType": type_code("i32")}
    return bias(g, x, w, count), {}


def window(g, sizes, is_dilated=True):
    """A kernel and options that fit an input of these sizes, and the result's sizes."""
    fields, kernel, result = {"padding": g.between(0, 1)}, [], []
    for axis, size in zip("DHW"[-len(sizes) :], sizes, strict=True):
        stride, dilation = g.pick(1, 1, 2, 3), g.pick(1, 1, 2) if is_dilated else 1
        kernel.append(g.between(1, min(4, (size - 1) // dilation + 1) if fields["padding"] else 4))
        fields[f"stride{axis}"] = stride
        if is_dilated:
            fields[f"dilation{axis}Factor"] = dilation
        result.append(-(-(size - fields["padding"] * (kernel[-1] - 1) * dilation) // stride))
    return kernel, fields, result


def image(g, kind, rank=2, special=False):
    sizes = [g.between(1, 9 if rank == 2 else 4) for _ in range(rank)]
    return g.input(kind, [g.pick(1, 1, 2), *sizes, g.pick(1, 2, 3, 4, 8, 18)], special=special)


def convolve(g, operator, x, weight_kind):
    kernel, fields, sizes = window(g, x.shape[1:3])
    depth, fields = x.shape[3], fields | g.clamping()
    if operator == "CONV_2D":
        groups = g.pick(1, 1, 2) if depth % 2 == 0 else 1
        count = groups * g.pick(1, 3, 8, 17)
        shape = [count, *kernel, depth // groups]
        w = weights(g, weight_kind, shape, math.prod(shape[1:]), 0, groups > 1 and x.kind == "f32")
        b, more = bias_and_option(g, x, w, count)
    else:
        more = {"depthMultiplier": g.pick(1, 1, 2, 3)}
        count = depth * more["depthMultiplier"]
        w = weights(g, weight_kind, [1, *kernel, count], math.prod(kernel), 3, x.kind == "f32")
        b = bias(g, x, w, count)
    y = g.result(x.kind, shape=[x.shape[0], *sizes, count])
    options = "Conv2D" if operator == "CONV_2D" else "DepthwiseConv2D"
    return g.op(operator, [x, w, b], y, options, **fields, **more)


@case("CONV_2D DEPTHWISE_CONV_2D", "f32 f16_weights hybrid qi8 qi8_i4 qui8 qi16")
@case("CONV_2D", "hybrid_i4 qi16_i4")
def convolution(g, operator, form):
    return convolve(g, operator, image(g, FORMS[form][0]), FORMS[form][1])


@case("CONV_3D", "f32")
def convolution_3d(g, operator, kind):
    x, count = image(g, kind, 3), g.between(1, 5)
    kernel, fields, _ = window(g, x.shape[1:4])
    w = weights(g, kind, [*kernel, x.shape[4], count], 20)
    inputs = [x, w, *g.pick([], [bias(g, x, w, count)])]
    return g.op(operator, inputs, g.result(kind), "Conv3D", **fields, **g.clamping())


@case("TRANSPOSE_CONV", "f32 hybrid qi8 qui8 qi16")
@case("CONV_3D_TRANSPOSE", "f32")
def transposed(g, operator, form):
    (kind, weight_kind), is_3d = FORMS[form], operator != "TRANSPOSE_CONV"
    batch, depth, count = g.pick(1, 2), g.pick(1, 3, 8), g.pick(1, 2, 9)
    sizes = [g.between(1, 5 if is_3d else 9) for _ in range(2 + is_3d)]
    kernel, fields, smaller = window(g, sizes, is_3d)
    x = g.input(kind, [batch, *smaller, depth], special=False)
    shape = [*kernel, count, depth] if is_3d else [count, *kernel, depth]
    w = weights(g, weight_kind, shape, 4 * depth, 0, form == "hybrid")
    b, more = bias_and_option(g, x, w, count) if g.flip() else (None, {})
    inputs = [g.constant([batch, *sizes, count]), w, x, *([b] if b else [])]
    options = "Conv3D" if is_3d else "TransposeConv"
    return g.op(operator, inputs, g.result(kind), options, **fields, **more, **g.clamping())


@case("Convolution2DTransposeBias", "f32")
def mediapipe_transposed(g, operator, kind):
    """Only LiteRT's XNNPACK delegate has it, which wants to be told the result's shape."""
    g.model.resolver = OpResolverType.AUTO
    stride, padding, count = g.between(1, 3), g.pick(1, 2), g.between(1, 5)
    shape = [1, stride * g.between(1, 3), stride * g.between(1, 3), g.pick(1, 3, 16)]
    kernel = stride + g.between(0, 2)
    sizes = [size * stride + (padding == 2) * (kernel - stride) for size in shape[1:3]]
    x, w = (
        g.input(kind, shape, special=False),
        weights(g, kind, [count, kernel, kernel, shape[3]], 9),
    )
    extra = {"customOptions": np.array([padding, stride, stride], "<i4").view(np.uint8)}
    y = g.tensor(kind, [1, *sizes, count])
    return g.op(operator, [x, w, bias(g, x, w, count)], y, extra=extra)


def connect(g, x, weight_kind, depth, keeps=False):
    count = g.pick(1, 2, 7, 16, 35)
    w = weights(g, weight_kind, [count, depth], depth, 0)
    b, more = bias_and_option(g, x, w, count) if g.flip() else (None, {})
    fields = {"keepNumDims": keeps, "asymmetricQuantizeInputs": g.flip()} | more | g.clamping()
    y = g.result(x.kind, shape=[math.prod(x.shape) // depth, count])
    return g.op("FULLY_CONNECTED", [x, w, b], y, "FullyConnected", **fields)


@case("FULLY_CONNECTED", " ".join(FORMS))
def fully_connected(g, _, form):
    depth = g.pick(2, 4, 16, 34, 70) if "_i" in form else g.pick(1, 3, 16, 33, 70)
    x = g.input(FORMS[form][0], [*g.shape(1, 2), depth], special=False)
    return connect(g, x, FORMS[form][1], depth, g.flip())


@case("FULLY_CONNECTED", "hybrid_ties")
def fully_connected_on_ties(g, _, __):
    """Rows of a few small multiples of one number quantize to ties, as do their zero points."""
    rows = g.values("i8", [200, 3], span=(-4, 4)) * g.values("i16", [200, 1], span=(1, 999))
    return connect(g, g.feed(g.tensor("f32", [200, 3]), lambda run: rows / 2**run), "qi8", 3)


@case("BATCH_MATMUL", "f32 hybrid qi8 qi16 qi16_i8 qi8_to_i32")
def batch_matmul(g, operator, form):
    kind = "f32" if form == "hybrid" else form.split("_")[0]
    rows, depth, columns = (g.pick(1, 2, 5, 17) for _ in range(3))
    first, second = (shape[-2:] for shape in g.broadcast_pair())
    if form == "hybrid":  # else LiteRT misplaces the rows' scales
        first, second = first[:1], []
    fields = {"adjX": g.flip(), "adjY": g.flip(), "asymmetricQuantizeInputs": g.flip()}
    first += [depth, rows] if fields["adjX"] else [rows, depth]
    second += [columns, depth] if fields["adjY"] else [depth, columns]
    a = g.input(kind, first, special=False)
    if form in ("hybrid", "qi16_i8"):
        b = weights(g, "qi8", second, depth, 1 - fields["adjY"] if form == "hybrid" else None)
    else:
        b = g.operand(kind, second, special=False)
    y = g.tensor("qi32", scale=a.scale * b.scale) if form == "qi8_to_i32" else g.result(kind, 30)
    return g.op(operator, [a, b], y, "BatchMatMul", **fields)


def pool(g, operator, x):
    (height, width), fields, sizes = window(g, x.shape[1:3], False)
    y = g.like(x, [x.shape[0], *sizes, x.shape[3]])
    fields |= {"filterHeight": height, "filterWidth": width} | g.clamping()
    return g.op(operator, [x], y, "Pool2D", **fields)


@case("AVERAGE_POOL_2D MAX_POOL_2D", "f32 qi8 qui8 qi16")
@case("L2_POOL_2D", "f32")
def pooling(g, operator, kind):
    return pool(g, operator, image(g, kind, special=True))


@case("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", "f32 qi8 qui8 qi16")
def resize(g, operator, kind):
    x, is_linear = image(g, kind), operator == "RESIZE_BILINEAR"
    sizes = [g.pick(g.between(1, 14), 2 * size, 3 * size) for size in x.shape[1:3]]
    fields = {"alignCorners": g.flip(), "halfPixelCenters": g.flip()}
    fields["alignCorners"] &= not (is_linear and fields["halfPixelCenters"])
    options = "ResizeBilinear" if is_linear else "ResizeNearestNeighbor"
    return g.op(operator, [x, g.constant(sizes)], g.like(x), options, **fields)


@case("network", "f32 qi8 qui8 qi16")
def network(g, _, kind):
    x, weight_kind = image(g, kind), FORMS[kind][1]
    for _ in range(g.between(2, 5)):
        step = g.pick(
            "CONV_2D", "DEPTHWISE_CONV_2D", "MAX_POOL_2D", "AVERAGE_POOL_2D", "ADD", "MUL"
        )
        if "CONV" in step and x.shape[3] < 40:
            x = convolve(g, step, x, weight_kind)
        elif "POOL" in step:
            x = pool(g, step, x)
        elif step in ("ADD", "MUL"):
            other = g.op("LEAKY_RELU", [x], g.result(kind), "LeakyRelu", alpha=0.1)
            x = g.op(step, [x, other], g.result(kind, 8, x.shape), step.title(), **g.clamping())
    return [x, connect(g, x, weight_kind, math.prod(x.shape[1:]))]
