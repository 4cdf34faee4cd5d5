"""usage: cases.py FOLDER DIRECTORY

Runs each MODEL of the folder on the rows of MODEL.npz, which has its inputs and right outputs.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from verdicts import PASSED, Case, judge


def output_names(path, arrays):
    if path.suffix == ".onnx":
        return [output.name for output in onnx.load(path).graph.output]
    return [name for name in arrays if name.startswith("y")]


def load(data):
    path, arrays = data.with_suffix(""), dict(np.load(data))
    outputs = output_names(path, arrays)
    rows = [
        {name: np.asarray(row) for name, row in zip(arrays, values, strict=True)}
        for values in zip(*arrays.values(), strict=True)
    ]
    runs = [(row, {name: row[name] for name in outputs}) for row in rows]
    return Case(path.name, path, runs, rtol=1e-5, atol=1e-6)


folder, directory = map(Path, sys.argv[1:])
cases = [load(data) for data in sorted(folder.glob("*.npz"))]
faults = [found for found in judge(cases, directory) if found[1] != PASSED]
for case, verdict, message in faults:
    print(case.name, verdict, message)
print(len(cases) - len(faults), "of", len(cases), "are right")
sys.exit(bool(faults) or not cases)
