"""Layers whose weights a model stores otherwise than it computes with them."""

import numpy as np
from elements import is_float


def draw_weights(d, element, shape, channel_axis):
    """The weights, and their zero point."""
    if element == "i8" and d.chance(0.4):  # int4, or all but
        return d.const(d.rng.integers(-8, d.pick(8, 8, 8, 9), shape), "i8"), 0
    if element == "i8":
        return d.const(d.rng.integers(-128, 128, shape), "i8"), d.pick(
            -128, 127, d.between(-40, 40)
        )
    if d.chance(0.5):  # halves, down to subnormal ones
        values = d.rng.normal(size=shape) * 2.0 ** d.rng.integers(-24, 2, shape)
        return d.const(values.astype(np.float16).astype(np.float32), "f32"), 0
    scales = [
        size if axis == channel_axis and d.chance(0.7) else 1 for axis, size in enumerate(shape)
    ]
    steps = d.rng.integers(-128, d.pick(128, 8), shape).astype(np.float32)
    return d.const(steps * d.rng.uniform(0.001, 0.01, scales).astype(np.float32), "f32"), 0


def long_rows(d):
    """Dense layers whose weights are worth keeping narrow on any target, or go in pieces."""
    depth, channels = d.pick((130, 70), (260, 257), (1203, 13), (2051, 5))
    x = d.input((1, d.pick(1, 1, 2, 5), 1, depth), d.pick("i8", "f32", "f32"))
    weights, zero = draw_weights(d, x.element, (channels, 1, 1, depth), 0)
    bias = d.parameter([channels], "f32" if is_float(x.element) else "i32")
    x = d.activate(x)
    d.results.append(d.conv2d(x, weights, bias, zero_points=(d.zero_point(x.element), zero)))


def windows(d):
    x = d.input(
        (d.pick(1, 1, 2), d.between(1, 7), d.between(1, 9), d.pick(16, 19)), d.pick("i8", "f32")
    )
    for is_depthwise in (False, True, False):
        depth, size = x.shape[3], 3 if is_depthwise else d.pick(1, 3)
        channels = depth if is_depthwise else d.pick(16, 21, 32)
        shape = (size, size, depth, 1) if is_depthwise else (channels, size, size, depth)
        weights, zero = draw_weights(d, x.element, shape, 2 if is_depthwise else 0)
        bias = d.parameter([channels], "f32" if is_float(x.element) else "i32")
        build = d.depthwise_conv2d if is_depthwise else d.conv2d
        y = build(
            x, weights, bias, pad=[size // 2] * 4, zero_points=(d.zero_point(x.element), zero)
        )
        x = d.activate(y if is_float(y.element) else d.requantize(y, "i8", 41))
    d.results.append(x)


def stored(d):
    long_rows(d)
    windows(d)
