"""Element types, named as MLIR spells them."""

import ml_dtypes
import numpy as np

# How a generated header stores each type.
DTYPES = {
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


def is_float(element):
    return "f" in element


def limits(element):
    """The least and the greatest finite value."""
    if is_float(element):
        greatest = float(ml_dtypes.finfo(DTYPES[element]).max)
        return -greatest, greatest
    bits = int(element.lstrip("ui"))
    if element == "i1" or element.startswith("u"):
        return 0, 2**bits - 1
    return -(2 ** (bits - 1)), 2 ** (bits - 1) - 1


def to_array(values, element):
    with np.errstate(over="ignore"):
        return np.asarray(values).astype(DTYPES[element])


def bits(array):
    """The array as unsigned integers, so that == tells zeros apart and matches NaNs."""
    return array.view(f"u{array.itemsize}")


def edge_values(element):
    """The values at which arithmetic most often goes wrong."""
    least, greatest = limits(element)
    if not is_float(element):
        values = [least, least + 1, -1, 0, 1, greatest - 1, greatest]
        return np.array([v for v in values if least <= v <= greatest], DTYPES[element])
    info = ml_dtypes.finfo(DTYPES[element])
    sizes = [0.0, float(info.smallest_subnormal), float(info.tiny), 0.5, 1.0, greatest, np.inf]
    return to_array([*sizes, *(-size for size in sizes), np.nan], element)


def random_values(rng, shape, element, edges=0.0):
    """Normal floats or uniform integers, of which the share `edges` are edge values."""
    if is_float(element):
        values = to_array(rng.standard_normal(shape), element)
    else:
        values = rng.integers(*limits(element), shape, DTYPES[element], endpoint=True)
    return np.where(rng.random(shape) < edges, rng.choice(edge_values(element), shape), values)


def random_bits(rng, shape, element):
    """Any value that the type's storage can hold: NaNs with payloads, for one."""
    if element == "i1":
        return random_values(rng, shape, element)
    dtype = np.dtype(DTYPES[element])
    data = rng.bytes(int(np.prod(shape)) * dtype.itemsize)
    return np.frombuffer(data, dtype).reshape(shape)


def first_difference(actual, expected):
    """Describes the first element whose bits differ, or returns None."""
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        return f"got {actual.dtype}{actual.shape}, expected {expected.dtype}{expected.shape}"
    wrong = np.argwhere(np.atleast_1d(bits(actual) != bits(expected)))
    if not len(wrong):
        return None
    at = tuple(int(i) for i in wrong[0])
    got, wanted = np.atleast_1d(actual)[at], np.atleast_1d(expected)[at]
    return f"{len(wrong)} of {actual.size} differ; at {list(at)} got {got}, expected {wanted}"
