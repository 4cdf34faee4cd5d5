"""Chains of layers whose inner tensors are far larger than their ends, which invites bands."""

from convolutions import draw_operands
from elements import is_float


def layer(d, x, channels, size, stride):
    is_depthwise = channels is None
    depth = x.shape[3]
    shape = (size, size, depth, 1) if is_depthwise else (channels, size, size, depth)
    weights, bias, zero_points = draw_operands(d, x, shape, channels or depth)
    pad = []
    for length in x.shape[1:3]:
        before = d.between(0, size - 1)
        pad += [before, (size - length - before) % stride + d.pick(0, stride) * (size > 1)]
    build = d.depthwise_conv2d if is_depthwise else d.conv2d
    y = build(x, weights, bias, pad=pad, stride=[stride] * 2, zero_points=(zero_points[0], 0))
    return d.activate(y if is_float(y.element) else d.requantize(y, "i8", 38))


def long_rows(d):
    """A dense layer that a compact kernel takes in pieces."""
    x = d.input((1, d.between(1, 2), 1, d.pick(1536, d.between(1200, 1700))), "i8")
    d.results.append(layer(d, x, d.pick(3, 8, 13), 1, 1))


def towers(d):
    x = d.input(
        (1, d.between(40, 60), d.between(9, 14), d.between(1, 3)), d.pick("i8", "i8", "f32")
    )
    x = layer(d, x, d.pick(16, 19, 24), d.pick(1, 3), 1)
    for _ in range(d.between(0, 2)):
        x = d.pick(lambda x: layer(d, x, None, 3, 1), lambda x: layer(d, x, x.shape[3], 1, 1))(x)
    x = layer(d, x, d.pick(None, 4), 3, 2)
    d.results.append(layer(d, x, 2, 1, 1))
    long_rows(d)
