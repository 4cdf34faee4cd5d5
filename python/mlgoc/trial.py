"""Chooses rows on which a wrong model would show, and that its framework accepts."""

import time
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from .build import Error
from .frameworks import Framework, RejectedRow
from .model import Model
from .rows import MIXED, SMALL_INTEGERS, join_rows, random_rows
from .tensors import Array, Arrays, Tensor, count_rows

SEARCH_KINDS = (*["patches"] * 6, "whole", "large") * 8 + ("huge",) * 4
SEARCH_SECONDS = 10
ENOUGH_VALUES = 8


@dataclass(frozen=True)
class Trial:
    """Rows for one instance to run in turn."""

    inputs: Arrays
    kinds: Array  # the name of each row's kind, or "" where the user gave it

    def without(self, row: int) -> "Trial":
        inputs = {name: np.delete(rows, row, axis=0) for name, rows in self.inputs.items()}
        return Trial(inputs, np.delete(self.kinds, row))


def given_trial(inputs: Arrays) -> Trial:
    return Trial(inputs, np.full(count_rows(inputs), ""))


def rows_within(model: Model, size: int, least: int, most: int) -> int:
    tensors = [*model.inputs.values(), *model.outputs.values()]
    row_bytes = sum(tensor.size * tensor.dtype.itemsize for tensor in tensors)
    return min(max(size // max(row_bytes, 1), least), most)


def fresh_outputs(model: Model, inputs: Arrays) -> Arrays:
    model.reset()
    return model.batch(inputs)


@dataclass
class Domain:
    """The integers that each input is known to take. Others are folded into them."""

    ranges: dict[str, tuple[int, int]] = field(default_factory=dict)
    divisors: set[str] = field(default_factory=set)

    def fold(self, inputs: Arrays) -> Arrays:
        folded = dict(inputs)
        for name, (low, high) in self.ranges.items():
            values = (inputs[name].astype(np.int64) - low) % (high - low + 1) + low
            if name in self.divisors:
                values[values == 0] = 1
            folded[name] = values.astype(inputs[name].dtype)
        return folded


def _probe(framework: Framework, tensors: dict[str, Tensor], inputs: Arrays) -> Domain:
    """Fills one input at a time with ever larger integers, until the framework objects."""
    integers = [name for name, t in tensors.items() if not t.is_float and t.type != "i1" and t.size]

    def accepts(values: dict[str, int]) -> bool:
        row = {name: rows[:1] for name, rows in inputs.items()}
        try:
            framework.run(row | {name: np.full_like(row[name], n) for name, n in values.items()})
        except RejectedRow:
            return False
        return True

    safe = next(filter(accepts, (dict.fromkeys(integers, n) for n in (1, 0))), None)
    if safe is None:
        return Domain()

    def reach(name: str, end: int) -> int:
        good, bad = safe[name], end
        if accepts(safe | {name: end}):
            return end
        while abs(bad - good) > max(1, abs(good) // 8):
            step = min(abs(bad - good) // 2, 3 * abs(good) + 1)
            value = good + step if bad > good else good - step
            good, bad = (value, bad) if accepts(safe | {name: value}) else (good, value)
        return good

    domain = Domain()
    for name in integers:
        least, greatest = min(int(inputs[name].min()), 0), max(int(inputs[name].max()), 1)
        domain.ranges[name] = reach(name, least), reach(name, greatest)
        if not accepts(safe | {name: 0}):
            domain.divisors.add(name)
    return domain


def _dullness(model: Model, inputs: Arrays) -> dict[str, float]:
    """For each output, from 1 if it is constant to 0 if it takes enough values. Two are enough for
    what may be a label."""
    dullness = {}
    for name, rows in fresh_outputs(model, inputs).items():
        tensor = model.outputs[name]
        enough = min(2 if tensor.is_wide or tensor.type == "i1" else ENOUGH_VALUES, len(rows))
        distinct = len({row.tobytes() for row in rows + rows.dtype.type(0)})  # -0 is 0
        dullness[name] = max(enough - distinct, 0) / (enough - 1) if enough > 1 else 1
    return dullness


def _stirred(model: Model, trial: Trial, generator: Generator, domain: Domain) -> Trial:
    """While an output hardly moves, looks for rows that move it, and puts the best first. A
    streaming model needs many in a row."""
    before = _dullness(model, trial.inputs)
    count = rows_within(model, 1 << 16, 4, 64)
    best, least, deadline = trial, sum(before.values()), time.monotonic() + SEARCH_SECONDS
    for kind in SEARCH_KINDS:
        # Absurd values are a last resort, for when nothing at all has moved.
        is_needless = kind == "huge" and least < len(before)
        if not least or is_needless or time.monotonic() > deadline:
            break
        first = domain.fold(random_rows(model.inputs, count, generator, kind))
        inputs = join_rows(first, {name: rows[:1] for name, rows in trial.inputs.items()})
        total = sum(min(before[name], now) for name, now in _dullness(model, inputs).items())
        if total < least:
            kinds = np.concatenate([np.full(count, kind), trial.kinds])
            best, least = Trial(join_rows(first, trial.inputs), kinds), total
    return best


def made_up_trial(model: Model, count: int, seed: int, framework: Framework | None) -> Trial:
    if not model.inputs:
        return given_trial({})
    generator = np.random.default_rng(seed)
    kinds = np.array(MIXED)[np.sort(np.arange(count) % len(MIXED))]
    parts = [random_rows(model.inputs, sum(kinds == k), generator, k) for k in MIXED[:count]]
    domain = Domain()
    # Without a framework to ask, any model might have a loop.
    if not framework or framework.runner.has_loops:
        wide = [name for name, tensor in model.inputs.items() if tensor.is_wide]
        domain.ranges = dict.fromkeys(wide, (0, SMALL_INTEGERS - 1))
    return _stirred(model, Trial(domain.fold(join_rows(*parts)), kinds), generator, domain)


def accepted(framework: Framework, model: Model, trial: Trial) -> tuple[Trial, Arrays]:
    """Changes or drops the rows that the framework rejects, and gives its outputs on the rest."""
    try:
        return trial, framework.run(trial.inputs)
    except RejectedRow as rejection:
        if not trial.kinds[0]:
            raise
        advice = f"{rejection}\nIf it cannot take random inputs, pass real ones with --inputs."
    trial = Trial(_probe(framework, model.inputs, trial.inputs).fold(trial.inputs), trial.kinds)
    while len(trial.kinds):
        try:
            return trial, framework.run(trial.inputs)
        except RejectedRow as rejection:
            trial = trial.without(rejection.row)
    raise Error(advice)
