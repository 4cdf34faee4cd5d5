"""Opens the leading axis in ONNX's own node tests. What is not refused must give the expected
result on all the rows, and on fewer that of ONNX Runtime or of ONNX's evaluator. Those two differ:
where attention is masked, the first has the lowest float and the specification has -inf."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from harness import ToolError
from node_tests import COUNTED, collect
from onnx.reference import ReferenceEvaluator
from open_model import OpenModel, first_rows
from verdicts import mismatch


def with_open_axis(case, most):
    """Wherever an input's leading size is `most`."""
    model = onnx.load(case.path)
    for info in model.graph.input:
        sizes = info.type.tensor_type.shape.dim
        if sizes and sizes[0].dim_value == most:
            sizes[0].dim_param = "rows"
    for info in model.graph.output:
        info.type.tensor_type.ClearField("shape")
    del model.graph.value_info[:]
    onnx.save(model, "m.onnx")
    return "m.onnx"


def opinions(path, inputs):
    """Of those that have the operator. The model may also have no meaning for these rows."""
    names = [output.name for output in onnx.load(path).graph.output]
    for oracle in onnxruntime.InferenceSession, ReferenceEvaluator:
        try:
            results = oracle(path).run(None, inputs)
        except Exception:
            continue
        yield dict(zip(names, map(np.asarray, results), strict=True))


def difference(case, ours, theirs):
    """An empty output has no open axis, so only its size counts."""
    found = (
        mismatch(ours[name], theirs[name], case.rtol, max(case.atol, 1e-6))
        for name in theirs
        if ours[name].size or theirs[name].size
    )
    return next(filter(None, found), None)


def complaints(case):
    """None if it has no such axis, or is refused."""
    [(inputs, expected)] = case.runs
    most = next((len(x) for x in inputs.values() if np.ndim(x) and len(x) > 1), 0)
    if not most:
        return None
    path = with_open_axis(case, most)
    try:
        model = OpenModel(path, f"--max-rows={most}", "--optimize=size")
    except ToolError as error:
        assert "error: " in str(error), error
        return None
    found = []
    for rows in sorted({1, most - 1, most}):
        given = {
            t["name"]: np.array(first_rows(t, inputs[t["name"]], rows), order="C")
            for t in model.inputs
        }
        ours = dict(zip([t["name"] for t in model.outputs], model(rows, given), strict=True))
        judges = [expected] if rows == most else opinions(path, given)
        differences = [difference(case, ours, theirs) for theirs in judges]
        if differences and all(differences):
            found.append(f"{case.name}, {rows} of {most} rows: {differences[0]}")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="for the cases")
    parser.add_argument("--names", metavar="REGEX", default="", help="is found in a case's name")
    options = parser.parse_args()
    onnxruntime.set_default_logger_severity(4)
    tests = [test for test in collect(options.directory.resolve()) if test.group == COUNTED]
    tests = [test for test in tests if re.search(options.names, test.case.name)]
    verdicts = [found for test in tests if (found := complaints(test.case)) is not None]
    wrong = [complaint for found in verdicts for complaint in found]
    print(*wrong, f"{verdicts.count([])} of {len(verdicts)} models with open rows agree", sep="\n")
    return int(bool(wrong) or not verdicts)


if __name__ == "__main__":
    sys.exit(main())
