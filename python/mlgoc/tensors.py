"""A model's inputs and outputs, and what NumPy arrays they accept."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
Number = TypeVar("Number", int, float)

DTYPES: dict[str, Any] = {
    "i1": np.bool_,
    "i4": np.int8,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i48": np.int64,
    "i64": np.int64,
    "ui8": np.uint8,
    "ui16": np.uint16,
    "ui32": np.uint32,
    "ui64": np.uint64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
}


@dataclass(frozen=True)
class Quantization:
    """One scale and zero point, or one of each for every index of `axis`."""

    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    axis: int
    ties_to_even: bool


@dataclass(frozen=True)
class Tensor:
    name: str
    type: str
    """As MLIR spells it: "f32", "i8", "i1", ..."""
    shape: tuple[int, ...]
    quantization: Quantization | None = field(default=None, repr=False)
    open_axis: int | None = field(default=None, repr=False)
    """The one that may be shorter than `shape` says."""

    @property
    def dtype(self) -> np.dtype[Any]:
        dtype: np.dtype[Any] = np.dtype(DTYPES[self.type])
        return dtype

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_float(self) -> bool:
        return "f" in self.type

    @property
    def is_wide(self) -> bool:
        """Whether it holds integers of more than 16 bits."""
        return not self.is_float and self.dtype.itemsize > 2

    @property
    def range(self) -> tuple[int, int]:
        """The least and the greatest value of an integer type."""
        bits = int(self.type.lstrip("ui"))
        low = 0 if self.type.startswith("u") or bits == 1 else -(2 ** (bits - 1))
        return low, low + 2**bits - 1

    @property
    def scale(self) -> float | tuple[float, ...] | None:
        return _one_or_all(self.quantization.scales) if self.quantization else None

    @property
    def zero_point(self) -> int | tuple[int, ...] | None:
        return _one_or_all(self.quantization.zero_points) if self.quantization else None

    def quantize(self, values: ArrayLike) -> Array:
        """Real numbers as this tensor's integers, with the bits that the framework gives."""
        array = np.asarray(values, np.float32)
        scales, zero_points = self._factors(array.shape)
        low, high = self.range
        with np.errstate(over="ignore", invalid="ignore"):
            steps = np.nan_to_num((array / scales).astype(np.float64))
        is_even = self.quantization and self.quantization.ties_to_even
        rounded = np.rint(steps) if is_even else np.trunc(steps + np.copysign(0.5, steps))
        return np.asarray(np.clip(rounded + zero_points, low, high), self.dtype)

    def dequantize(self, values: ArrayLike) -> Array:
        """The real numbers that this tensor's integers stand for."""
        scales, zero_points = self._factors(np.shape(values))
        return np.asarray((self.convert(values) - zero_points).astype(np.float32) * scales)

    def _factors(self, shape: tuple[int, ...]) -> tuple[Array, Array]:
        """The scale and the zero point of each element of one row, or of many."""
        if not self.quantization:
            raise ValueError(f"'{self.name}' is {self.type}, and has no scale")
        scales = np.array(self.quantization.scales, np.float32)
        zero_points = np.array(self.quantization.zero_points, np.int64)
        if len(scales) == 1:
            return scales[0, ...], zero_points[0, ...].reshape([1] * len(shape))
        # Leading axes are rows, and those of size 1 may come and go.
        inner = [n for n in self.shape[self.quantization.axis + 1 :] if n != 1]
        axes = [axis for axis, n in enumerate(shape) if n != 1][-len(inner) - 1 :]
        if [shape[axis] for axis in axes] != [len(scales), *inner]:
            raise ValueError(f"'{self.name}' has the shape {self.shape}, not {shape}")
        spread = (-1, *[1] * (len(shape) - axes[0] - 1))
        return scales.reshape(spread), zero_points.reshape(spread)

    def shortened(self, rows: int) -> "Tensor":
        """As it is in a run on that many rows."""
        shape = tuple(rows if axis == self.open_axis else n for axis, n in enumerate(self.shape))
        return replace(self, shape=shape)

    def fits(self, shape: tuple[int, ...]) -> bool:
        """Dimensions of 1 may come and go. Any other difference suggests a wrong layout."""
        return [n for n in shape if n != 1] == [n for n in self.shape if n != 1]

    def convert(self, values: ArrayLike) -> Array:
        array = np.asarray(values)
        if array.dtype.kind not in "biu" and not (self.is_float and _is_float(array)):
            hint = "; quantize() converts real numbers" if self.quantization else ""
            raise TypeError(f"'{self.name}' is {self.type}, and cannot take {array.dtype}{hint}")
        if not self.is_float and array.size and (array.dtype != self.dtype or self._is_padded):
            low, high = self.range
            if int(array.min()) < low or int(array.max()) > high:
                raise ValueError(f"'{self.name}' is {self.type}, and takes only {low} to {high}")
        return array.astype(self.dtype, order="C", copy=False)

    def as_row(self, values: ArrayLike) -> Array:
        array = self.convert(values)
        if not self.fits(array.shape):
            raise ValueError(f"'{self.name}' has the shape {self.shape}, not {array.shape}")
        return array.reshape(1, *self.shape)

    def as_rows(self, values: ArrayLike) -> Array:
        array = self.convert(values)
        if array.ndim and self.fits(array.shape[1:]):
            return array.reshape(len(array), *self.shape)
        if self.fits(array.shape):
            return array.reshape(1, *self.shape)
        hint = "" if self.open_axis is None else "; only a plain call may shorten its open axis"
        raise ValueError(
            f"'{self.name}' takes rows of the shape {self.shape}, not {array.shape}{hint}"
        )

    @property
    def _is_padded(self) -> bool:
        return self.type in ("i4", "i48")


def _one_or_all(values: tuple[Number, ...]) -> Number | tuple[Number, ...]:
    return values[0] if len(values) == 1 else values


def _is_float(array: Array) -> bool:
    return bool(array.dtype.kind == "f" or array.dtype == DTYPES["bf16"])


def count_rows(columns: Mapping[str, Array]) -> int:
    """As NumPy broadcasts: a single row stands for any number."""
    lengths = {len(rows): name for name, rows in columns.items() if len(rows) != 1}
    if len(lengths) > 1:
        counts = ", ".join(f"'{name}' has {length}" for length, name in lengths.items())
        raise ValueError(f"the numbers of rows differ: {counts}")
    return next(iter(lengths), 1)
