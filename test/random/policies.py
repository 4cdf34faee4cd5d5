"""Graphs like compiler policies, and near misses: counts, tables, concats, dense layers, masks."""

import numpy as np
from elements import bits, edge_values, is_float, limits, random_values, to_array


def draw_boundaries(d, count, element):
    spread = d.pick(3, 40, 1000, 1e6, 1e12)
    values = d.rng.standard_normal(count) * spread
    if d.chance(0.4):  # quantiles of a count: a long tail, and many duplicates
        values = np.floor(np.abs(values) ** 3 / spread**2)
    least, greatest = limits(element)
    values = to_array(np.clip(values, least * 0.99, greatest * 0.99), element)
    if d.chance(0.35):
        edges = d.rng.choice(edge_values(element), count)
        values = np.where(d.rng.random(count) < d.pick(2 / count, 0.5, 1), edges, values)
    ordered = values[np.argsort(values.astype(np.float64))]
    return d.pick(ordered, ordered, ordered, ordered[::-1], values)


def draw_near(d, boundaries, x):
    """Makes the input x take the boundaries' own values and their neighbours."""
    with np.errstate(invalid="ignore"):
        centres = to_array(boundaries.ravel(), x.element)

    def draw(edges):
        chosen = bits(np.array(d.rng.choice(centres, x.shape)))
        with np.errstate(over="ignore"):
            near = np.array(chosen + d.rng.integers(-1, 2, x.shape).astype(chosen.dtype))
        others = random_values(d.rng, x.shape, x.element, 0.7)
        return np.where(d.rng.random(x.shape) < edges, others, near.view(centres.dtype))

    d.draws[x.name] = draw


def count_boundaries(d, shape):
    """How many constants an input is beyond, in one of many spellings. Has a last axis of 1."""
    element = d.pick("f32", "f32", "f32", "i64", "i64", "i32", "i32", "i8", "i16", "f16", "bf16")
    count = d.pick(1, 2, 3, 8, 15, 16, 17, 33, 64, 65, 127, 128, 255, 256, 257, 300, 999)
    axis = len(shape) if d.chance(0.8) else d.between(0, len(shape))
    sizes = [size if d.chance(0.05) else 1 for size in shape]  # each row its own boundaries
    sizes.insert(axis, count)
    stored = d.pick(element, element, element, "f32")
    values = draw_boundaries(d, int(np.prod(sizes)), stored)
    boundaries = d.converted(d.const(values.reshape(sizes), stored), element)

    x = d.input(shape, d.pick(element, element, element, "i64", "i32"))
    draw_near(d, values, x)
    x = d.reshape(d.converted(x, element), (*shape[:axis], 1, *shape[axis:]))
    test = d.commuted(d.pick(*["greater", "greater_equal"] * 6, "equal"), x, boundaries)
    while d.chance(0.25):
        test = d.unary("logical_not", d.also_return(test, 0.03))
    d.also_return(test, 0.03)

    total = d.pick(*["i32"] * 5, "f32", "f32", "i64", "i16", "i8", "f16", "bf16")
    d.is_approximate |= total in ("f16", "bf16")
    if d.chance(0.15):
        one, zero = d.pick((1, 0), (1, 0), (0, 1), (2, 0), (1, -1))
        terms = d.select(test, *(d.const(np.full([1] * len(sizes), v), total) for v in (one, zero)))
    else:
        terms = d.converted(d.cast(test, d.pick(total, total, total, "i8", "i32")), total)
    reduction = d.pick(*["sum"] * 15, "max")
    summed = d.reduce(reduction, d.also_return(terms, 0.03), axis)
    return d.also_return(d.reshape(summed, (*shape, 1)))


def counts(d):
    """Counts, and the elementwise chains after them."""
    for _ in range(d.between(1, 3)):
        count = count_boundaries(d, d.pick((), (1,), (1,), (5,), (1, 33), (2, 17), (70,)))
        d.results += [d.chain(count, 4) for _ in range(d.between(1, 2))]


def feature(d, shape):
    """Columns of f32 that depend on one input."""
    kind = d.pick("count", "count", "count", "plain", "constant", "lookup", "tiled")
    if kind == "count":
        scaled = d.converted(d.chain(count_boundaries(d, shape), 1), "f32")
        scaled = d.binary("mul", scaled, d.splat(1 / 999, scaled))
        return [scaled, d.binary("mul", scaled, scaled)][: d.between(1, 2)]
    if kind == "constant":
        return [d.parameter((*shape, d.between(1, 2)), "f32")]
    if kind == "tiled":
        return [d.tile(d.input([1] * (len(shape) + 1), "f32"), (*shape, 1))]
    if kind == "lookup":
        indices = d.input((1, int(np.prod(shape))), "i32")
        d.draws[indices.name] = lambda edges: to_array(
            d.rng.integers(0, 6 + 3 * edges, indices.shape), "i32"
        )
        return [d.reshape(d.gather(d.parameter((1, 6, 4), "f32"), indices), (*shape, 4))]
    x = d.input((*shape, d.between(1, 3)), d.pick("f32", "f32", "i64", "i8"))
    return [d.converted(d.chain(x, 2), "f32")]


def dense(d, x, width):
    """A layer along the last axis, as a 1x1 convolution or as a product and a sum."""
    rows, depth = int(np.prod(x.shape[:-1])), x.shape[-1]
    total = "f32" if is_float(x.element) else "i32"
    zero_points = (d.zero_point(x.element), d.pick(0, 0, d.zero_point(x.element)))
    if d.chance(0.5):
        weights = d.parameter((width, 1, 1, depth), x.element)
        bias = d.parameter([d.pick(width, width, width, 1)], total)
        image = d.reshape(x, d.pick((rows, 1, 1, depth), (1, rows, 1, depth), (1, 1, rows, depth)))
        y = d.conv2d(image, weights, bias, zero_points=zero_points)
    else:
        batches = d.pick(1, 1, 1, 1, rows if rows < 5 else 1)
        source = d.pick(*[d.parameter] * 4, d.input)  # two inputs, as in attention
        if d.chance(0.3):
            weights = d.transpose(source((batches, width, depth), x.element), (0, 2, 1))
        else:
            weights = source((batches, depth, width), x.element)
        y = d.matmul(d.reshape(x, (batches, rows // batches, depth)), weights, zero_points)
        y = d.also_return(d.reshape(y, d.pick(y.shape, (*x.shape[:-1], width))), 0.05)
        bias_shape = d.pick(*[(*[1] * (len(y.shape) - 1), width)] * 5, y.shape, (*y.shape[:-1], 1))
        if d.chance(0.85):
            y = d.commuted(d.pick(*["add"] * 8, "sub"), y, d.parameter(bias_shape, total))
    y = d.also_return(d.reshape(y, (*x.shape[:-1], width)), 0.05)
    return d.activate(y if is_float(y.element) else d.requantize(y, "i8", 38))


def mask_rows(d, scores):
    """Replaces some rows of scores. Runs have no row live, every row, and some."""
    shape = (*scores.shape[:-1], d.pick(1, 1, 1, scores.shape[-1]))
    flags = d.input(shape, d.pick("i1", "i64", "i32"))
    shares = iter([0.3, 0.0, 1.0] * 100)
    d.draws[flags.name] = lambda edges: to_array(d.rng.random(shape) < next(shares), flags.element)
    mask = flags
    if flags.element != "i1":
        mask = d.pick(d.cast(flags, "i1"), d.binary("greater", flags, d.splat(0, flags)))
    if d.chance(0.1):  # a mask that is only known once the rows are
        mask = d.binary("logical_and", mask, d.binary("greater", scores, d.splat(0, scores)))
    rest = d.pick(d.splat(limits(scores.element)[0], scores), d.operand_for(scores))
    if shape[-1] == scores.shape[-1] == rest.shape[-1] == 1 and d.chance(0.7):
        mask, scores, rest = (d.reshape(v, v.shape[:-1]) for v in (mask, scores, rest))
    return d.select(mask, *d.pick((scores, rest), (scores, rest), (rest, scores)))


def finish_network(d, x):
    for _ in range(d.between(0, 2)):
        x = d.also_return(dense(d, x, d.width()))
    scores = d.also_return(dense(d, x, d.pick(1, 1, 2, d.width())))
    if d.chance(0.6):
        scores = mask_rows(d, d.chain(scores, 1))
    d.results.append(scores)
    if d.chance(0.5) and scores.element != "i1":
        axis = d.between(0, len(scores.shape) - 1)
        d.results.append(d.argmax(scores, axis, d.pick("i32", "i64"), d.nan_mode()))


def policies(d):
    """Features, concatenated, through dense layers, masked."""
    shape = d.pick((1,), (1,), (1, 33), (1, 8), (2, 3), (17,))
    columns = [column for _ in range(d.between(1, 5)) for column in feature(d, shape)]
    if len(columns) > 2 and d.chance(0.3):
        columns[:2] = [d.also_return(d.concat(columns[:2], len(shape)))]
    if d.chance(0.15):
        columns.append(d.pick(*columns))
    finish_network(d, d.also_return(d.concat(columns, len(shape))))


def layers(d):
    """Dense layers alone, in f32 and int8."""
    rows = d.pick((1,), (d.between(2, 13),), (1, d.width(65)), (2, d.between(1, 9)))
    x = d.input((*rows, d.width()), d.pick("f32", "f32", "i8"))
    if rows == (1,) and d.chance(0.7):  # enough weights to skip those that meet a zero
        x = dense(d, dense(d, x, d.between(112, 260)), d.between(112, 260))
    finish_network(d, x)
