"""Checks each policy of the corpus against its recorded decisions, in every form of the model.

usage: decisions.py CORPUS SCRATCH
"""

import sys
from pathlib import Path

import numpy as np
from harness import Program, call, lower
from targets import GCC

TRACES = {"inliner-llvm12": "inliner", "inliner-35": "inliner", "eviction": "eviction"}


def convert(tflite, output):
    """Through the converter that LLVM's own models go through."""
    form = "--bytecode" if output.suffix == ".mlirbc" else "--text"
    call(Path(sys.executable).with_name("tosa-converter-for-tflite"), tflite, form, "-o", output)
    return output


def forms(policy, scratch):
    call("mlir-opt", "--emit-bytecode", policy / "model.mlir", "-o", scratch / "model.mlirbc")
    return {
        "text": policy / "model.mlir",
        "bytecode": scratch / "model.mlirbc",
        "converted_text": convert(policy / "model.tflite", scratch / "converted.mlir"),
        "converted_bytecode": convert(policy / "model.tflite", scratch / "converted.mlirbc"),
        "tflite": policy / "model.tflite",
    }


def main(corpus, scratch):
    for name, trace_name in TRACES.items():
        policy, directory = corpus / "policies" / name, scratch / name
        directory.mkdir(parents=True, exist_ok=True)
        trace = dict(np.load(corpus / "traces" / f"{trace_name}.npz"))
        queries = [dict(zip(trace, row, strict=True)) for row in zip(*trace.values(), strict=True)]
        expected = np.load(policy / "decisions.npy")
        headers = [
            lower(model, directory / f"{form}.h")
            for form, model in forms(policy, directory).items()
        ]
        results = Program(headers, GCC).run([queries] * len(headers))
        for header, runs in zip(headers, results, strict=True):
            differing = np.flatnonzero(np.ravel(runs) != expected)
            but = "".join(f", not {query}" for query in differing[:5])
            print(f"{name} {header.stem}: {len(expected) - len(differing)} of {len(expected)}{but}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
