"""Compares the corpus's TensorFlow Lite models with the TOSA reference model, which they must agree
with, and with LiteRT's reference kernels. Prints a table.

usage: tflite.py CORPUS SCRATCH [RUNS]
"""

import re
import sys
from pathlib import Path

import numpy as np
import reference
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from ai_edge_litert.tools import flatbuffer_utils
from converter import convert
from elements import random_values, to_array
from harness import Program, lower
from targets import GCC


def repaired(tflite):
    """person_detect's biases name an axis that they do not have, and LiteRT refuses that."""
    model = flatbuffer_utils.read_model(str(tflite))
    for tensor in model.subgraphs[0].tensors:
        if tensor.quantization and len(tensor.shape) == 1:
            tensor.quantization.quantizedDimension = 0
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def draw_input(rng, tensor, run):
    """Noise, quieter from run to run: loud noise saturates a classifier, which hides errors."""
    return to_array(
        random_values(rng, tensor.shape, tensor.element) / 2 ** (run % 5), tensor.element
    )


def run_litert(content, values):
    interpreter = Interpreter(
        model_content=content, experimental_op_resolver_type=OpResolverType.BUILTIN_REF
    )
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], values)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


def check(tflite, scratch, run_count):
    """Prints the model's row, and returns whether it agrees with the reference model."""
    model = convert(tflite, scratch / f"{tflite.stem}.mlir")
    if re.search(r'"tfl\.\w+"\(', model.read_text()):
        print(f"| `{tflite.stem}` | | not converted | |")
        return True
    program = Program([lower(model, model.with_suffix(".h"))], GCC)
    [tensor] = program.signatures[0].inputs
    rng = np.random.default_rng(1)
    runs = [[draw_input(rng, tensor, run)] for run in range(run_count)]
    ours = [output for [output] in program.run([runs])[0]]
    flatbuffer = reference.serialize(model)
    tosa = [reference.run(flatbuffer, inputs, 1)[0] for inputs in runs]
    content = repaired(tflite)
    litert = [run_litert(content, values) for [values] in runs]
    distances = [max(map(reference.distance, ours, other)) for other in (tosa, litert)]
    print(f"| `{tflite.stem}` | {tensor.element} | {distances[0]:.2g} | {distances[1]:.2g} |")
    return all(map(reference.agrees, ours, tosa))


def main(corpus, scratch, run_count="3"):
    Path(scratch).mkdir(parents=True, exist_ok=True)
    print("| Model | Type | From the reference model | From LiteRT |\n|---|---|--:|--:|")
    models = sorted(Path(corpus).glob("tflite/*/*.tflite"))
    wrong = [model.stem for model in models if not check(model, Path(scratch), int(run_count))]
    return f"not as the reference model: {', '.join(wrong)}" if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
