"""Int8 graphs that the compiler replaces by tables, by shorter forms or by float arithmetic."""

import numpy as np
from convolutions import draw_operands, finish_layer
from elements import random_values


def residuals(d):
    """Quantized additions and rescales, large enough to be worth a search for a shorter form."""
    x = d.input((d.between(16, 40), d.pick(32, 33, 47, 64)), "i8")
    for _ in range(d.between(1, 2)):
        if d.chance(0.15):
            x = d.table(x, random_values(d.rng, 256, "i8"))
        elif d.chance(0.2):
            x = d.requantize(x, "i8", 30)
        else:
            x = d.quantized_sum(x, d.pick(x, d.operand_for(x), *[d.input(x.shape, "i8")] * 3))
        x = d.also_return(d.activate(x))
    d.results.append(x)


def byte_chains(d):
    """Long chains on one byte, or on the difference of two as in softmax."""
    d.is_uniform = True
    x = d.input((d.between(1, 5), d.width()), "i8")
    if d.chance(0.6):
        other = d.pick(d.reduce("max", x, 1), d.reduce("sum", x, 1), d.input(x.shape, "i8"))
        x = d.commuted("sub", d.cast(x, "i32"), d.cast(other, "i32"))
    values = [x]
    for _ in range(d.between(4, 12)):
        x = d.elementwise(values[-1])
        if x.element in ("i8", "i16", "i32") and d.chance(0.4):
            x = d.requantize(x, d.pick("i8", "i16", "i32"), d.between(27, 31))
        if x.element == "i16" and d.chance(0.5):
            x = d.table(x, random_values(d.rng, 513, "i16") >> 1)
        if x.element in ("i32", "f32") and d.chance(0.2):
            x = d.commuted("add", x, d.converted(d.pick(*values), x.element))
        values.append(d.also_return(x))
    d.results.append(values[-1])


def deep_sums(d):
    """Products of two inputs whose sums pass 2^24, beyond which f32 drops odd numbers."""
    depth = d.pick(255, 257, 258, 259, 513, 1023, 1025, 1100, 2049)
    a, b = d.input((1, d.between(1, 5), depth), "i8"), d.input((1, depth, d.width(17)), "i8")
    for x in (a, b):
        loud = d.pick([-128, -127], [127, 127, 126])
        d.draws[x.name] = lambda _, x=x, loud=loud: d.rng.choice(np.int8(loud), x.shape)
    d.results.append(d.matmul(a, b, (d.zero_point("i8"), d.zero_point("i8"))))


def quantized(d):
    d.pick(residuals, residuals, byte_chains, byte_chains, deep_sums)(d)


def byte_kernels(d):
    """What goes a vector of bytes or of rows at a time, and rescales that stay in 32 bits."""
    x = d.input((1, d.pick(16, 17, 33, 70, 300), 1, d.pick(9, 16, 31, 32, 48, 67)), "i8")
    wide = d.cast(x, "i32")
    product = d.binary("mul", wide, d.cast(d.input(x.shape, "i8"), "i32"))
    d.is_uniform = True
    d.results += [
        d.transpose(x, (0, 3, 2, 1)),
        d.reduce("sum", wide, 1),
        d.reduce(d.pick("sum", "max"), d.input((x.shape[3], d.pick(16, 48)), "f32"), 1),
        d.requantize(product, d.pick("i8", "i16"), d.between(32, 38)),
        d.requantize(d.input((40,), "i32"), "i32", d.between(32, 60)),
    ]


def loud_squares(d):
    """Sums at the most that Winograd's method can hold in 32 bits, and just beyond."""
    x = d.input((1, 8, 8, d.pick(112, 116)), "i8")
    d.draws[x.name] = lambda _: d.rng.choice(np.int8(d.pick([127], [-128], [-128, 127])), x.shape)
    weights = d.rng.choice([127, -128], (16, 1, 1, 1)) * np.ones((1, 3, 3, x.shape[3]), int)
    weights[0] = d.rng.choice([127, -128], weights.shape[1:])
    bias = d.parameter([16], "i32")
    zero_points = (d.zero_point("i8"), 0)
    d.results.append(
        d.conv2d(x, d.const(weights, "i8"), bias, zero_points=zero_points, pad=[1] * 4)
    )


def square_layers(d):
    """int8 3x3 layers: squares whole and cut off, in one band and in several, and in pieces."""
    size, depths = d.pick(
        ((7, 9), (32, 64, 72, 96)), ((11, 18), (16, 24, 40)), ((21, 37), (12, 16))
    )
    x = d.input((d.pick(1, 1, 2), d.between(*size), d.between(*size), d.pick(*depths)), "i8")
    channels = d.pick(16, 16, 24, 32, 96 if x.shape[1] < 10 else 40)
    for _ in range(d.pick(1, 1, 2)):
        pad = d.pick([1] * 4, [d.between(0, 3) for _ in range(4)])
        weights, bias, zero_points = draw_operands(d, x, (channels, 3, 3, x.shape[3]), channels)
        y = d.conv2d(x, weights, bias, pad=pad, zero_points=zero_points)
        x = finish_layer(d, x, y, 9 * x.shape[3])
    d.results.append(x)


def byte_squares(d):
    d.pick(loud_squares, *[square_layers] * 3)(d)
