"""Compares trained models with LiteRT's reference kernels, over consecutive runs of one instance.

usage: corpus.py SCRATCH MODEL...
"""

import sys
from pathlib import Path

import litert
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from elements import random_values, to_array
from harness import Program, lower
from targets import TCC

RUNS = 4


def repaired(model):
    """person_detect's biases name an axis that they do not have, and LiteRT refuses that."""
    for tensor in model.subgraphs[0].tensors:
        if tensor.quantization and tensor.shape is not None and len(tensor.shape) == 1:
            tensor.quantization.quantizedDimension = 0
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def draw_input(rng, tensor, run):
    """Noise, quieter from run to run: loud noise saturates a classifier, which hides errors."""
    return to_array(random_values(rng, tensor.shape, tensor.element) / 2**run, tensor.element)


def check(path, scratch):
    program = Program([lower(path, scratch / f"{path.stem}.h")], TCC)
    rng = np.random.default_rng(1)
    inputs = program.signatures[0].inputs
    runs = [[draw_input(rng, tensor, run) for tensor in inputs] for run in range(RUNS)]
    model = flatbuffer_utils.read_model(str(path))
    # A last bit can move a hybrid layer's input to the next of its 255 steps.
    is_hybrid = any(tensor.type == schema.TensorType.INT8 for tensor in model.subgraphs[0].tensors)
    expected = litert.run(repaired(model), runs)
    found = litert.differences(program.run([runs])[0], expected, 1e-2 if is_hybrid else 1e-4)
    print(f"{path.stem}: {found[0] if found else 'agrees'}", flush=True)
    return not found


if __name__ == "__main__":
    verdicts = [check(Path(model), Path(sys.argv[1])) for model in sys.argv[2:]]
    sys.exit(not all(verdicts))
