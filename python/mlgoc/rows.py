"""Made-up inputs. Noise alone misses most faults, which lie at ties, at the ends of a range, or
behind an output that noise never moves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .tensors import Array, Arrays, Tensor

# Past every 16-bit integer, yet within an f16, and within an i32 when divided by a usual scale.
LARGEST_FLOAT = 33_000
SMALL_INTEGERS = 16
BURST_ROWS = 16


@dataclass(frozen=True)
class Draw:
    """One input's part of a few rows."""

    tensor: Tensor
    count: int
    generator: Generator
    factors: Array  # whole numbers, the same for every input

    @property
    def shape(self) -> tuple[int, ...]:
        return self.count, *self.tensor.shape

    def by_row(self, values: Array) -> Array:
        return values.reshape(self.count, *[1] * len(self.tensor.shape))

    def scaled(self, signal: Array) -> Array:
        """Spreads -1 to 1 over a narrow integer's range. Wide integers are usually counts or
        indices, so they are small and not negative."""
        if self.tensor.is_float:
            return signal
        low, high = (0, SMALL_INTEGERS - 1) if self.tensor.is_wide else self.tensor.range
        return np.asarray(np.clip(np.floor(low + (signal + 1) / 2 * (high - low + 1)), low, high))


def _noise(draw: Draw) -> Array:
    """Quieter from row to row: loud noise saturates a model, which hides errors."""
    loudness = draw.by_row(0.5 ** (np.arange(draw.count) % 5))
    if draw.tensor.is_float:
        return draw.generator.standard_normal(draw.shape) * loudness
    signal = draw.generator.uniform(-1, 1, draw.shape)
    return draw.scaled(signal if draw.tensor.is_wide else signal * loudness)


def _patches(draw: Draw) -> Array:
    """Values that last for a stretch of each axis, and of time, as in pictures and sounds."""
    generator = draw.generator
    picks = [np.arange(size) >> generator.integers(5) for size in draw.shape]
    signal = generator.uniform(-1, 1, draw.shape)[np.ix_(*picks)] * generator.uniform(0.5, 3)
    signal += generator.normal(0, 0.05, draw.shape)
    return draw.scaled(abs(signal) if draw.tensor.is_float and draw.factors[0] % 2 else signal)


def _tied(draw: Draw) -> Array:
    """A few halves, zero among them, many times over."""
    reach = draw.by_row(draw.generator.choice([1, 3, 8], draw.count))
    halves = draw.generator.integers(-reach, reach, draw.shape, endpoint=True)
    return halves / 2 if draw.tensor.is_float else draw.scaled(halves / 8)


def _whole(draw: Draw) -> Array:
    """Of either sign. In every other row, they are small multiples of one number."""
    generator = draw.generator
    multiples = generator.choice([-4, -2, -1, 1, 2, 3], draw.shape) * draw.by_row(draw.factors)
    others = generator.integers(-300, 300, draw.shape)
    return np.where(draw.by_row(np.arange(draw.count) % 2), others, multiples)


def _large(draw: Draw) -> Array:
    generator = draw.generator
    if draw.tensor.is_float:
        loudness = draw.by_row(10.0 ** ((np.arange(draw.count) + draw.factors[0]) % 4 + 1))
        values = generator.standard_normal(draw.shape) * loudness
        return np.asarray(np.clip(values, -LARGEST_FLOAT, LARGEST_FLOAT))
    if not draw.tensor.is_wide:
        return draw.scaled(generator.uniform(-4, 4, draw.shape))
    # Past what an f32 holds exactly, or past an i32, with room left for sums.
    bits = generator.integers(4, 26 if draw.tensor.dtype.itemsize == 4 else 41, draw.shape)
    return generator.integers(-(2**bits), 2**bits)


def _huge(draw: Draw) -> Array:
    if draw.tensor.type != "f32":
        return _large(draw)
    return _patches(draw) * draw.by_row(10 ** draw.generator.uniform(4, 12, draw.count))


KINDS: dict[str, Callable[[Draw], Array]] = {
    "noise": _noise,
    "patches": _patches,
    "tied": _tied,
    "whole": _whole,
    "large": _large,
    "huge": _huge,
}
# In this order, so that the wild ones cannot spoil a model's state for the others.
MIXED = ("noise", "patches", "tied", "whole", "large")


def _stored(tensor: Tensor, values: Array) -> Array:
    if tensor.is_float:
        return np.asarray(values, tensor.dtype)
    # A mask that is not 0 or 1 makes attention overflow, and then no two runtimes agree.
    low, high = (0, 1) if tensor.is_wide and "mask" in tensor.name.lower() else tensor.range
    if high - low < 2**32:
        values = (values.astype(np.int64) - low) % (high - low + 1) + low
    return np.asarray(values if low else abs(values), tensor.dtype)


def join_rows(*parts: Arrays) -> Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def random_rows(
    tensors: Mapping[str, Tensor], count: int, seed: int | Generator, kind: str = "noise"
) -> Arrays:
    generator = np.random.default_rng(seed)
    bursts = []
    for first in range(0, count, BURST_ROWS):
        rows = min(BURST_ROWS, count - first)
        factors = generator.integers(1, 128, rows)
        draws = {name: Draw(tensor, rows, generator, factors) for name, tensor in tensors.items()}
        bursts.append({name: _stored(d.tensor, KINDS[kind](d)) for name, d in draws.items()})
    return join_rows(*bursts)
