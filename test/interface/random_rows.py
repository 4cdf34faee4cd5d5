"""Opens an axis of random graphs. What is not refused must give the first rows of the whole."""

import argparse
import json
from pathlib import Path

import numpy as np
from compare import draw_sample
from harness import UNOPTIMISED, Program, ToolError, call, lower
from open_model import OpenModel, first_rows
from targets import TCC


def attempts(report, rng):
    """Each result alone, with one size open wherever an input first has it."""
    sizes = [size for tensor in report["inputs"] for size in tensor["shape"] if size > 1]
    for index, output in enumerate(report["outputs"] if sizes else []):
        most = rng.choice([size for size in sizes if size in output["shape"]] or sizes)
        options = [f"--max-rows={most}", f"--output-tensor={output['name']}"]
        for tensor in report["inputs"]:
            if most in (shape := list(tensor["shape"])):
                shape[shape.index(most)] = "N"
                options.append(f"--shape={tensor['name']}={'x'.join(map(str, shape))}")
        yield index, int(most), options


def count_opened(family, seed):
    sample, rng, opened = draw_sample(family, seed), np.random.default_rng(seed), 0
    header = lower(sample.text, Path("whole.h"), UNOPTIMISED)
    report = json.loads(call("mlgoc", "inspect", "whole.mlir", "--format=json"))
    [[expected]] = Program([header], TCC).run([sample.runs[:1]])
    for index, most, options in attempts(report, rng):
        try:
            model = OpenModel("whole.mlir", "--optimize=size", *options)
        except ToolError as error:
            assert "error: --max-rows" in str(error), error
            continue
        [output] = model.outputs
        rows = int(rng.integers(1, most + 1))
        inputs = {
            tensor["name"]: first_rows(tensor, np.reshape(values, tensor["shape"]), rows)
            for tensor, values in zip(model.inputs, sample.runs[0], strict=True)
        }
        [ours] = model(rows, inputs)
        # An output without rows may be made of the last one, so it needs them all.
        if output["open_axis"] is not None or rows == most:
            theirs = first_rows(output, expected[index], rows).astype(float)
            error = 1e-4 * np.abs(theirs[np.isfinite(theirs)]).max(initial=0) * (ours.dtype == "f")
            np.testing.assert_allclose(ours.astype(float), theirs, 0, error, err_msg=sample.name)
            opened += output["open_axis"] is not None
    return opened


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("families", nargs="+")
parser.add_argument("--count", type=int, default=3, help="graphs of each family")
options = parser.parse_args()
total = sum(count_opened(f, seed) for seed in range(options.count) for f in options.families)
print(f"{total} results with open rows agree")
