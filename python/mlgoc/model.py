"""A compiled model, loaded into this process."""

import ctypes
import operator
import os
import threading
from collections.abc import Callable, Mapping
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from .batches import Batch
from .build import Options, header_name, make_header
from .library import Library
from .progress import progress
from .tensors import DTYPES, Array, Arrays, Tensor

Inputs = Mapping[str, ArrayLike]
Pickled = tuple[bytes, tuple[str, ...], bytes]
ROUNDS = 25

Observer = ctypes.CFUNCTYPE(None, c_int, c_char_p, c_char_p, c_void_p, c_size_t)


@dataclass(frozen=True)
class StepValues:
    step: int
    label: str
    values: Array


@dataclass(frozen=True)
class StepTime:
    step: int
    label: str
    seconds: float


def _passes_for(seconds: float, run: Callable[[int], float]) -> int:
    """How many passes make one of ROUNDS rounds. Finding out also warms the caches."""
    passes = 1
    while run(passes) < seconds / ROUNDS / 2:
        passes *= 2
    return passes


def _converted(
    tensors: Mapping[str, Tensor], given: Inputs, convert: Callable[[Tensor, ArrayLike], Array]
) -> Arrays:
    if unknown := given.keys() - tensors.keys():
        raise ValueError(f"'{min(unknown)}' is not one of: {', '.join(tensors)}")
    return {
        name: convert(tensors[name], values) if tensors[name].quantization else np.asarray(values)
        for name, values in given.items()
    }


class Model:
    """One instance of a model. Its state, if it has any, carries from each run to the next.
    Threads may share it, and take turns."""

    def __init__(self, header: bytes, *cflags: str) -> None:
        self.header = header
        self.name = header_name(header)
        self._cflags = cflags
        self._library = library = Library(header, *cflags)
        self.inputs, self.outputs = library.inputs, library.outputs
        self.instance_bytes, self.max_rows = library.instance_bytes, library.max_rows
        self.has_state = library.state.start < library.state.stop
        self._lock = threading.Lock()
        self._rows_at_once = 1
        self.reset()

    def __getstate__(self) -> Pickled:
        """Of the instance, only the state: the rest has what it found out about this processor."""
        with self._lock:
            return self.header, self._cflags, self._instance[self._library.state].tobytes()

    def __setstate__(self, pickled: Pickled) -> None:
        header, cflags, state = pickled
        Model.__init__(self, header, *cflags)
        self._instance[self._library.state] = np.frombuffer(state, np.uint8)

    def __call__(self, inputs: Inputs | None = None, /, **more: ArrayLike) -> Arrays:
        """Runs once, on inputs by name."""
        given = {**(inputs or {}), **more}
        if self.max_rows:
            return self._run_rows(given, self.max_rows)
        outputs = self._run(self._columns(given, Tensor.as_row))
        return {name: rows[0, ...] for name, rows in outputs.items()}

    def batch(
        self, inputs: Inputs | None = None, /, *, threads: int = 1, **more: ArrayLike
    ) -> Arrays:
        """Runs on each row in turn, in C. An input of one row is used for all."""
        if operator.index(threads) < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        if threads > 1 and self.has_state:
            raise ValueError(f"{self.name} carries state from row to row, so it takes one thread")
        return self._run(self._columns({**(inputs or {}), **more}, Tensor.as_rows), threads)

    def quantize(self, inputs: Inputs | None = None, /, **more: ArrayLike) -> Arrays:
        """Turns the real numbers for quantized inputs into integers, and leaves the others."""
        return _converted(self.inputs, {**(inputs or {}), **more}, Tensor.quantize)

    def dequantize(self, outputs: Inputs) -> Arrays:
        """Turns quantized outputs into real numbers, and leaves the others."""
        return _converted(self.outputs, outputs, Tensor.dequantize)

    def zeros(self) -> Arrays:
        return {name: np.zeros(tensor.shape, tensor.dtype) for name, tensor in self.inputs.items()}

    def reset(self) -> None:
        """Goes back to the initial state."""
        self._instance = self._library.new_instance()

    def trace(self, inputs: Inputs) -> list[StepValues]:
        """Runs a new instance once, and gives the flat tensor that each step wrote."""
        steps = []

        def keep(step: int, label: bytes, element: bytes, address: int, count: int) -> None:
            dtype = np.dtype(DTYPES[element.decode()])
            values = np.frombuffer(ctypes.string_at(address, count * dtype.itemsize), dtype)
            steps.append(StepValues(step, label.decode(), values))

        self._observe(self._columns(inputs, Tensor.as_row), keep)
        return steps[1:]

    def time(self, rows: Inputs, seconds: float = 1) -> list[float]:
        """The seconds for each row, copies in and out included, in each of several rounds."""
        run, row_count = self._timed(self._library, self._columns(rows, Tensor.as_rows))
        with progress(f"timing {self.name}"):
            passes = _passes_for(seconds, run)
            return [run(passes) / passes / row_count for _ in range(ROUNDS)]

    def time_steps(self, rows: Inputs, seconds: float = 1) -> list[StepTime]:
        """The least seconds for each row in each step, one reading of the clock included."""
        columns = self._columns(rows, Tensor.as_rows)
        labels: dict[int, bytes] = {0: b""}
        self._observe(columns, lambda step, label, *_: labels.setdefault(step, label))
        run, row_count = self._timed(self._traced, columns)
        passes = _passes_for(seconds, run)
        rounds = np.zeros((ROUNDS, max(labels) + 1))
        try:
            with progress(f"timing the steps of {self.name}"):
                for totals in rounds:
                    self._traced.trace(None, totals.ctypes.data, len(totals))
                    run(passes)
        finally:
            self._traced.trace(None, None, 0)
        least = rounds.min(axis=0) / passes / row_count
        return [StepTime(n, labels[n].decode(), float(least[n])) for n in sorted(labels)[1:]]

    @cached_property
    def _traced(self) -> Library:
        return Library(self.header, *self._cflags, "-DBRIDGE_TRACED")

    def _columns(self, given: Inputs, adapt: Callable[[Tensor, ArrayLike], Array]) -> Arrays:
        for problem, names in (
            ("unknown", given.keys() - self.inputs.keys()),
            ("missing", self.inputs.keys() - given.keys()),
        ):
            if names:
                raise ValueError(
                    f"{problem} inputs: {', '.join(sorted(names))}; "
                    f"the model takes: {', '.join(self.inputs)}"
                )
        return {name: adapt(tensor, given[name]) for name, tensor in self.inputs.items()}

    def _run(self, columns: Arrays, threads: int = 1) -> Arrays:
        batch = Batch(self._library, columns)
        with self._lock:
            if batch.count <= (self._rows_at_once if threads == 1 else 1):
                batch.run(self._instance)
                return batch.outputs
            more = [self._library.new_instance() for _ in range(min(threads, batch.count) - 1)]
            with progress(f"running {self.name}", batch.count) as shown:
                instances = [self._instance, *more]
                self._rows_at_once = batch.run_in_pieces(instances, self._rows_at_once, shown)
        return batch.outputs

    def _run_rows(self, given: Inputs, most: int) -> Arrays:
        arrays = self._columns(given, Tensor.convert)
        first = next(tensor for tensor in self.inputs.values() if tensor.open_axis is not None)
        rows = arrays[first.name].size * most // max(first.size, 1)
        if rows > most:
            raise ValueError(
                f"'{first.name}' has the shape {first.shape}, with at most {most} on axis "
                f"{first.open_axis}, not {arrays[first.name].shape}"
            )
        tensors = [each.shortened(rows) for each in (*self.inputs.values(), *self.outputs.values())]
        with self._lock:
            views = [
                view[tuple(map(slice, tensor.shape)) or ...]
                for tensor, view in zip(tensors, self._library.views(self._instance), strict=True)
            ]
            for tensor, view, array in zip(tensors, views, arrays.values(), strict=False):
                view[...] = tensor.as_row(array)[0]
            self._library.run_rows(self._instance.ctypes.data, rows)
            return dict(zip(self.outputs, map(np.copy, views[len(arrays) :]), strict=True))

    def _timed(self, library: Library, columns: Arrays) -> tuple[Callable[[int], float], int]:
        batch, instance = Batch(library, columns), library.new_instance()
        if batch.count == 0:
            raise ValueError("there are no rows to time")
        return lambda passes: batch.run(instance, passes=passes), batch.count

    def _observe(self, columns: Arrays, on_step: Callable[..., object]) -> None:
        batch = Batch(self._traced, columns)
        observer = Observer(on_step)
        self._traced.trace(observer, None, 0)
        try:
            batch.run(self._traced.new_instance())
        finally:
            self._traced.trace(None, None, 0)


def load(model: str | os.PathLike[str], **options: Unpack[Options]) -> Model:
    """Compiles any file that mlgoc reads, or a header that it wrote, and loads the result."""
    return Model(make_header(Path(model), options))
