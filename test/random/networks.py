"""Patterns of whole networks, which the other families rarely draw."""

import numpy as np
from convolutions import draw_operands, finish_layer, pad_in_front
from elements import is_float


def same_size_layer(d, x):
    size, depth = d.pick(1, 3), x.shape[3]
    is_depthwise = d.chance(0.3)
    shape = (size, size, depth, 1) if is_depthwise else (depth, size, size, depth)
    weights, bias, zero_points = draw_operands(d, x, shape, depth)
    build = d.depthwise_conv2d if is_depthwise else d.conv2d
    y = build(x, weights, bias, pad=[size // 2] * 4, zero_points=(zero_points[0], 0))
    return y if is_float(y.element) else d.requantize(y, "i8", 39)


def shortcuts(d):
    """Residual blocks. Their sums overwrite the shortcut, also where tiles overlap."""
    shape = (1, d.between(7, 13), d.between(7, 19), d.pick(8, 12, 16, 24, 33))
    x = d.activate(same_size_layer(d, d.input(shape, d.pick("f32", "i8", "i8"))))
    for _ in range(2):
        y = same_size_layer(d, d.activate(same_size_layer(d, x)))
        x = d.activate(d.commuted("add", y, x) if is_float(x.element) else d.quantized_sum(y, x))
    d.results.append(same_size_layer(d, x))


def channels_first(d):
    """Work between two transpositions, which may or may not undo each other."""
    rank = d.between(2, 4)
    order = d.rng.permutation(rank).tolist()

    def transposed_input(shape):
        return d.transpose(d.input([shape[order.index(i)] for i in range(rank)], "i32"), order)

    x = transposed_input([d.pick(1, 2, 3, 4, 6) for _ in range(rank)])
    for _ in range(d.between(1, 4)):
        axis, shape = d.between(0, rank - 1), list(x.shape)
        shape[axis] = d.between(1, 4)
        amounts = [(d.between(0, 2), d.between(0, 2)) if d.chance(0.5) else (0, 0) for _ in shape]
        step = d.pick("broadcast", "alike", "pad", "concat")
        if step == "pad":
            x = d.pad(x, amounts, 7)
        elif step == "concat":
            x = d.concat(d.pick([x, transposed_input(shape)], [x, x]), axis)
        else:
            other = transposed_input(x.shape) if step == "alike" else d.operand_for(x)
            x = d.commuted("bitwise_xor", x, other)
        d.also_return(x)
    d.results.append(d.transpose(x, d.pick(np.argsort(order).tolist(), order)))


def sparse_layers(d):
    """One row through large dense layers, where a ReLU leaves zeros to pass over."""
    x = d.input((1, 1, 1, d.between(100, 200)), "f32")
    for _ in range(2):
        width = d.pick(112, 128, 144, 192, 208)
        weights, bias, _ = draw_operands(d, x, (width, 1, 1, x.shape[3]), width)
        x = d.conv2d(d.clamp(x, 0.0, d.pick(6.0, np.inf)), weights, bias)
    d.results.append(x)


def large_layers(d):
    """Several rows through weights that outgrow the first-level cache."""
    element = d.pick("f32", "i8")
    depth, channels = d.pick(258, 260, 301), d.pick(129, 130, 144, 161, 200)
    x = d.input((1, d.between(2, 13), 1, depth // (4 if element == "f32" else 1)), element)
    weights, bias, zero_points = draw_operands(d, x, (channels, 1, 1, x.shape[3]), channels)
    y = d.conv2d(x, weights, bias, zero_points=zero_points)
    d.results.append(finish_layer(d, x, y, depth))


def networks(d):
    d.pick(*[shortcuts, channels_first] * 2, channels_first, sparse_layers, *[large_layers] * 2)(d)


def winograd(d):
    """Float 3x3 layers: both sizes of square, whole and cut off, in one band and in several."""
    size, widths = d.pick(((2, 4), (33, 48)), ((5, 9), (13, 16, 24)), ((19, 23), (8, 9)))
    depth, channels = d.pick(*widths), d.pick(*widths)
    x = d.input((d.pick(1, 1, 2), d.between(*size), d.between(*size), depth), "f32")
    if d.chance(0.2):
        x = d.slice(x, [0] * 4, [x.shape[0], x.shape[1] - 1, x.shape[2] - 1, depth])
    for _ in range(d.pick(1, 1, 2)):
        pad = d.pick([1] * 4, [d.between(0 if min(x.shape[1:3]) > 2 else 1, 3) for _ in range(4)])
        weights, bias, _ = draw_operands(d, x, (channels, 3, 3, x.shape[3]), channels)
        padded, pad = pad_in_front(d, x, pad, 0.0)
        x = finish_layer(d, x, d.conv2d(padded, weights, bias, pad=pad), 9 * x.shape[3])
    d.results.append(x)
