"""A model that is compiled with --max-rows, as a function of arrays that have fewer rows."""

import ctypes
import itertools
import json
from pathlib import Path

import numpy as np
from elements import DTYPES
from harness import call

UNTOUCHED = 77
numbers = itertools.count()


def first_rows(tensor, array, rows):
    axis = tensor["open_axis"]
    return array if axis is None else array[(slice(None),) * axis + (slice(rows),)]


class OpenModel:
    def __init__(self, path, *options, compiler=("tcc",)):
        self.report = json.loads(call("mlgoc", "inspect", path, "--format=json", *options))
        self.inputs, self.outputs = self.report["inputs"], self.report["outputs"]
        call("mlgoc", path, "-o", "model.inc", "--name=m", *options)
        library = Path(f"m{next(numbers)}.so").resolve()
        source = Path(__file__).with_name("Inputs") / "rows.c"
        call(*compiler, "-shared", "-I.", "-DBRIDGE_DESCRIBE=m_describe", source, "-o", library)
        self.library = ctypes.CDLL(library)
        self.instance = np.zeros(self.library.instance_size() // 8 + 1, np.int64)
        self.is_new = True

    def __call__(self, rows, inputs):
        """None if it refuses. Checks that it leaves the other rows of the outputs alone."""
        tensors = self.inputs + self.outputs
        arrays = [np.full(t["shape"], UNTOUCHED, DTYPES[t["type"]]) for t in tensors]
        for tensor, array in zip(self.inputs, arrays, strict=False):
            first_rows(tensor, array, rows)[...] = inputs.get(tensor["name"], 0)
        table = np.array([a.ctypes.data for a in arrays], "P")
        addresses = (ctypes.c_void_p(a.ctypes.data) for a in (self.instance, table))
        status = self.library.run_rows(*addresses, ctypes.c_size_t(rows), self.is_new)
        self.is_new, results = False, []
        for tensor, array in zip(self.outputs, arrays[len(self.inputs) :], strict=True):
            results.append(first_rows(tensor, array, rows).copy())
            first_rows(tensor, array, rows)[...] = UNTOUCHED
            assert (array == np.array(UNTOUCHED).astype(array.dtype)).all(), tensor["name"]
        return None if status else results
