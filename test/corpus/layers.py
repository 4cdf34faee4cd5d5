"""Compiles and runs each layer of the corpus, and compares it with the reference model.

usage: layers.py CORPUS SCRATCH
"""

import sys
from pathlib import Path

import numpy as np
import reference
from elements import random_values
from harness import Program, ToolError, lower
from targets import GCC

# What the reference tools say of other dialects, of unsigned types and of a size of -1.
CANNOT_READ = ("unsupported tosa operator", "required to be signless", "(-1 != ")


def draw_inputs(rng, signature, is_tame):
    """Full-range 32-bit values often overflow, and then the reference model has no answer."""
    for tensor in signature.inputs:
        values = random_values(rng, tensor.shape, tensor.element)
        yield values & 3 if is_tame and values.dtype.kind == "i" else values


def reference_verdict(header, runs, results):
    """Whether the first run that the reference model can judge is right, or None."""
    for inputs, outputs in zip(runs, results, strict=True):
        try:
            flatbuffer = reference.serialize(header.with_suffix(".mlir"))
            expected = reference.run(flatbuffer, inputs, len(outputs))
        except reference.NoAnswer:
            continue
        except ToolError as error:
            if any(words in str(error) for words in CANNOT_READ):
                return None
            raise
        return all(map(reference.agrees, outputs, expected))
    return None


def main(corpus, scratch):
    layers = sorted((corpus / "tosa" / "layers").glob("*.mlir"))
    headers = [
        lower(layer.read_text(), scratch / f"m{index}.h") for index, layer in enumerate(layers)
    ]
    program = Program(headers, GCC)
    rng = np.random.default_rng(1)
    runs = [
        [list(draw_inputs(rng, signature, is_tame)) for is_tame in (False, True)]
        for signature in program.signatures
    ]
    verdicts = list(map(reference_verdict, headers, runs, program.run(runs)))
    for layer, verdict in zip(layers, verdicts, strict=True):
        if not verdict:
            print("not judged:" if verdict is None else "WRONG:", layer.name)
    print(f"{len(layers)} layers ran, {verdicts.count(True)} agree with the reference model")
    return False in verdicts


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
