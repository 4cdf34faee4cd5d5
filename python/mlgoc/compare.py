"""How far a model's outputs are from the expected ones."""

from dataclasses import dataclass

import numpy as np

from .build import Error
from .tensors import Array, Tensor

# Half the digits or so: frameworks sum in another order, and have their own exp and tanh.
FLOAT_TOLERANCE = {"f32": 1e-4, "f16": 1e-2, "bf16": 5e-2}


@dataclass(frozen=True)
class Comparison:
    agrees: bool
    summary: str


def _distance(actual: Array, expected: Array) -> Array:
    """NaN equals NaN, and is infinitely far from any number."""
    if actual.dtype.kind in "biu" and expected.dtype.kind in "biu":
        # Floats would hide small differences between large integers.
        return np.array(abs(actual.astype(object) - expected.astype(object)), float)
    actual, expected = actual.astype(float), expected.astype(float)
    with np.errstate(invalid="ignore"):
        distance = np.nan_to_num(abs(actual - expected), nan=np.inf, posinf=np.inf)
    return np.where((actual == expected) | (np.isnan(actual) & np.isnan(expected)), 0, distance)


def compare(tensor: Tensor, actual: Array, expected: Array, tolerance: float | None) -> Comparison:
    """A float may be off by the tolerance times 1 + |expected|, an integer by the tolerance."""
    rows = len(actual)
    has_rows = expected.shape[:1] == (rows,) and tensor.fits(expected.shape[1:])
    if not has_rows and not (rows == 1 and tensor.fits(expected.shape)):
        raise Error(
            f"'{tensor.name}' has the shape {actual.shape}, but {expected.shape} is expected"
        )
    actual, expected = actual.reshape(rows, tensor.size), expected.reshape(rows, tensor.size)

    distance = _distance(actual, expected)
    allowed = FLOAT_TOLERANCE.get(tensor.type, 0) if tolerance is None else tolerance
    scale = 1 + np.nan_to_num(abs(expected.astype(float)), posinf=0) if tensor.is_float else 1
    wrong = distance > allowed * scale
    summary = f"{tensor.name}: largest difference {distance.max(initial=0):.3g}"
    if not wrong.any():
        return Comparison(True, f"{summary}; agrees")
    row, index = np.argwhere(wrong)[0]
    return Comparison(
        False,
        f"{summary}; DIFFERS in {wrong.any(axis=1).sum()} of {rows} rows, first in row {row}, "
        f"element {index}: {actual[row, index]!s}, expected {expected[row, index]!s}",
    )
