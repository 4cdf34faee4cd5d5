"""Fits an inlining policy to measured decisions.

The estimate is a robust regression on the bytes saved, so even a flip that was plainly wrong says
where the boundary is. The network is a logistic regression, weighted by the bytes at stake: at its
optimum, the policy says yes exactly where inlining saves bytes on average.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from .decisions import TARGETS
from .network import (
    COLUMN,
    PARTS,
    WIDTH,
    InliningPolicy,
    Layers,
    column,
    estimate_and_inputs,
    parts_and_scale,
    plain_inputs,
)
from .tosa_writer import Array

WIDTHS = (WIDTH + 1, 32, 1)
MOST_STEPS = 1500
BATCH = 256
LEARNING_RATE = 0.004
RIDGE, TARGET_RIDGE = 0.3, 1.0
# An error of more than this, in units of a decision's scale, counts as an outlier.
HUBER = 1.5
# The bytes saved are not proportional to these.
NOT_LINEAR = (
    *("callee_name_length", "callee_twins", "caller_calls", "callee_callers"),
    *("callee_users", "callee_uses_left", "callee_stack_bytes", "inlining_default"),
    *("caller_users", "caller_instructions", "caller_basic_block_count", "caller_stack_bytes"),
)
# These are sums over the copies already.
OF_ALL_CALLS = [name for name in COLUMN if name.startswith("all_")]


@dataclass(frozen=True)
class Recipe:
    members: int  # networks, whose scores are averaged
    decay: float  # of the weights
    most_stake: float  # one decision counts for no more bytes than this


# One is for each round, and the other for a policy that other code will use.
QUICK, THOROUGH = Recipe(1, 2.0, 300), Recipe(6, 1.5, 1000)


def _regress(terms: Array, wanted: Array, weights: Array, ridge: float) -> Array:
    found, trust = np.zeros(terms.shape[1]), weights
    for _ in range(4):
        scaled = terms * np.sqrt(trust, dtype=np.float32)[:, None]
        normal = (scaled.T @ scaled).astype(np.float64) + ridge * np.eye(len(found))
        found = np.linalg.solve(normal, (trust * wanted) @ terms)
        trust = weights / np.maximum(1, abs(terms @ found - wanted) / HUBER)
    return found


def _fit_linear(features: Array, stakes: Array, weights: Array) -> tuple[Array, Array]:
    """One fit is for all targets, and then each has one of what that leaves."""
    values = np.hstack([plain_inputs(features), np.ones((len(features), 1))])
    values[:, [COLUMN[name] for name in NOT_LINEAR]] = 0
    typical = abs(values).mean(axis=0) + 0.3 * values.std(axis=0) + 0.01
    parts, scale = parts_and_scale(features)
    terms = (values / typical)[:, :, None] * (parts / scale[:, None])[:, None, :]
    terms[:, [COLUMN[name] for name in OF_ALL_CALLS], 0] = 0
    terms, wanted = terms.reshape(len(features), -1).astype(np.float32), stakes / scale
    shared = _regress(terms, wanted, weights, RIDGE)
    left, tables = wanted - terms @ shared, []
    for target in range(len(TARGETS)):
        here = column(features, "target") == target
        own = _regress(terms[here], left[here], weights[here], TARGET_RIDGE)
        tables.append((shared + own).reshape(-1, PARTS) / typical[:, None])
    found = np.hstack(tables).astype(np.float32)
    return found[:-1], found[-1]


def _gradients(
    parameters: list[Array], inputs: Array, offsets: Array, labels: Array
) -> list[Array]:
    """Of the logistic loss. `parameters` holds each layer's weights, then its bias."""
    values = [inputs]
    for weights, bias in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        values.append(np.maximum(values[-1] @ weights + bias, 0))
    logits = values[-1] @ parameters[-2] + parameters[-1] + offsets[:, None]
    error = ((1 + np.tanh(logits / 2)) / 2 - labels) / len(labels)
    result: list[Array] = []
    for value, weights in zip(values[::-1], parameters[-2::-2], strict=True):
        result = [value.T @ error, error.sum(axis=0), *result]
        error = (error @ weights.T) * (value > 0)
    return result


def _descend(
    parameters: list[Array],
    inputs: Array,
    offsets: Array,
    stakes: Array,
    decay: float,
    rng: np.random.Generator,
) -> None:
    """AdamW. Samples are drawn in proportion to their stakes, which is steadier than weighting."""
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    labels = (stakes > 0).astype(np.float32)[:, None]
    steps = min(MOST_STEPS, 200 + len(stakes) // 25)
    batches = rng.choice(len(stakes), (steps, BATCH), p=abs(stakes) / abs(stakes).sum())
    for step, batch in enumerate(batches):
        rate = LEARNING_RATE * min((step + 1) / 50, 1 - step / steps)
        slopes = _gradients(parameters, inputs[batch], offsets[batch], labels[batch])
        for parameter, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-6) + decay * parameter)


def _first_layers(rng: np.random.Generator) -> Layers:
    layers = [(rng.normal(0, m**-0.5, (m, n)), np.zeros(n)) for m, n in pairwise(WIDTHS)]
    layers[-1][0][:] *= 0.1
    return layers


def _averaged(members: list[Layers]) -> Layers:
    """One network that holds their hidden units side by side."""
    (inner, inner_bias), (outer, outer_bias) = (
        zip(*layers, strict=True) for layers in zip(*members, strict=True)
    )
    return [
        (np.hstack(inner), np.hstack(inner_bias)),
        (np.vstack(outer) / len(members), np.mean(outer_bias, axis=0)),
    ]


def fit(
    start: InliningPolicy,
    features: Array,
    stakes: Array,
    weights: Array,
    rng: np.random.Generator,
    recipe: Recipe = QUICK,
) -> InliningPolicy:
    """`stakes` is what inlining saves on each row of `features`, and negative where it costs.

    If `start` is trained, its estimate stays and its network is adjusted.
    """
    linear = start.linear if start.scope else _fit_linear(features, stakes, weights)
    offsets, inputs = estimate_and_inputs(linear, features)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + np.float32(0.25)
    stakes = np.clip(stakes, -recipe.most_stake, recipe.most_stake) * weights

    def member() -> Layers:
        layers = start.layers if start.scope else _first_layers(rng)
        parameters = [array.astype(np.float32) for layer in layers for array in layer]
        # The descent is on scaled inputs, and the first layer absorbs the scaling.
        if start.scope:
            parameters[1] += centre @ parameters[0]
            parameters[0] *= spread[:, None]
        _descend(parameters, (inputs - centre) / spread, offsets, stakes, recipe.decay, rng)
        parameters[0] /= spread[:, None]
        parameters[1] -= centre @ parameters[0]
        return list(zip(parameters[::2], parameters[1::2], strict=True))

    layers = member() if start.scope else _averaged([member() for _ in range(recipe.members)])
    return replace(start, linear=linear, layers=layers)
