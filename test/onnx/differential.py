"""Compares mlgoc with ONNX Runtime on seeded chains of operators, in every opset and type.

ONNX's reference evaluator stands in where the runtime has no kernel. Where both have an answer and
they disagree, as they do on some NaNs, the operator is left out of the chain.
"""

import argparse
import contextlib
import copy
import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from elements import DTYPES, random_values
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel
from recipes import INEXACT, MOVES, RECIPES
from verdicts import PASSED, REFUSED, Case, judge, mismatch

ELEMENTS = ["f32"] * 6 + ["i64", "i32"] * 2 + [e for e in DTYPES if e not in ("i4", "i48", "bf16")]
ELEMENT_OF = {np.dtype(DTYPES[element]): element for element in ELEMENTS}
OPSETS = [7, 8, 9, 10, 11, 11, 12, 13, 13, 14, 15, 16, 17, 18, 18, 19, 20, 21, 22, 24, 26, 28, 29]
NEWEST_IN_RUNTIME = 28
MAX_RANK, MAX_SIZE, ATTEMPTS = 6, 2000, 200
# mlgoc only moves and converts doubles, and takes roots and logarithms only of floats.
FOR_DOUBLES = {
    "Cast",
    "CastLike",
    "BitCast",
    "Shape",
    "Size",
    "EyeLike",
    "OneHot",
    "Dropout",
    "IsInf",
}
NOT_FOR_INTEGERS = {"ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "Shrink", "Erf"}
# Both oracles take these through doubles, so they are wrong for larger integers.
LARGEST_INTEGER = {"Pow": 1000, "ReduceMean": 2**42}

SESSION = onnxruntime.SessionOptions()
SESSION.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
SESSION.intra_op_num_threads, SESSION.log_severity_level = 1, 4


class Chain:
    def __init__(self, rng):
        self.rng, self.nodes, self.inputs, self.constants = rng, [], {}, {}
        self.opset, self.edges = self.choice(OPSETS), self.choice([0, 0, 0.3])
        self.is_exact, self.has_halves = True, False
        self.value = self.values(self.shape(4), self.dtype())
        self.last = self.given(self.value)

    def number(self, least, greatest):
        return int(self.rng.integers(least, greatest, endpoint=True))

    def maybe(self, chance=0.5):
        return bool(self.rng.random() < chance)

    def choice(self, choices):
        return choices[self.number(0, len(choices) - 1)]

    def flag(self):
        return self.choice([None, 0, 1])

    def dtype(self):
        return np.dtype(DTYPES[self.choice(ELEMENTS)])

    def shape(self, max_rank):
        return [self.number(self.maybe(0.9), 5) for _ in range(self.number(0, max_rank))]

    def values(self, shape, dtype, edges=None):
        element = ELEMENT_OF[np.dtype(dtype)]
        values = random_values(self.rng, shape, element, self.edges if edges is None else edges)
        if element != "i1" and self.maybe():  # small and tied
            values = self.rng.integers(0 if "u" in element else -4, 5, shape)
        elif element.endswith("i64") and self.maybe():  # past 32 bits, but with room to grow
            values >>= 24
        return np.array(values, dtype)

    def named(self, table, array):
        name = f"t{len(self.inputs) + len(self.constants)}"
        table[name] = np.asarray(array)
        return name

    def constant(self, values, dtype=np.int64):
        return self.named(self.constants, np.asarray(values, dtype))

    def given(self, array):
        return self.named(self.constants if self.maybe(0.25) else self.inputs, array)

    def operand(self, shape, dtype):
        return self.given(self.values(shape, dtype))

    def add(self, operator, *inputs, before=(), outputs=1, **attributes):
        """Applies an operator to the last result. An attribute that is None is left out."""
        names = [f"y{len(self.nodes)}_{i}" for i in range(outputs)]
        self.nodes.append(
            helper.make_node(operator, [*before, self.last, *inputs], names, **attributes)
        )
        self.last = self.choice(names)

    def fork(self):
        other = copy.copy(self)
        other.nodes, other.inputs = list(self.nodes), dict(self.inputs)
        other.constants = dict(self.constants)
        return other

    def model(self):
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in self.inputs.items()
        ]
        constants = [numpy_helper.from_array(x, name) for name, x in self.constants.items()]
        output = onnx.ValueInfoProto(name=self.last)
        graph = helper.make_graph(self.nodes, "chain", inputs, [output], constants)
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def tolerances(self):
        return (0, 0) if self.is_exact else (4e-3, 4e-3) if self.has_halves else (1e-4, 1e-5)


def agreed_result(chain):
    """Raises an exception if the model is invalid, or the oracles do not settle its result."""
    model = chain.model()
    inferred = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)
    dtype = helper.tensor_dtype_to_np_dtype(inferred.graph.output[0].type.tensor_type.elem_type)
    results = []
    if chain.opset <= NEWEST_IN_RUNTIME:
        with contextlib.suppress(NoKernel):
            session = onnxruntime.InferenceSession(model.SerializeToString(), SESSION)
            results += session.run(None, chain.inputs)
    try:
        results += map(np.asarray, ReferenceEvaluator(model).run(None, chain.inputs))
    except Exception:
        # It lacks many of the older forms. Alone, the runtime is no judge of edge values.
        if chain.edges:
            raise
    if results[0].dtype != dtype or mismatch(results[0], results[-1], *chain.tolerances()):
        raise ValueError("the oracles disagree")
    return results[0]


def extended(chain, operator):
    kind, write = RECIPES[operator]
    x, chain = chain.value, chain.fork()
    if x.dtype == np.float64 and kind != MOVES and operator not in FOR_DOUBLES:
        return None
    if x.dtype.kind != "f" and operator in NOT_FOR_INTEGERS:
        return None
    if x.dtype.kind in "iu" and np.any(abs(x * 1.0) > LARGEST_INTEGER.get(operator, np.inf)):
        return None
    if operator == "BitCast" and chain.nodes and np.isnan(x).any():  # a computed NaN has any bits
        return None
    chain.is_exact &= kind != INEXACT
    chain.has_halves |= x.dtype == np.float16
    try:
        write(chain, operator, x)
        chain.value = agreed_result(chain)
    except Exception:
        return None
    return chain if chain.value.ndim <= MAX_RANK and chain.value.size <= MAX_SIZE else None


def make_chain(seed, operator):
    """The operator among up to four others. Only moves follow one that rounds."""
    rng = np.random.default_rng(seed)
    moves = [name for name, (kind, _) in RECIPES.items() if kind == MOVES]
    exact = [name for name, (kind, _) in RECIPES.items() if kind != INEXACT]
    for _ in range(ATTEMPTS):
        chain = Chain(rng)
        if not onnx.defs.has(operator, chain.opset):
            continue
        for _ in range(chain.number(0, 2)):
            chain = extended(chain, chain.choice(chain.choice([exact, ["Transpose"]]))) or chain
        if chain := extended(chain, operator):
            for _ in range(chain.number(0, 2)):
                others = exact if chain.is_exact else moves
                chain = (
                    extended(chain, chain.choice(chain.choice([others, ["Transpose"]]))) or chain
                )
            return chain
    return None


def make_cases(seeds, operators, directory):
    directory.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        operator = operators[seed % len(operators)]
        if chain := make_chain(seed, operator):
            path = directory / f"{operator}{seed}.onnx"
            onnx.save(chain.model(), path)
            runs = [(chain.inputs, {chain.last: chain.value})]
            yield Case(path.stem, path, runs, *chain.tolerances())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the first chain")
    parser.add_argument("--count", type=int, default=len(RECIPES))
    parser.add_argument("--operators", nargs="+", choices=RECIPES, default=list(RECIPES))
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    seeds = range(options.seed, options.seed + options.count)
    cases = list(make_cases(seeds, options.operators, options.directory))
    verdicts = Counter()
    for case, verdict, message in judge(cases, options.directory):
        verdicts[verdict] += 1
        if verdict != PASSED:
            print(verdict.upper(), case.name, message, flush=True)
    print(f"{verdicts[PASSED]} of {len(cases)} chains agree; {verdicts[REFUSED]} are refused")
    sys.exit(verdicts[PASSED] < max(len(cases), 0.9 * len(seeds)))


if __name__ == "__main__":
    main()
