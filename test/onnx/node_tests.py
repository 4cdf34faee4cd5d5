"""Runs ONNX's own node tests, and fails if one is wrong or too few pass.

Inputs that decide a shape, such as the axes of a reduction, become constants. So do inputs of
types that only weights may have, such as int4. All the others are given at run time.

Every case is run, and none may be wrong. The share that passes is counted over those whose inputs
and outputs are tensors of the types that mlgoc computes with, and whose shapes do not depend on
data. That is settled from the case alone, so training and random numbers count against mlgoc.

A few cases expect more precision than their own graph has, and ONNX's reference evaluator fails
them too. If mlgoc gives that evaluator's result, such a case is "unmet": not wrong, and no pass.
"""

import argparse
import hashlib
import pickle
import re
import sys
import textwrap
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx
from elements import DTYPES
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from verdicts import PASSED, REFUSED, WRONG, Case, judge, mismatch

# By operator, the positions of the inputs that decide a shape or which algorithm applies.
REDUCTIONS = "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare"
SHAPE_LIKE = {
    **{f"Reduce{name}": [1] for name in REDUCTIONS.split()},
    **{name: [0] for name in ("BlackmanWindow", "HammingWindow", "HannWindow", "ConstantOfShape")},
    **{name: [1] for name in ("AffineGrid", "CenterCropPad", "Compress", "CumProd", "CumSum")},
    **{name: [1] for name in ("Expand", "OneHot", "Reshape", "Split", "SplitToSequence")},
    **{name: [1] for name in ("Squeeze", "Tile", "TopK", "Unpack", "Unsqueeze", "Upsample")},
    "Col2Im": [1, 2],
    "DFT": [1, 2],
    "Dropout": [1, 2],
    "Loop": [0, 1],
    "MaxUnpool": [2],
    "MelWeightMatrix": [0, 1, 2, 3, 4],
    "Pad": [1, 3],
    "Range": [0, 1, 2],
    "Resize": [1, 2, 3],
    "STFT": [1, 3],
    "Slice": [1, 2, 3, 4],
}
SHAPED_BY_DATA = {"Compress", "ImageDecoder", "NonMaxSuppression", "NonZero", "Unique"}
HEADER_TYPES = {helper.np_dtype_to_tensor_dtype(np.dtype(dtype)) for dtype in DTYPES.values()}
COUNTED = "Fixed shapes, and the types that mlgoc computes with"
DOUBLES = "Doubles"
OTHER_TYPES = "Strings, sequences, optionals and narrow types"
OTHER_SHAPES = "Shapes that depend on data"
UNMET = "unmet"
LEAST_SHARE = 0.95
# These expect NumPy's own rounding error, 1.9e-07, where the exact result is 0.
WIDER_ATOL = {"test_dft_inverse": 1e-6, "test_dft_inverse_opset19": 1e-6}


@dataclass
class NodeTest:
    case: Case
    operator: str
    group: str
    is_expanded: bool  # the operator's definition in terms of others, in place of the operator


def as_array(value):
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value


def prepare(test, original, directory):
    model, node = onnx.ModelProto(), original.model.graph.node[0]
    model.CopyFrom(test.model)
    graph = model.graph
    [(given, results)] = test.data_sets
    inputs = {info.name: as_array(value) for info, value in zip(graph.input, given, strict=True)}
    outputs = {
        info.name: as_array(value) for info, value in zip(graph.output, results, strict=True)
    }
    types = {info.name: info.type.tensor_type.elem_type for info in (*graph.input, *graph.output)}

    shape_like = [
        name for i, name in enumerate(node.input) if i in SHAPE_LIKE.get(node.op_type, ())
    ]
    for info in list(graph.input):
        value = inputs[info.name]
        is_narrow = types[info.name] > onnx.TensorProto.BFLOAT16
        if info.name in shape_like or is_narrow:
            graph.initializer.append(numpy_helper.from_array(inputs.pop(info.name), info.name))
            graph.input.remove(info)
        elif types[info.name]:
            info.type.CopyFrom(helper.make_tensor_type_proto(types[info.name], np.shape(value)))

    path = directory / f"{test.name}.onnx"
    onnx.save(model, path)
    # As in ONNX's own runner.
    has_bfloat16 = any(types[name] == onnx.TensorProto.BFLOAT16 for name in outputs)
    rtol = max(test.rtol, 2**-6) if has_bfloat16 else test.rtol
    group = DOUBLES if onnx.TensorProto.DOUBLE in types.values() else COUNTED
    group = OTHER_SHAPES if node.op_type in SHAPED_BY_DATA else group
    return NodeTest(
        Case(test.name, path, [(inputs, outputs)], rtol, WIDER_ATOL.get(test.name, test.atol)),
        node.op_type,
        group if set(types.values()) <= HEADER_TYPES else OTHER_TYPES,
        test is not original,
    )


def collect(directory):
    """Collecting takes seconds, so the cases are kept until ONNX or this script changes."""
    key = hashlib.sha1(onnx.__version__.encode() + Path(__file__).read_bytes()).hexdigest()[:12]
    cache = directory / f"cases-{key}.pickle"
    if not cache.exists():
        with warnings.catch_warnings(action="ignore"):
            from onnx.backend.test.case.node import collect_testcases

            tests = {test.name: test for test in collect_testcases(None)}
        (directory / "models").mkdir(parents=True, exist_ok=True)
        prepared = [
            prepare(test, tests.get(re.sub("_expanded.*", "", name), test), directory / "models")
            for name, test in sorted(tests.items())
        ]
        cache.write_bytes(pickle.dumps(prepared))
    return pickle.loads(cache.read_bytes())


def sample(tests, every):
    """The first test of each operator, and one in `every` of all."""
    first = {test.operator: test for test in reversed(tests) if not test.is_expanded}
    return [t for i, t in enumerate(tests) if i % every == 0 or first.get(t.operator) is t]


def is_unmet(case, directory):
    [(inputs, expected)] = case.runs
    with warnings.catch_warnings(action="ignore"):
        results = ReferenceEvaluator(str(case.path)).run(None, inputs)
    evaluated = dict(zip(expected, map(np.asarray, results), strict=True))
    if not any(mismatch(evaluated[name], x, case.rtol, case.atol) for name, x in expected.items()):
        return False
    [(_, verdict, _)] = judge([replace(case, runs=[(inputs, evaluated)])], directory)
    return verdict == PASSED


def run(tests, directory, shows_refusals):
    counted = {test.case.name for test in tests if test.group == COUNTED}
    verdicts = {}
    for case, found, message in judge([test.case for test in tests], directory / "headers"):
        verdict = UNMET if found == WRONG and is_unmet(case, directory / "again") else found
        verdicts[case.name] = verdict
        if found == WRONG or (found == REFUSED and shows_refusals and case.name in counted):
            print(verdict.upper(), case.name, textwrap.shorten(message, 300), flush=True)
    return verdicts


def summary(tests, verdicts):
    lines = ["| Cases | All | Pass | Refused | Unmet | Wrong |", "|---|--:|--:|--:|--:|--:|"]
    for group in COUNTED, DOUBLES, OTHER_TYPES, OTHER_SHAPES:
        found = Counter(verdicts[test.case.name] for test in tests if test.group == group)
        counts = [found.total(), *(found[verdict] for verdict in (PASSED, REFUSED, UNMET, WRONG))]
        lines.append(f"| {group} | {' | '.join(map(str, counts))} |")
    return "\n".join(lines)


def operator_table(tests, verdicts):
    by_operator = defaultdict(Counter)
    for test in tests:
        if test.group == COUNTED and not test.is_expanded:
            by_operator[test.operator][verdicts[test.case.name]] += 1
    rows = {"All": [], "Some": [], "None": []}
    for operator, found in sorted(by_operator.items()):
        if 0 < found[PASSED] < found.total():
            rows["Some"].append(f"{operator} ({found[PASSED]} of {found.total()})")
        else:
            rows["All" if found[PASSED] else "None"].append(operator)
    lines = [f"| {title} | {', '.join(operators)} |" for title, operators in rows.items()]
    return "\n".join(["| Cases that pass | Operators |", "|---|---|", *lines])


def write_table(page, text):
    start, end = "<!-- node tests -->\n", "<!-- end of node tests -->"
    before, rest = page.read_text().split(start)
    page.write_text(f"{before}{start}{text}\n{rest[rest.index(end) :]}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("directory", type=Path, help="for the cases, in models/, and the headers")
    parser.add_argument("--operators", metavar="REGEX", default=".*", help="matches a whole name")
    parser.add_argument("--names", metavar="REGEX", default="", help="is found in a case's name")
    parser.add_argument("--every", metavar="N", type=int, default=1, help=sample.__doc__)
    parser.add_argument("--refusals", action="store_true", help="print those of counted cases")
    parser.add_argument("--table", metavar="FILE", type=Path, help="rewrite the manual's tables")
    options = parser.parse_args()

    everything = collect(options.directory.resolve())
    chosen = [
        test
        for test in everything
        if re.fullmatch(options.operators, test.operator)
        and re.search(options.names, test.case.name)
    ]
    tests = sample(chosen, options.every)
    if not tests or (options.table and len(tests) < len(everything)):
        parser.error("no case is chosen, or --table does not have them all")
    verdicts = run(tests, options.directory, options.refusals)
    counted = [verdicts[test.case.name] for test in tests if test.group == COUNTED]
    share = counted.count(PASSED) / max(len(counted), 1)
    print(f"{summary(tests, verdicts)}\n{share:.1%} of the first row pass")
    if WRONG in verdicts.values() or (share < LEAST_SHARE and len(chosen) == len(everything)):
        sys.exit(1)
    if options.table:
        write_table(
            options.table, f"{summary(tests, verdicts)}\n\n{operator_table(tests, verdicts)}"
        )


if __name__ == "__main__":
    main()
