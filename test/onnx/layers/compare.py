"""Compares random small models of each layer with ONNX Runtime.

A model is named by its family and seed, so `compare.py DIR conv --seed 7 --count 1` repeats conv7
and leaves DIR/conv7.onnx.
"""

import argparse
import inspect
import sys
from pathlib import Path

import classical
import dense
import numpy as np
import onnx
import onnxruntime
import quantized
import recurrent
import sampling
import windows
from onnx.reference import ReferenceEvaluator
from sketch import Sketch
from verdicts import PASSED, Case, judge

FAMILIES = {
    name: function
    for module in (windows, dense, sampling, recurrent, quantized, classical)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}


def oracle(sketch, model):
    if sketch.by_reference:
        return ReferenceEvaluator(model)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def judged_case(sketch, model, path):
    session, names = oracle(sketch, model), [output.name for output in model.graph.output]
    runs = [
        (inputs, dict(zip(names, map(np.asarray, session.run(None, inputs)), strict=True)))
        for inputs in sketch.runs()
    ]
    return Case(sketch.name, path, runs, sketch.rtol, sketch.atol)


def make_case(family, seed, directory):
    sketch = Sketch(f"{family}{seed}")
    outputs = FAMILIES[family](sketch)
    model = sketch.model([outputs] if isinstance(outputs, str) else outputs)
    path = directory / f"{sketch.name}.onnx"
    onnx.save(model, path)
    try:
        return judged_case(sketch, model, path)
    except Exception as error:
        error.add_note(f"while judging {path}")
        raise


def report(verdicts):
    """Prints what fell short, and gives the exit status."""
    passes = []
    for case, verdict, message in verdicts:
        passes.append(verdict == PASSED)
        if verdict != PASSED:
            print(f"{case.name}: {verdict}: {message}", flush=True)
    print(f"{sum(passes)} of {len(passes)} models agree")
    return int(not (passes and all(passes)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("families", nargs="*", help=f"of: {', '.join(FAMILIES)}")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="models of each family")
    args = parser.parse_intermixed_args()
    args.directory.mkdir(parents=True, exist_ok=True)
    onnxruntime.set_default_logger_severity(4)
    cases = [
        make_case(family, seed, args.directory)
        for family in args.families or FAMILIES
        for seed in range(args.seed, args.seed + args.count)
    ]
    return report(judge(cases, args.directory / "programs"))


if __name__ == "__main__":
    sys.exit(main())
