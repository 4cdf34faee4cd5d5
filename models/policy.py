"""MLGO's production architecture, in NumPy and as TOSA: quantile features into a small network."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from mlgoc.train.tosa_writer import ELEMENT_TYPES, Array, Function, Shape, Value

QUANTILES = 999
EVICTION_SLOTS = 33


def quantiles(samples: Array, count: int = QUANTILES) -> Array:
    """The boundaries that cut `samples` into equally full buckets, in the samples' own type."""
    ordered = np.sort(samples, axis=None)
    return ordered[np.arange(1, count + 1) * ordered.size // (count + 1)]


@dataclass
class Policy:
    """Each feature becomes its rank among its boundaries, in [0, 1], and that rank squared."""

    boundaries: dict[str, Array]  # by feature: sorted, and int64 or float32 as the feature is
    layers: list[tuple[Array, Array]]  # weights[inputs, outputs] and bias; ReLU between layers

    def encode(self, features: Mapping[str, Array]) -> Array:
        """The network's input: the features' common shape, then two columns for each."""
        columns = []
        for name, boundaries in self.boundaries.items():
            count = np.searchsorted(boundaries, features[name], side="right")
            count[np.isnan(features[name])] = 0  # NaN is not >= any boundary
            rank = count.astype(np.float32) * np.float32(1 / len(boundaries))
            columns += [rank, rank * rank]
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    def scores(self, features: Mapping[str, Array]) -> Array:
        """The last layer's output. Its sums round differently from the compiled model's."""
        return self.network(self.encode(features))

    def network(self, values: Array) -> Array:
        for index, (weights, bias) in enumerate(self.layers):
            values = (np.maximum(values, 0) if index else values) @ weights + bias
        return values

    def _write_scores(self, function: Function, rows: int, shapes: Mapping[str, Shape]) -> Value:
        columns = []
        for name, boundaries in self.boundaries.items():
            function.comment(name)
            feature = function.input(name, shapes[name], ELEMENT_TYPES[boundaries.dtype.name])
            column = function.reshape(feature, (feature.shape[-1], 1))
            passed = function.compare("greater_equal", column, function.constant(boundaries[None]))
            count = function.cast(function.sum_last(function.cast(passed, "i32")), "f32")
            rank = function.multiply(count, function.scalar(1 / len(boundaries), count))
            if rank.shape[0] != rows:
                rank = function.multiply(rank, function.constant(np.ones((rows, 1), np.float32)))
            columns += [rank, function.multiply(rank, rank)]

        function.comment("the network")
        values = function.concat_last(columns)
        for index, (weights, bias) in enumerate(self.layers):
            values = function.dense(function.relu(values) if index else values, weights, bias)
        return values

    def inliner_tosa(self, banner: str) -> str:
        """A model that inlines when the second of its two scores is the higher."""
        function = Function()
        scores = self._write_scores(function, 1, dict.fromkeys(self.boundaries, (1,)))
        return function.text("inlining_decision", function.argmax_last(scores), banner)

    def eviction_tosa(self, banner: str) -> str:
        """A model that scores each slot, and picks the best that the mask allows."""
        function = Function()
        slots = (1, EVICTION_SLOTS)
        mask = function.input("mask", slots, "i64")
        shapes = {name: (1,) if name == "progress" else slots for name in self.boundaries}
        scores = function.reshape(self._write_scores(function, EVICTION_SLOTS, shapes), slots)
        allowed = function.compare("greater", mask, function.scalar(0, mask))
        never = function.scalar(-np.inf, scores)
        masked = function.op("select", [allowed, scores, never], slots, "f32")
        return function.text("index_to_evict", function.argmax_last(masked), banner)
