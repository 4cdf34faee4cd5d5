"""How far a model's outputs are from the expected ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .build import Error
from .tensors import Array, Tensor

# Half the digits or so: frameworks sum in another order, and have their own exp and tanh.
FLOAT_TOLERANCE = {"f64": 1e-9, "f32": 1e-4, "f16": 1e-2, "bf16": 5e-2}
# How many times the framework's own wobble a model may be off by.
LEEWAY = 2

Wobble = Callable[[], Sequence[tuple[Array, Array]]]


@dataclass(frozen=True)
class Comparison:
    agrees: bool
    is_telling: bool
    """Whether the expected outputs vary by enough that a constant would not have done as well."""
    summary: str


def _distance(actual: Array, expected: Array) -> Array:
    """NaN equals NaN, and is infinitely far from any number."""
    if actual.dtype.kind in "biu" and expected.dtype.kind in "biu":
        # Floats would hide small differences between large integers.
        wide = object if max(actual.itemsize, expected.itemsize) > 4 else np.int64
        return np.array(abs(actual.astype(wide) - expected.astype(wide)), float)
    actual, expected = actual.astype(float), expected.astype(float)
    with np.errstate(invalid="ignore", over="ignore"):
        distance = np.nan_to_num(abs(actual - expected), nan=np.inf, posinf=np.inf)
    return np.where((actual == expected) | (np.isnan(actual) & np.isnan(expected)), 0, distance)


def varies(rows: Array) -> bool:
    return bool(_distance(rows, rows[:1]).any())


def _magnitude(values: Array) -> Array:
    return np.asarray(np.nan_to_num(abs(values.astype(float)), posinf=0))


def _allowed(tensor: Tensor, expected: Array, groups: list[Array], given: float | None) -> Array:
    if not tensor.is_float:
        return np.full(expected.shape, given or 0.0)
    magnitude = _magnitude(expected)
    if given is not None:
        return np.asarray(given * (1 + magnitude))
    # A sum that cancels keeps the error of its terms, whose size the other results suggest. Only
    # distinct ones count, or the -1e9 of a mask would excuse anything.
    for rows in groups:
        if len(distinct := np.unique(magnitude[rows])) >= 8:
            magnitude[rows] = np.maximum(magnitude[rows], distinct[len(distinct) // 4])
    return np.asarray(FLOAT_TOLERANCE[tensor.type] * (1 + magnitude))


def _within_wobble(excess: Array, wobbles: list[Array]) -> bool:
    """The total counts too: a rounding that now and then falls the other way is no bias."""
    return all(
        measure(excess) <= LEEWAY * max(map(measure, wobbles), default=0)
        for measure in (np.ndarray.max, np.ndarray.sum)
    )


def _as_rows(tensor: Tensor, actual: Array, expected: Array) -> Array:
    rows = len(actual)
    has_rows = expected.shape[:1] == (rows,) and tensor.fits(expected.shape[1:])
    if not has_rows and not (rows == 1 and tensor.fits(expected.shape)):
        raise Error(
            f"'{tensor.name}' has the shape {actual.shape}, but {expected.shape} is expected"
        )
    if not np.can_cast(expected.dtype, float, "same_kind"):
        raise Error(f"'{tensor.name}' is {tensor.type}, but {expected.dtype} is expected")
    return expected.reshape(rows, tensor.size)


def compare(
    tensor: Tensor,
    actual: Array,
    expected: Array,
    tolerance: float | None,
    kinds: Array | None = None,
    wobble: Wobble = tuple,
) -> Comparison:
    """A float may be off by the tolerance times 1 + |expected|, an integer by the tolerance.
    Without one, rows of each kind may also be off by about as much as they wobble."""
    expected = _as_rows(tensor, actual, expected)
    actual = actual.reshape(expected.shape)
    kinds = np.full(len(actual), "") if kinds is None else kinds
    groups = [kinds == kind for kind in np.unique(kinds)]
    distance = _distance(actual, expected)
    # Once a framework overflows, its result depends on how it spells the operator.
    distance[np.isin(kinds, ("large", "huge"))[:, None] & ~np.isfinite(expected.astype(float))] = 0
    allowed = _allowed(tensor, expected, groups, tolerance)
    wrong = distance > allowed

    remark = ""
    if wrong.any() and tolerance is None:
        unit = allowed if tensor.is_float else 1
        moves = [_distance(a, b).reshape(expected.shape) / unit for a, b in wobble()]
        moves = [np.nan_to_num(move, posinf=0) for move in moves]
        excess = np.where(wrong, distance / unit, 0)
        for rows in groups:
            wrong[rows] &= not _within_wobble(excess[rows], [move[rows] for move in moves])
        remark = ", as closely as rounding lets it"

    shown = distance / np.maximum(_magnitude(expected), 1) if tensor.is_float else distance
    summary = f"{tensor.name}: largest difference {shown.max(initial=0):.3g}"
    if wrong.any():
        row, index = np.argwhere(wrong)[0]
        return Comparison(
            False,
            True,
            f"{summary}; DIFFERS in {wrong.any(axis=1).sum()} of {len(wrong)} rows, first in row "
            f"{row}{f' ({kinds[row]})' if kinds[row] else ''}, element {index}: "
            f"{actual[row, index]!s}, expected {expected[row, index]!s}",
        )
    blur = 0 if tolerance is not None else 2 * np.maximum(distance, distance[:1])
    is_telling = bool((_distance(expected, expected[:1]) > blur).any())
    return Comparison(True, is_telling, f"{summary}; agrees{remark}")
