"""A .tflite on LiteRT's reference kernels."""

import struct
from pathlib import Path
from typing import Any

import numpy as np

from ..build import Error, Options, needing
from .runner import Declared, Run, Runner, wanted_outputs


def _make(kind: Any, **fields: Any) -> Any:
    record = kind()
    vars(record).update(fields)
    return record


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="surrogateescape")


def _choose_signature(model: Any, path: Path, entry: str | None) -> Any:
    signatures = {_text(each.signatureKey): each for each in model.signatureDefs or []}
    if len(signatures) < 2:
        return next(iter(signatures.values()), None)
    for key in [entry] if entry else ["action", "main", "serving_default"]:
        if key in signatures:
            return signatures[key]
    raise Error(f"{path} has several signatures; pass --entry with one of them")


def _by_name(graph: Any, indices: Any, maps: Any, stem: str) -> dict[str, int]:
    named = {each.tensorIndex: each.name for each in maps or []}
    return {
        _text(named.get(index, graph.tensors[index].name)) or f"{stem}{n}": int(index)
        for n, index in enumerate(() if indices is None else indices)
    }


def _spell_out_mediapipe(model: Any, graph: Any, schema: Any) -> None:
    """Only XNNPACK has MediaPipe's transposed convolution, which is the builtin with a bias."""
    for operator in graph.operators or []:
        if model.operatorCodes[operator.opcodeIndex].customCode != b"Convolution2DTransposeBias":
            continue
        padding, width, height = struct.unpack_from("<3i", bytes(operator.customOptions))
        shape = np.array(graph.tensors[operator.outputs[0]].shape, "<i4").view(np.uint8)
        model.buffers.append(_make(schema.BufferT, data=shape))
        sizes = _make(schema.TensorT, shape=[4], type=schema.TensorType.INT32)
        sizes.buffer = len(model.buffers) - 1
        graph.tensors.append(sizes)
        code = schema.BuiltinOperator.TRANSPOSE_CONV
        model.operatorCodes.append(
            _make(schema.OperatorCodeT, builtinCode=code, deprecatedBuiltinCode=code, version=3)
        )
        image, weights, bias = operator.inputs
        operator.inputs = [len(graph.tensors) - 1, weights, image, bias]
        operator.opcodeIndex, operator.customOptions = len(model.operatorCodes) - 1, None
        operator.builtinOptionsType = schema.BuiltinOptions.TransposeConvOptions
        # Here SAME is 0; in the custom options it is 1.
        operator.builtinOptions = _make(
            schema.TransposeConvOptionsT, padding=padding - 1, strideW=width, strideH=height
        )


def _repair_biases(graph: Any) -> None:
    """An old converter gave biases the quantized axis of their weights, which LiteRT refuses."""
    for tensor in graph.tensors or []:
        if tensor.quantization and tensor.shape is not None and len(tensor.shape) == 1:
            tensor.quantization.quantizedDimension = 0


def open_litert(path: Path, options: Options) -> Runner:
    with needing("ai-edge-litert"):
        from ai_edge_litert import schema_py_generated as schema
        from ai_edge_litert.interpreter import Interpreter, OpResolverType
        from ai_edge_litert.tools import flatbuffer_utils

    model = flatbuffer_utils.read_model_from_bytearray(bytearray(path.read_bytes()))
    signature = _choose_signature(model, path, options.get("entry")) or schema.SignatureDefT()
    graph = model.subgraphs[signature.subgraphIndex]
    inputs = _by_name(graph, graph.inputs, signature.inputs, "arg")
    own = _by_name(graph, graph.outputs, signature.outputs, "result")
    tensors = _by_name(graph, range(len(graph.tensors)), None, "") | own
    outputs = {
        name: tensors[name] for name in wanted_outputs(list(own), options) if name in tensors
    }
    graph.outputs = list(dict.fromkeys([*own.values(), *outputs.values()]))
    for each in model.subgraphs:
        _spell_out_mediapipe(model, each, schema)
        _repair_biases(each)

    # One signature, with keys of our own, serves files with any number of them.
    signature.signatureKey, model.signatureDefs = "chosen", [signature]
    signature.inputs, signature.outputs = (
        [_make(schema.TensorMapT, name=str(index), tensorIndex=index) for index in indices]
        for indices in (inputs.values(), graph.outputs)
    )
    content = bytes(flatbuffer_utils.convert_object_to_bytearray(model))

    def new_instance() -> Any:
        return Interpreter(
            model_content=content, experimental_op_resolver_type=OpResolverType.BUILTIN_REF
        ).get_signature_runner()

    def start() -> Run:
        call = new_instance()

        def run(row: dict[str, Any]) -> list[Any]:
            results = call(**{str(inputs[name]): values for name, values in row.items()})
            return [results[str(index)] for index in outputs.values()]

        return run

    details = new_instance().get_input_details()
    codes = list(map(flatbuffer_utils.get_builtin_code_from_operator_code, model.operatorCodes))
    quantized = {
        operator.inputs[0]
        for operator in graph.operators or []
        if codes[operator.opcodeIndex] == schema.BuiltinOperator.QUANTIZE
    }
    return Runner(
        "LiteRT",
        {
            name: Declared(np.dtype(detail["dtype"]).name, detail["shape"])
            for name, index in inputs.items()
            for detail in [details[str(index)]]
        },
        list(outputs),
        start,
        has_loops=schema.BuiltinOperator.WHILE in codes,
        exact_integers=True,
        quantized_inputs={name for name, index in inputs.items() if index in quantized},
    )
