"""Graphs that move data about: views of views, broadcasts, reductions and concats."""

import numpy as np
from elements import is_float, random_values
from graph import with_size

LARGEST = 3000


def some_axis(d, x):
    return d.between(0, len(x.shape) - 1)


def transpose(d, x):
    return d.transpose(x, d.rng.permutation(len(x.shape)).tolist())


def reverse(d, x):
    return d.reverse(x, some_axis(d, x))


def take_slice(d, x):
    sizes = [d.pick(size, d.between(1, size)) for size in x.shape]
    return d.slice(
        x, [d.between(0, whole - part) for whole, part in zip(x.shape, sizes, strict=True)], sizes
    )


def tile(d, x):
    return d.tile(x, [d.pick(1, 1, 2, 3) for _ in x.shape])


def pad(d, x):
    padding = [[d.pick(0, 0, 1, 2), d.pick(0, 0, 1, 3)] for _ in x.shape]
    return d.pad(x, padding, d.pick(0, random_values(d.rng, (), x.element, 0.3)))


def reshape(d, x):
    remaining, shape = int(np.prod(x.shape)), []
    for _ in range(d.between(0, 3)):
        shape.append(d.pick(*(n for n in range(1, remaining + 1) if remaining % n == 0)))
        remaining //= shape[-1]
    return d.reshape(x, (*shape, remaining))


def broadcast(d, x):
    """Combines x with a view of itself, or stretches its axes of size 1."""
    name = "logical_xor" if x.element == "i1" else d.pick("maximum", "sub", "add")
    if d.chance(0.5):
        other = d.input([d.pick(1, size if size > 1 else 3) for size in x.shape], x.element)
    else:
        other = d.slice(reverse(d, x), [0] * len(x.shape), [d.pick(1, size) for size in x.shape])
    return d.commuted(name, x, other)


def reduce(d, x):
    if x.element == "i1":
        return d.reduce(d.pick("all", "any"), x, some_axis(d, x))
    name = d.pick("sum", "max", "min", "product" if is_float(x.element) else "sum")
    d.is_approximate |= name in ("sum", "product") and is_float(x.element)
    return d.reduce(name, x, some_axis(d, x), d.nan_mode() if name in ("max", "min") else None)


def concat(d, x, depth=0):
    """Joins x with itself, inputs, constants, computed values and other concats."""
    axis = some_axis(d, x)
    parts = [x]
    for _ in range(d.between(1, 3)):
        shape = with_size(x.shape, axis, d.between(1, 5))
        part = d.pick(d.input, d.input, d.parameter)(shape, x.element) if d.chance(0.7) else x
        if d.chance(0.5):
            part = d.converted(d.elementwise(part), x.element)
        if depth == 0 and d.chance(0.3):
            inner = concat(d, part, depth + 1)
            fits = with_size(inner.shape, axis, 0) == with_size(x.shape, axis, 0)
            part = inner if fits else d.slice(inner, [0] * len(x.shape), part.shape)
        parts.insert(d.between(0, len(parts)), d.also_return(part))
    return d.concat(parts, axis)


def walk(d, steps, longest):
    shape = [d.between(1, 5) for _ in range(d.between(0, 3))] + [d.width(33)]
    if d.chance(0.25):  # two long axes, for transposes in blocks
        shape = [d.between(1, 2), d.width(49), d.width(33)]
    element = d.pick("f32", "f32", "i8", "i32", "i16", "i64", "i1", "f16", "bf16")
    values = [d.pick(*[d.input] * 6, d.parameter)(shape, element)]
    for _ in range(d.between(2, longest)):
        x = values[-1] if d.chance(0.85) else d.pick(*values)
        step = take_slice if np.prod(x.shape) > LARGEST else d.pick(*steps)
        values.append(d.also_return(step(d, x)))
    d.results += [values[-1], d.pick(*values)]


def elementwise(d, x):
    return d.elementwise(x)


def views(d):
    """Chains of layout operators, with broadcasts and reductions between them."""
    walk(
        d,
        [transpose, reverse, take_slice, tile, pad, reshape] * 2
        + [broadcast, reduce, elementwise] * 2,
        9,
    )


def concats(d):
    """Concats on any axis, nested, whose parts have other users."""
    walk(d, [concat, concat, concat, reshape, transpose, take_slice, reduce, elementwise], 4)


def arithmetic(d):
    """Long elementwise chains that change type."""
    walk(d, [elementwise] * 8 + [broadcast, reduce], 12)
