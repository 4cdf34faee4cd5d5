"""usage: check_runner.py RUNNER MODEL...

Checks that runner.cpp, built with these models, decides as their plain C headers do.
"""

import sys
from pathlib import Path

import numpy as np
from harness import Program, call, lower
from targets import TCC

runner, *models = map(Path, sys.argv[1:])
headers = [lower(model, Path(f"plain/m{index}.h")) for index, model in enumerate(models)]
program = Program(headers, TCC)
inputs = [tensor for signature in program.signatures for tensor in signature.inputs]
features = [*sorted({tensor.name for tensor in inputs if tensor.element == "i64"}), "unused"]

rng = np.random.default_rng(0)
shape = (300, len(features))
queries = rng.integers(0, 2 ** rng.integers(1, 12, shape))
runs = [dict(zip(features, query, strict=True)) for query in queries]
expected = [[out[0].item() for out in results] for results in program.run([runs] * len(models))]

printed = call(runner.resolve(), *features, stdin=" ".join(map(str, queries.ravel())).encode())
actual = np.array(printed.split(), int).reshape(len(queries), len(models)).T
np.testing.assert_array_equal(actual, expected)
for model, decisions in zip(models, actual, strict=True):
    print(model.stem, "decides", *np.unique(decisions))
