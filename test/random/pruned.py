"""Layers as a converter leaves them after pruning: tiny scales, and biases to make up."""

import numpy as np
from draft import ROUNDINGS


def pruned(d):
    """Every sum that a channel can reach is drawn, and most channels straddle a step."""
    channels = d.pick(5, 8, 24)
    x = d.input((1, 256, 1, 1), "i8")
    d.draws[x.name] = lambda _: d.rng.permutation(256).astype(np.int8).reshape(x.shape)
    multipliers = d.rng.integers(2**30, 2**31, channels)
    shifts = d.rng.integers(54, 61, channels)
    units = 2.0**shifts / multipliers
    steps = np.floor(d.rng.uniform(-0.5, 0.5, channels) * 2**30 / units * 2)
    bias = np.clip((steps + 0.5) * units, -(2**30) - 999, 2**30 + 999) + d.rng.integers(
        -99, 99, channels
    )
    weights = d.const(d.rng.choice([-1, 1], (channels, 1, 1, 1)), "i8")
    sums = d.conv2d(x, weights, d.const(bias.astype(np.int32), "i32"), zero_points=(0, 0))
    y = d.rescale(sums, "i8", multipliers, shifts, [0, d.zero_point("i8")], d.pick(*ROUNDINGS))
    d.results.append(d.activate(y))
