"""How far a framework's own outputs move when the floats in it are off by a rounding error. No
other order of summation can be expected to come closer than that."""

import numpy as np

from .frameworks import Framework, RejectedRow
from .model import Model
from .tensors import Arrays
from .trial import Trial

# Some dozens of f32 roundings.
NUDGE = 2.0**-18
PAIRS = 2


def wobble(framework: Framework, model: Model, trial: Trial) -> list[tuple[Arrays, Arrays]]:
    """Pairs of outputs, from runs that were nudged in opposite ways."""
    runner, inputs = framework.runner, trial.inputs
    floats = [
        name
        for theirs, name in framework.inputs.items()
        if model.inputs[name].type == "f32" and theirs not in runner.quantized_inputs
    ]
    generator = np.random.default_rng(0)

    def shares(size: float) -> Arrays:
        return {name: generator.uniform(-size, size, inputs[name].shape) for name in floats}

    def moved(rows: Arrays, by: Arrays, sign: int = 1) -> Arrays:
        return rows | {name: (rows[name] * (1 + sign * by[name])).astype("f4") for name in floats}

    # An exact tie has one right answer, so the wobble is measured beside it.
    if (is_exact := np.isin(trial.kinds, ("tied", "whole"))).any():
        inputs = moved(inputs, {name: (by.T * is_exact).T for name, by in shares(0.05).items()})
    pairs = []
    try:
        if runner.nudged_starts:
            up, down = (framework.run(trial.inputs, start) for start in runner.nudged_starts)
            pairs.append((up, down))
        for by in [shares(NUDGE) for _ in range(PAIRS if floats else 0)]:
            pairs.append((framework.run(moved(inputs, by)), framework.run(moved(inputs, by, -1))))
    except RejectedRow:
        pass  # the floats were indices or the like, and earn no leeway
    return pairs
