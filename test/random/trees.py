"""Decision trees: few and many, shallow and lopsided, with thresholds that inputs tie with."""

import numpy as np
from elements import random_values


def draw_splits(d, count, most_splits, features, leaves):
    """Roots, and rows of a feature and two children. Now and then a split has two parents."""
    roots, splits = [], []
    for _ in range(count):
        size = d.between(0, most_splits)
        roots.append(len(splits) if size else -d.between(1, leaves))
        open_ends = []
        for index in range(len(splits), len(splits) + size):
            for _ in range(min(len(open_ends), d.pick(*[1] * 30, 2))):
                parent, side = open_ends.pop(d.pick(-1, d.between(0, len(open_ends) - 1)))
                splits[parent][side] = index
            splits.append([d.between(0, features - 1), *-d.rng.integers(1, leaves + 1, 2)])
            open_ends += [(index, 1), (index, 2)]
    return roots, splits or [[0, -1, -1]]


def trees(d):
    d.is_approximate = True  # the reference model does not know the operator
    count, features = d.pick((31, 1), (33, 5), (70, 2), (64, 17), (100, 40))
    outputs, leaves = d.pick(1, 1, 3, 7), 50
    roots, splits = draw_splits(d, count, d.pick(7, 20, 40), features, leaves)
    thresholds = random_values(d.rng, len(splits), "f32", 0.05)
    x = d.input((d.pick(1, 3), features), "f32")
    d.draws[x.name] = lambda edges: np.where(
        d.rng.random(x.shape) < 0.5,
        d.rng.choice(thresholds, x.shape),
        random_values(d.rng, x.shape, "f32", edges),
    )
    tables = [roots, d.rng.integers(0, outputs, count), splits]
    operands = [x, *(d.const(np.array(table), "i32") for table in tables)]
    operands += [d.const(thresholds, "f32"), d.const(d.rng.normal(size=(leaves, 1)), "f32")]
    names = {"domain_name": '"mlgoc"', "operator_name": '"trees"', "implementation_attrs": '""'}
    d.results.append(d.op("custom", operands, (x.shape[0], outputs), "f32", **names))
