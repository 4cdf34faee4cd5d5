"""Arithmetic along rows: softmax, normalization and attention, with their near misses."""

import math

import numpy as np


def softmax(d, x, axis):
    """Now and then what is subtracted is not the row's largest, so that `exp` can overflow."""
    d.is_approximate = True
    other = d.pick(*[x] * 6, d.input(x.shape, "f32"))
    along = d.pick(*[axis] * 6, d.between(0, len(x.shape) - 1))
    largest = d.reduce(d.pick(*["max"] * 6, "min"), other, along, nan_mode=d.nan_mode())
    if len(x.shape) == 2 and x.shape[0] == x.shape[1] and d.chance(0.5):
        largest = d.transpose(largest, (1, 0))
    powers = d.also_return(d.unary("exp", d.binary("sub", x, largest)), 0.3)
    return d.binary("mul", powers, d.unary("reciprocal", d.reduce("sum", powers, axis)))


def wide_softmax(d):
    """Its powers reach down through the subnormals."""
    x = d.input(d.pick((d.width(), d.width()), (17, 17), (3, d.width(), 5)), "f32")
    x = d.binary("mul", x, d.splat(d.pick(1, 30, 60), x))
    d.results.append(softmax(d, x, d.pick(1, 1, 0)))


def normalized(d, x):
    d.is_approximate = True
    axis = len(x.shape) - 1
    mean = d.binary("mul", total := d.reduce("sum", x, axis), d.splat(1 / x.shape[-1], total))
    centred = d.also_return(d.binary("sub", x, mean), 0.15)
    spread = d.unary("rsqrt", d.reduce("sum", d.binary("mul", centred, centred), axis))
    return d.binary("mul", d.binary("mul", centred, spread), d.operand_for(x))


def stirred(d, x):
    """As a rule x itself; else a step after which its rows may not be cut as before."""
    return d.pick(
        *[lambda: x] * 5,
        lambda: d.binary("add", x, d.reverse(x, d.between(0, 2))),
        lambda: d.binary("sub", x, d.reduce("max", x, d.between(0, 1))),
        lambda: d.concat([x, d.unary("abs", x)], 0) if x.shape[0] < 4 else x,
        lambda: d.also_return(d.activate(x), 0.5),
    )()


def attention(d):
    """Large enough to go a head at a time, and some by rows within that."""
    heads, queries, keys = d.pick((4, 48, 48), (6, 37, 41), (2, 96, 88), (3, 44, 64))
    depth = d.pick(4, 7)
    x = d.matmul(d.input((heads, queries, depth), "f32"), d.input((heads, depth, keys), "f32"))
    x = stirred(d, d.binary("add", x, d.operand_for(x)) if d.chance(0.4) else x)
    x = stirred(d, d.pick(normalized, *[lambda d, x: softmax(d, x, 2)] * 3)(d, x))
    d.results.append(d.matmul(x, d.input((x.shape[0], keys, depth), "f32")))


def long_rows(d):
    """Sweeps between other steps, so that what they write may lie over what they read."""
    batch, count, width = d.pick((1, 64, 130), (4, 33, 64), (1, 9, 1024), (2, 64, 64))
    before = x = d.matmul(d.input((batch, count, 3), "f32"), d.input((batch, 3, width), "f32"))
    for _ in range(d.between(1, 2)):
        x = stirred(d, normalized(d, x) if d.chance(0.5) else softmax(d, x, d.pick(2, 2, 2, 1)))
    x = d.binary("add", x, before) if x.shape == before.shape and d.chance(0.3) else x
    d.results.append(d.reduce("sum", d.reshape(x, (8, math.prod(x.shape) // 8)), 0))


def pixels(d):
    """From a few planes to pixels, whose stores overlap."""
    element = d.pick("f32", "f32", "i8", "i16")
    x = d.input((d.pick(1, 2), d.pick(3, 3, 3, 4, 5, 7, 15), d.between(11, 150)), element)
    y = d.transpose(x, (0, 2, 1))
    d.results.append(d.concat([y, d.input(y.shape, element)], d.pick(0, 2)) if d.chance(0.4) else y)


def byte_products(d):
    """Rescales of values about as large as can meet half a multiplier in 32 bits."""
    d.is_uniform = True
    a, b = (d.cast(d.input((259,), "i8"), "i32") for _ in range(2))
    a, b = (d.binary("sub", x, d.splat(d.pick(0, -128, 127, 128, 131), x)) for x in (a, b))
    for _ in range(6):
        d.results.append(
            d.requantize(d.binary("mul", a, b), d.pick("i8", "i32"), d.between(31, 47))
        )


def pooled_numbers(d):
    """A maximum that passes over NaN, with windows of nothing else, and bounds after it."""
    x = d.input((1, 5, 4, d.width(65)), "f32")
    odd = np.float32([np.nan, np.nan, np.nan, -np.inf, 0.0, -0.0, 1.5])
    d.draws[x.name] = lambda share: d.rng.choice(odd if share else odd[4:], x.shape)
    y = d.max_pool2d(x, (2, 2), (1, 0, 0, 1), nan_mode="IGNORE")
    floor = d.pick(-3e38, 0.0, np.nan)
    bounded = d.select(d.binary("greater", y, d.splat(floor, y)), y, d.splat(floor, y))
    d.results += [y, d.activate(bounded)]


def rows(d):
    d.pick(wide_softmax, pixels, byte_products, pooled_numbers)(d)


def sweeps(d):
    d.pick(attention, long_rows)(d)
