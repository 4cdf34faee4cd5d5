"""An ONNX model on ONNX Runtime, which computes each node as it is written."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..build import Options, needing
from .runner import Declared, Run, Runner, wanted_outputs

# For each operator that rounds, the input whose change moves what it rounds.
ROUNDED = {"QuantizeLinear": 0, "DynamicQuantizeLinear": 0, "QLinearConv": 6, "QLinearMatMul": 6}
# More than the relative error of a long sum of f32, and far less than a step.
NUDGE = 1e-4
# The positions of each factor and of its zero point.
FACTORS = {
    "MatMulInteger": ((0, 2), (1, 3)),
    "ConvInteger": ((0, 2), (1, 3)),
    "QLinearMatMul": ((0, 2), (3, 5)),
    "QLinearConv": ((0, 2), (3, 5)),
}


def _graphs(graph: Any) -> Iterator[Any]:
    """Inner ones first, so that each may be rewritten as it comes."""
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _graphs(attribute.g)
    yield graph


def _nodes(model: Any) -> list[Any]:
    return [node for graph in _graphs(model.graph) for node in graph.node]


def _rewrite(model: Any, purpose: str, visit: Callable[..., None]) -> None:
    """Calls visit(node, add). add(operator, *inputs) puts a node before it, and gives its name."""
    from onnx import helper

    added: list[Any] = []

    def add(operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"mlgoc/{purpose}{len(added)}"
        added.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    for graph in _graphs(model.graph):
        for index in reversed(range(len(graph.node))):
            first = len(added)
            visit(graph.node[index], add)
            for offset, node in enumerate(added[first:]):
                graph.node.insert(index + offset, node)


def _avoid_saturation(model: Any) -> None:
    """Without VNNI, the runtime adds products of a uint8 and an int8 in 16 bits. It is exact when
    both are uint8, so 128 is added to the int8 and to its zero point."""
    from onnx import TensorProto, numpy_helper, shape_inference

    if not any(node.op_type in FACTORS for node in _nodes(model)):
        return
    types: dict[str, int] = {}
    for graph in _graphs(shape_inference.infer_shapes(model).graph):
        types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
        for value in (*graph.input, *graph.value_info, *graph.output):
            types[value.name] = value.type.tensor_type.elem_type

    def visit(node: Any, add: Callable[..., str]) -> None:
        factors = {types.get(node.input[at[0]]): at for at in FACTORS.get(node.op_type, ())}
        if factors.keys() != {TensorProto.INT8, TensorProto.UINT8}:
            return
        if node.op_type.startswith("QLinear") and factors[TensorProto.INT8][0] == 0:
            return  # the runtime has no such kernel, and says so
        node.input.extend([""] * (4 - len(node.input)))
        shift = add("Constant", value=numpy_helper.from_array(np.array(128, np.int32)))
        for at in factors[TensorProto.INT8]:
            wide = node.input[at] and add("Cast", node.input[at], to=TensorProto.INT32)
            shifted = add("Add", wide, shift) if wide else shift
            node.input[at] = add("Cast", shifted, to=TensorProto.UINT8)

    _rewrite(model, "unsigned", visit)


def _rounds_computed(node: Any, computed: set[str]) -> bool:
    return node.op_type in ROUNDED and (ROUNDED[node.op_type] > 0 or node.input[0] in computed)


def _nudged(model: Any, computed: set[str], operator: str) -> Any:
    def visit(node: Any, add: Callable[..., str]) -> None:
        if _rounds_computed(node, computed):
            value = node.input[ROUNDED[node.op_type]]
            share = add("RandomUniformLike", value, high=NUDGE, seed=1.0)
            node.input[ROUNDED[node.op_type]] = add(operator, value, add("Mul", value, share))

    model = deepcopy(model)
    _rewrite(model, "nudge", visit)
    return model


def _choose_outputs(graph: Any, options: Options) -> None:
    """A ZipMap's result becomes its tensor of scores, as in mlgoc."""
    for node in graph.node:
        if node.op_type == "ZipMap":
            node.op_type, node.domain = "Identity", ""
            del node.attribute[:]
    known = {name for node in graph.node for name in node.output}
    known |= {value.name for value in (*graph.input, *graph.initializer)}
    names = wanted_outputs([value.name for value in graph.output], options)
    del graph.output[:], graph.value_info[:]
    for name in filter(known.__contains__, names):
        graph.output.add(name=name)


def _starter(make_model: Callable[[], Any]) -> Callable[[], Run]:
    @cache
    def start() -> Run:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Its rewrites of quantized graphs change their arithmetic.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # what matters is raised as well
        content = make_model().SerializeToString()
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        return partial(session.run, None)

    return start


def open_onnx_runtime(path: Path, options: Options) -> Runner:
    with needing("onnx onnxruntime"):
        import onnx
        import onnxruntime  # noqa: F401

    model = onnx.load(path, format="protobuf")
    if not any(opset.domain in ("", "ai.onnx") for opset in model.opset_import):
        model.opset_import.add(domain="", version=13)
    _avoid_saturation(model)
    _choose_outputs(model.graph, options)

    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = {
        value.name: Declared(
            onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type).name,
            [max(size.dim_value, 1) for size in value.type.tensor_type.shape.dim],
        )
        for value in model.graph.input
        if value.name not in weights
    }
    nodes = _nodes(model)
    computed = {name for node in nodes if node.op_type != "Constant" for name in node.output}
    up, down = (_starter(partial(_nudged, model, computed, way)) for way in ("Add", "Sub"))
    return Runner(
        "ONNX Runtime",
        inputs,
        [value.name for value in model.graph.output],
        _starter(lambda: model),
        has_loops=any(node.op_type == "Loop" for node in nodes),
        quantized_inputs={node.input[0] for node in nodes if node.op_type in ROUNDED},
        nudged_starts=(up, down) if any(_rounds_computed(n, computed) for n in nodes) else None,
    )
