"""A compiled model, loaded into this process."""

import ctypes
import os
import threading
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from .build import Error, Options, header_name, load_library, make_header
from .tensors import DTYPES, Array, Arrays, Tensor, count_rows

Inputs = Mapping[str, ArrayLike]
ROUNDS = 25


class CTensor(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("rank", c_int),
        ("shape", POINTER(c_int64)),
        ("offset", c_size_t),
        ("size", c_size_t),
    )


class CModel(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("size", c_size_t),
        ("input_count", c_int),
        ("inputs", POINTER(CTensor)),
        ("output_count", c_int),
        ("outputs", POINTER(CTensor)),
        ("init", ctypes.CFUNCTYPE(None, c_void_p)),
        ("run", c_void_p),
    )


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


def _bridge(header: bytes, *flags: str) -> ctypes.CDLL:
    library = load_library(header, *flags)
    library.bridge_model.restype = POINTER(CModel)
    library.bridge_loop.argtypes = (c_void_p, c_void_p, c_size_t, c_size_t)
    library.bridge_loop.restype = c_double
    library.bridge_trace.argtypes = (c_void_p, c_void_p, c_int)
    return library


def _by_name(described: list[Any]) -> dict[str, Tensor]:
    tensors = {}
    for tensor in described:
        name = tensor.name.decode(errors="surrogateescape")
        if name in tensors:
            raise Error(f"two tensors are named '{name}', so they cannot be told apart by name")
        tensors[name] = Tensor(name, tensor.type.decode(), tuple(tensor.shape[: tensor.rank]))
    return tensors


def _passes_for(seconds: float, run: Callable[[int], float]) -> int:
    """How many passes make one of ROUNDS rounds. Finding out also warms the caches."""
    passes = 1
    while run(passes) < seconds / ROUNDS / 2:
        passes *= 2
    return passes


class Model:
    """One instance of a model. Its state, if it has any, carries from each run to the next.
    Threads may share it, and take turns."""

    def __init__(self, header: bytes, *cflags: str) -> None:
        self.header = header
        self.name = header_name(header)
        self._cflags = cflags
        self._library = _bridge(header, *cflags)
        self._described = described = self._library.bridge_model().contents
        self.inputs = _by_name(described.inputs[: described.input_count])
        self.outputs = _by_name(described.outputs[: described.output_count])
        self.instance_bytes: int = described.size
        self._lock = threading.Lock()
        self.reset()

    def __call__(self, inputs: Inputs | None = None, /, **more: ArrayLike) -> Arrays:
        """Runs once, on inputs by name."""
        outputs = self._run(self._columns({**(inputs or {}), **more}, Tensor.as_row))
        return {name: rows[0, ...] for name, rows in outputs.items()}

    def batch(self, inputs: Inputs | None = None, /, **more: ArrayLike) -> Arrays:
        """Runs on each row in turn, in C. An input of one row is used for all."""
        return self._run(self._columns({**(inputs or {}), **more}, Tensor.as_rows))

    def zeros(self) -> Arrays:
        return {name: np.zeros(tensor.shape, tensor.dtype) for name, tensor in self.inputs.items()}

    def reset(self) -> None:
        """Goes back to the initial state."""
        self._instance = self._new_instance()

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
            for totals in rounds:
                self._traced.bridge_trace(None, totals.ctypes.data, len(totals))
                run(passes)
        finally:
            self._traced.bridge_trace(None, None, 0)
        least = rounds.min(axis=0) / passes / row_count
        return [StepTime(n, labels[n].decode(), float(least[n])) for n in sorted(labels)[1:]]

    @cached_property
    def _traced(self) -> ctypes.CDLL:
        return _bridge(self.header, *self._cflags, "-DBRIDGE_TRACED")

    def _new_instance(self) -> Array:
        instance = np.empty(self.instance_bytes // 8 + 1, np.int64)
        self._described.init(instance.ctypes.data)
        return instance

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

    def _bind(
        self, library: ctypes.CDLL, instance: Array, columns: Arrays
    ) -> tuple[Callable[[int], float], Arrays]:
        """A function that makes passes over the rows, and the arrays that it writes."""
        count = count_rows(columns)
        outputs = {name: np.empty((count, *t.shape), t.dtype) for name, t in self.outputs.items()}
        arrays = [*columns.values(), *outputs.values()]

        def run(passes: int) -> float:
            table = np.array([(a.ctypes.data, a.strides[0] * (len(a) > 1)) for a in arrays], "P")
            return float(
                library.bridge_loop(instance.ctypes.data, table.ctypes.data, count, passes)
            )

        return run, outputs

    def _run(self, columns: Arrays) -> Arrays:
        run, outputs = self._bind(self._library, self._instance, columns)
        with self._lock:
            run(1)
        return outputs

    def _timed(self, library: ctypes.CDLL, columns: Arrays) -> tuple[Callable[[int], float], int]:
        if count_rows(columns) == 0:
            raise ValueError("there are no rows to time")
        return self._bind(library, self._new_instance(), columns)[0], count_rows(columns)

    def _observe(self, columns: Arrays, on_step: Callable[..., object]) -> None:
        run, _ = self._bind(self._traced, self._new_instance(), columns)
        observer = Observer(on_step)
        self._traced.bridge_trace(observer, None, 0)
        try:
            run(1)
        finally:
            self._traced.bridge_trace(None, None, 0)


def load(model: str | os.PathLike[str], **options: Unpack[Options]) -> Model:
    """Compiles any file that mlgoc reads, or a header that it wrote, and loads the result."""
    return Model(make_header(Path(model), options))
