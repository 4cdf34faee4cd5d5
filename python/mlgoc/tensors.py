"""A model's inputs and outputs, and what NumPy arrays they accept."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]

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
class Tensor:
    name: str
    type: str
    """As MLIR spells it: "f32", "i8", "i1", ..."""
    shape: tuple[int, ...]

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

    def fits(self, shape: tuple[int, ...]) -> bool:
        """Dimensions of 1 may come and go. Any other difference suggests a wrong layout."""
        return [n for n in shape if n != 1] == [n for n in self.shape if n != 1]

    def convert(self, values: ArrayLike) -> Array:
        array = np.asarray(values)
        if array.dtype.kind not in "biu" and not (self.is_float and _is_float(array)):
            raise TypeError(f"'{self.name}' is {self.type}, and cannot take {array.dtype}")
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
        raise ValueError(f"'{self.name}' takes rows of the shape {self.shape}, not {array.shape}")

    @property
    def _is_padded(self) -> bool:
        return self.type in ("i4", "i48")


def _is_float(array: Array) -> bool:
    return bool(array.dtype.kind == "f" or array.dtype == DTYPES["bf16"])


def count_rows(columns: Mapping[str, Array]) -> int:
    """As NumPy broadcasts: a single row stands for any number."""
    lengths = {len(rows): name for name, rows in columns.items() if len(rows) != 1}
    if len(lengths) > 1:
        counts = ", ".join(f"'{name}' has {length}" for length, name in lengths.items())
        raise ValueError(f"the numbers of rows differ: {counts}")
    return next(iter(lengths), 1)
