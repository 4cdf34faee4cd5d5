"""Fits a policy to measured decisions: logistic regression, weighted by the bytes at stake.

At its optimum, the network says yes exactly where inlining saves bytes on average.
"""

from itertools import pairwise

import numpy as np
from policy import Policy, quantiles
from rollout import COLUMN, FEATURES
from tosa_writer import Array

# With the first three, a policy learns to recognise the training modules. The last is slow.
IGNORED = {"node_count", "edge_count", "callsite_height", "inlining_default"}
QUANTILES = 63
WIDTHS = [32, 16, 1]
STEPS = 2500
BATCH = 256
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.1


def gradients(parameters: list[Array], inputs: Array, labels: Array) -> list[Array]:
    """Of the logistic loss. `parameters` holds each layer's weights, then its bias."""
    values = [inputs]
    for weights, bias in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        values.append(np.maximum(values[-1] @ weights + bias, 0))
    logits = values[-1] @ parameters[-2] + parameters[-1]
    error = ((1 + np.tanh(logits / 2)) / 2 - labels) / len(labels)
    result: list[Array] = []
    for value, weights in zip(values[::-1], parameters[-2::-2], strict=True):
        result = [value.T @ error, error.sum(axis=0), *result]
        error = (error @ weights.T) * (value > 0)
    return result


def descend(inputs: Array, stakes: Array, rng: np.random.Generator) -> list[Array]:
    """AdamW. Samples are drawn in proportion to their stakes, which is steadier than weighting."""
    parameters: list[Array] = []
    for shape in pairwise([inputs.shape[1], *WIDTHS]):
        parameters.append(rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32))
        parameters.append(np.zeros(shape[1], np.float32))
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    labels = (stakes > 0).astype(np.float32)[:, None]
    batches = rng.choice(len(stakes), (STEPS, BATCH), p=abs(stakes) / abs(stakes).sum())
    for step, batch in enumerate(batches):
        rate = LEARNING_RATE * min((step + 1) / 200, 1 - step / STEPS)
        slopes = gradients(parameters, inputs[batch], labels[batch])
        for parameter, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-6) + WEIGHT_DECAY * parameter)
    return parameters


def fit(queries: Array, stakes: Array, rng: np.random.Generator) -> Policy:
    """`stakes` is what inlining gains on each query, and negative where it loses."""
    features = {name: queries[:, COLUMN[name]] for name in FEATURES if name not in IGNORED}
    # Hosts other than the plugin leave this zero, and a last call is worth inlining there too.
    hidden = (features["callee_users"] == 1) & (rng.random(len(queries)) < 0.5)
    features["is_callee_local"] = features["is_callee_local"] * ~hidden
    boundaries = {name: quantiles(values, QUANTILES) for name, values in features.items()}
    policy = Policy({name: each for name, each in boundaries.items() if each[0] < each[-1]}, [])
    inputs = policy.encode(features)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + np.float32(0.05)
    parameters = descend((inputs - centre) / spread, stakes, rng)

    # The first layer absorbs the scaling, and the last gains a score of zero for "no".
    parameters[0] /= spread[:, None]
    parameters[1] -= centre @ parameters[0]
    parameters[-2:] = [np.insert(parameter, 0, 0, axis=-1) for parameter in parameters[-2:]]
    policy.layers = list(zip(parameters[::2], parameters[1::2], strict=True))
    return policy
