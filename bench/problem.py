"""A model, the inputs that it is timed on, and the outputs that count as right."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from numpy.typing import NDArray
from onnx.helper import np_dtype_to_tensor_dtype

from bench.workspace import PEERS, ROOT, Failure, cached, file_of

Array = NDArray[Any]

DTYPES = {
    schema.TensorType.FLOAT32: "float32",
    schema.TensorType.INT8: "int8",
    schema.TensorType.UINT8: "uint8",
    schema.TensorType.INT32: "int32",
    schema.TensorType.INT64: "int64",
}
INPUT_BYTES = 1 << 17  # of generated rows: many distinct ones, yet few enough to stay in cache
# The mean error as a share of how much the outputs vary from row to row, so that ignoring the input
# scores 1 at best. Runtimes round int8 layers differently, and a softmax magnifies that.
FLOAT_TOLERANCE = 1e-3
QUANTIZED_TOLERANCE = 0.35


@dataclass(frozen=True)
class Tensor:
    name: str
    graph_name: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def as_c(self) -> str:
        return (
            f"{{{json.dumps(self.name)}, {json.dumps(self.graph_name)}, "
            f"{np_dtype_to_tensor_dtype(self.dtype)}, {self.size}, {len(self.shape)}, "
            f"{{{', '.join(map(str, self.shape or [0]))}}}}}"
        )


class Model:
    """The facts of a .tflite file's first signature."""

    def __init__(self, name: str, tflite: Path) -> None:
        flat = schema.ModelT.InitFromPackedBuf(tflite.read_bytes())
        self.name, self.file = name, _repaired(flat) or tflite
        signature = (flat.signatureDefs or [None])[0]
        graph = flat.subgraphs[signature.subgraphIndex if signature else 0]
        names = {i.tensorIndex: i.name.decode() for i in signature.inputs} if signature else {}

        def tensor(index: int, name: str) -> Tensor:
            found = graph.tensors[index]
            shape = tuple(map(int, found.shape))
            return Tensor(name, found.name.decode(), np.dtype(DTYPES[found.type]), shape)

        self.inputs = [tensor(t, names.get(t, f"arg{i}")) for i, t in enumerate(graph.inputs)]
        self.output = tensor(graph.outputs[0], "result")
        self.quantized = any(t.type == schema.TensorType.INT8 for t in graph.tensors)
        self.arithmetic = "f32" if self.output.dtype == np.float32 else "int8"
        codes = [max(c.builtinCode, c.deprecatedBuiltinCode) for c in flat.operatorCodes]
        self.multiply_adds = sum(
            _multiply_adds(codes[op.opcodeIndex], op, graph) for op in graph.operators
        )

    def tosa(self) -> Path:
        return tosa_of(self.file)


def tosa_of(tflite: Path) -> Path:
    converter = "tosa-converter-for-tflite"
    return PEERS.convert("model.mlir", converter, tflite, "--text", "-o", "model.mlir")


def converts(file: Path) -> bool:
    """The converter leaves in place the TFLite operators that it cannot express."""
    try:
        return file.suffix == ".tflite" and '"tfl.' not in tosa_of(file).read_text()
    except Failure:
        return False


def _repaired(flat: Any) -> Path | None:
    """An old converter gave biases the quantized axis of their weights, which LiteRT refuses."""
    tensors = [t for graph in flat.subgraphs for t in graph.tensors if t.quantization]
    wrong = [t for t in tensors if t.quantization.quantizedDimension and len(t.shape) == 1]
    if not wrong:
        return None
    for tensor in wrong:
        tensor.quantization.quantizedDimension = 0
    builder = flatbuffers.Builder()
    builder.Finish(flat.Pack(builder), file_identifier=b"TFL3")
    return file_of("model.tflite", bytes(builder.Output()))


def _multiply_adds(code: int, op: Any, graph: Any) -> int:
    def count(index: int, axes: slice = slice(None)) -> int:
        return math.prod(map(int, graph.tensors[index].shape[axes]))

    kinds = schema.BuiltinOperator
    if code in (kinds.CONV_2D, kinds.FULLY_CONNECTED):
        return count(op.outputs[0]) * count(op.inputs[1], slice(1, None))
    if code == kinds.DEPTHWISE_CONV_2D:
        return count(op.outputs[0]) * count(op.inputs[1], slice(-1))
    if code == kinds.TRANSPOSE_CONV:
        return count(op.inputs[2]) * count(op.inputs[1], slice(-1))
    if code == kinds.UNIDIRECTIONAL_SEQUENCE_LSTM:
        weights = sum(count(index) for index in op.inputs[1:9] if index >= 0)
        return count(op.inputs[0], slice(-1)) * weights
    return 0


@dataclass(frozen=True)
class Problem:
    model: Model
    columns: list[Array]  # for each input, all its values
    check: Callable[[Array, bool], None]  # of all outputs, and whether they are mlgoc's

    @property
    def row_count(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[Array]:
        return [column[index] for column in self.columns]

    def rows_file(self) -> Path:
        flat = [column.reshape(self.row_count, -1).view(np.uint8) for column in self.columns]
        return file_of("rows", np.hstack(flat).tobytes())

    def c_source(self) -> Path:
        """The problem's part of harness/contestant.h. Sizes are constants, as in a real host."""
        inputs = self.model.inputs
        lines = [
            '#include "contestant.h"',
            "#include <string.h>",
            f"const int problem_input_count = {len(inputs)};",
            f"const Tensor problem_inputs[] = {{{', '.join(t.as_c() for t in inputs)}}};",
            f"const Tensor problem_output = {self.model.output.as_c()};",
            "void problem_copy_row(void *const *inputs, const char *row) {",
            *(
                f"memcpy(inputs[{i}], row, {t.size}); row += {t.size};"
                for i, t in enumerate(inputs)
            ),
            "}",
        ]
        return file_of("problem.c", "\n".join(lines))


def policy_problem(folder: Path, trace_file: Path) -> Problem:
    """A policy on recorded queries. Inputs that the trace lacks are zero."""
    model = Model(folder.name, folder / "model.tflite")
    decisions = np.load(folder / "decisions.npy").ravel()
    trace = np.load(trace_file)
    columns = [
        trace[t.name].astype(t.dtype).reshape(-1, *t.shape)
        if t.name in trace
        else np.zeros((len(decisions), *t.shape), t.dtype)
        for t in model.inputs
    ]
    holds_nan = np.any([np.isnan(c).reshape(len(c), -1).any(axis=1) for c in columns], axis=0)

    def check(outputs: Array, ours: bool) -> None:
        wrong = outputs.ravel() != decisions
        if not ours:
            wrong &= ~holds_nan  # TFLite and TOSA put a NaN in different buckets
        if wrong.any():
            raise Failure(f"{wrong.sum()} decisions are wrong, first query {wrong.argmax()}")

    return Problem(model, columns, check)


def random_problem(model: Model) -> Problem:
    """A model on seeded inputs, checked against LiteRT's reference kernels."""
    count = int(np.clip(INPUT_BYTES // sum(t.size for t in model.inputs), 8, 2048))
    generator = np.random.default_rng(0)
    columns = [_random_column(generator, tensor, count) for tensor in model.inputs]
    expected = _reference_outputs(model, columns).astype(np.float64).reshape(count, -1)
    spread = np.abs(expected - np.median(expected, axis=0)).mean()
    tolerance = QUANTIZED_TOLERANCE if model.quantized else FLOAT_TOLERANCE

    def check(outputs: Array, ours: bool) -> None:
        error = np.abs(outputs.reshape(count, -1) - expected).mean() / spread
        if not error <= tolerance:
            raise Failure(f"outputs are off by {error:.2g} of their spread; {tolerance} is allowed")

    return Problem(model, columns, check)


def _random_column(generator: np.random.Generator, tensor: Tensor, count: int) -> Array:
    """Patches of random size and contrast: on plain noise a classifier never changes its mind."""

    def patches() -> Array:
        patch = 2 ** generator.integers(0, 6, len(tensor.shape))
        picks = [np.arange(size) // step for size, step in zip(tensor.shape, patch, strict=True)]
        return generator.uniform(-1, 1, tensor.shape)[np.ix_(*picks)] * generator.uniform(0, 0.7)

    values = np.clip([patches() + patches() for _ in range(count)], -1, 1)
    if tensor.dtype.kind == "i":
        values *= 127
    return np.asarray(values, tensor.dtype)


def invoke(interpreter: Any, row: list[Array]) -> Array:
    for details, value in zip(interpreter.get_input_details(), row, strict=True):
        interpreter.set_tensor(details["index"], value)
    interpreter.invoke()
    return np.asarray(interpreter.get_tensor(interpreter.get_output_details()[0]["index"]))


def _reference_outputs(model: Model, columns: list[Array]) -> Array:
    def fill(directory: Path) -> None:
        interpreter = Interpreter(
            str(model.file), experimental_op_resolver_type=OpResolverType.BUILTIN_REF
        )
        interpreter.allocate_tensors()
        outputs = [invoke(interpreter, list(row)) for row in zip(*columns, strict=True)]
        np.save(directory / "expected.npy", outputs)

    rows = [file_of("column", column.tobytes()) for column in columns]
    key = [model.file, *rows, ROOT / "requirements" / "bench.txt"]
    return np.asarray(np.load(cached(key, fill) / "expected.npy"))
