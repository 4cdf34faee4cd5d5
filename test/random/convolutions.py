"""Chains of convolutions and pools in f32 and int8, with all that kernels fuse into them."""

import numpy as np
from elements import is_float

MOST_PRODUCTS = 1_500_000


def draw_window(d, size, is_pool):
    """Along one axis: (kernel, stride, dilation, before, after), with a whole number of steps."""
    while True:
        kernel, stride = d.pick(1, 1, 2, 3, 3, 3, 4, 5, min(size, 25)), d.pick(1, 1, 1, 2, 2, 3)
        dilation = 1 if is_pool else d.pick(1, 1, 1, 2, 3)
        span = (kernel - 1) * dilation + 1
        most = kernel - 1 if is_pool else span
        before, after = d.pick(
            (0, 0), ((span - 1) // 2, span // 2), (d.between(0, most), d.between(0, most))
        )
        room = size + before + after - span
        after += -room % stride
        if room >= 0 and after <= most:
            return kernel, stride, dilation, before, after


def draw_geometry(d, x, is_pool=False):
    axes = [draw_window(d, size, is_pool) for size in x.shape[1:3]]
    if not is_pool and d.chance(0.2):  # the commonest layers: pointwise, and 3x3 of the same size
        axes = [d.pick((1, 1, 1, 0, 0), (3, 1, 1, 1, 1))] * 2
    kernel, stride, dilation, before, after = zip(*axes, strict=True)
    return kernel, stride, dilation, (before[0], after[0], before[1], after[1])


def pad_in_front(d, x, pad, zero_point):
    """Sometimes moves the padding into a pad operator, whose value need not be the neutral one."""
    if not d.chance(0.3):
        return x, pad
    kept = [d.pick(0, 0, size) for size in pad]
    moved = np.subtract(pad, kept)
    value = d.pick(zero_point, zero_point, zero_point, 1, -0.0)
    return d.also_return(d.pad(x, [(0, 0), moved[:2], moved[2:], (0, 0)], value)), kept


def affordable_channels(d, x, kernel):
    return d.width(max(1, MOST_PRODUCTS // np.prod([*x.shape, *kernel])))


def draw_operands(d, x, weight_shape, channels):
    bias = d.parameter([d.pick(*[channels] * 6, 1)], "f32" if is_float(x.element) else "i32")
    zero_points = (d.zero_point(x.element), d.pick(0, 0, 0, d.zero_point(x.element)))
    if x.element == "i8" and d.chance(0.3):  # pairs whose products just fit in 16 bits, or just not
        least, greatest = d.pick((-64, 64), (60, 64), (-64, -60), (63, 65), (-65, -63))
        weights = d.const(d.rng.integers(least, greatest + 1, weight_shape), "i8")
        return weights, bias, (zero_points[0], 0)
    return d.parameter(weight_shape, x.element), bias, zero_points


def requantize_in_floats(d, sums, shift):
    """As ONNX's quantized layers do."""
    sizes = [1] * (len(sums.shape) - 1) + [d.pick(1, sums.shape[-1])]
    factors = d.rng.uniform(1, 2, sizes) * 2.0 ** d.pick(*[30 - shift] * 4, 12)
    y = d.commuted("mul", d.cast(sums, "f32"), d.const(factors, "f32"))
    y = d.cast(d.clamp(y, -(2.0**20), 2.0**20), "i32")
    return d.cast(d.clamp(d.binary("add", y, d.splat(d.zero_point("i8"), y)), -128, 127), "i8")


def finish_layer(d, x, y, terms):
    """What follows a convolution of x whose sums y have that many terms."""
    d.also_return(y, 0.05)
    if not is_float(y.element):
        shift = 37 + int(np.log2(terms) / 2)
        y = requantize_in_floats(d, y, shift) if d.chance(0.3) else d.requantize(y, "i8", shift)
        d.also_return(y, 0.05)
    if d.chance(0.3):
        y = d.activate(y)
    if d.chance(0.35):
        other = x if x.shape == y.shape else d.pick(d.input(y.shape, y.element), d.operand_for(y))
        y = d.commuted("add", y, other) if is_float(y.element) else d.quantized_sum(y, other)
    return d.activate(y)


def convolve(d, x, is_depthwise):
    kernel, stride, dilation, pad = draw_geometry(d, x)
    depth = x.shape[3]
    if is_depthwise:
        multiplier = d.pick(1, 1, 1, 2, 3, 8 if depth < 9 else 1)
        channels, shape, terms = depth * multiplier, (*kernel, depth, multiplier), np.prod(kernel)
    else:
        channels = affordable_channels(d, x, kernel)
        channels = d.pick(channels, channels, min(channels, depth), d.between(1, 8))
        shape, terms = (channels, *kernel, depth), np.prod(kernel) * depth
    weights, bias, zero_points = draw_operands(d, x, shape, channels)
    padded, pad = pad_in_front(d, x, pad, zero_points[0])
    build = d.depthwise_conv2d if is_depthwise else d.conv2d
    y = build(
        padded, weights, bias, pad=pad, stride=stride, dilation=dilation, zero_points=zero_points
    )
    return finish_layer(d, x, y, terms)


def conv2d(d, x):
    return convolve(d, x, is_depthwise=False)


def depthwise_conv2d(d, x):
    return convolve(d, x, is_depthwise=True)


def transpose_conv2d(d, x):
    kernel, stride = [d.between(1, 4) for _ in "yx"], [d.pick(1, 2, 2, 3) for _ in "yx"]
    pad = [
        d.between(-((size - 1) // 2), d.pick(0, 2)) for size in kernel for _ in ("before", "after")
    ]
    channels = affordable_channels(d, x, [*kernel, *stride])
    weights, bias, zero_points = draw_operands(d, x, (channels, *kernel, x.shape[3]), channels)
    y = d.transpose_conv2d(x, weights, bias, pad, stride, zero_points)
    return finish_layer(d, x, y, np.prod(kernel) * x.shape[3])


def pool(d, x):
    kernel, stride, _, pad = draw_geometry(d, x, is_pool=True)
    zero_points = (d.zero_point(x.element), d.zero_point(x.element))
    x, pad = pad_in_front(d, x, pad, zero_points[0])
    if d.chance(0.5):
        return d.activate(d.max_pool2d(x, kernel, pad, stride, d.nan_mode()))
    return d.activate(d.avg_pool2d(x, kernel, pad, stride, zero_points))


def draw_sampling(d, size):
    """Along one axis: (numerator, denominator, offset, border), with a whole number of steps."""
    while True:
        numerator, denominator = d.pick((2, 1), (4, 2), (1, 2), (d.between(1, 6), d.between(2, 4)))
        offset, border = d.between(-numerator, numerator), d.between(-numerator, numerator - 1)
        span = (size - 1) * numerator - offset + border
        if span >= 0 and span % denominator == 0:
            return numerator, denominator, offset, border


def resize(d, x):
    down, across = (draw_sampling(d, size) for size in x.shape[1:3])
    offset, border = zip(down[2:], across[2:], strict=True)
    y = d.resize(x, d.pick("BILINEAR", "NEAREST_NEIGHBOR"), down[:2] + across[:2], offset, border)
    return d.requantize(y, "i8", 33) if y.element == "i32" else y


def mean(d, x):
    """Global average pooling, as converters write it."""
    if is_float(x.element):
        total = d.reduce("sum", d.reduce("sum", x, 1), 2)
        return d.binary("mul", total, d.splat(1 / np.prod(x.shape[1:3]), total))
    total = d.reduce("sum", d.reduce("sum", d.requantize(x, "i32", 29, 0), 1), 2)
    return d.requantize(total, "i8", 35, 0)


def stack(d, first):
    shape = (d.pick(1, 1, 1, 2), d.between(1, 9), d.pick(d.between(1, 14), d.width(33)), d.width())
    if d.chance(0.25):  # a first layer: a large image of few channels
        shape = (1, d.between(10, 50), d.between(10, 70), d.width(9))
    x = d.input(shape, d.pick("f32", "i8"))
    if d.chance(0.1):  # as from a channels-first model
        x = d.transpose(d.transpose(x, (0, 3, 1, 2)), d.pick((0, 2, 3, 1), (0, 3, 2, 1)))
    x = first(d, x)
    while d.chance(0.35) and np.prod(x.shape) < 30_000:
        x = d.pick(conv2d, conv2d, depthwise_conv2d, pool)(d, d.also_return(x))
    d.results.append(x)


def convolutions(d):
    stack(d, conv2d)


def depthwise(d):
    stack(d, depthwise_conv2d)


def transposed(d):
    stack(d, transpose_conv2d)


def pools(d):
    stack(d, d.pick(pool, pool, pool, resize, resize, mean))
