"""The ONNX form of a model, with the shapes of its inputs fixed so that a peer can fold them."""

from pathlib import Path

import onnx

from bench.problem import Model
from bench.workspace import TENSORFLOW, Word, file_of


def onnx_file(model: Model) -> Path:
    return _with_fixed_shapes(model) if model.file.suffix == ".onnx" else _from_tflite(model)


def _with_fixed_shapes(model: Model) -> Path:
    loaded = onnx.load(model.file)
    shapes = {tensor.name: tensor.shape for tensor in model.inputs}
    for tensor in (each for each in loaded.graph.input if each.name in shapes):
        dimensions = tensor.type.tensor_type.shape.dim
        for dimension, size in zip(dimensions, shapes[tensor.name], strict=True):
            dimension.dim_value = size
    return file_of("model.onnx", loaded.SerializeToString())


def _from_tflite(model: Model) -> Path:
    arguments: list[Word] = ["--tflite", model.file, "--opset", "17", "--output", "model.onnx"]
    loaded = onnx.load(
        TENSORFLOW.convert("model.onnx", "python", "-m", "tf2onnx.convert", *arguments)
    )
    for tensor in [*loaded.graph.input, *loaded.graph.output]:
        for dimension in tensor.type.tensor_type.shape.dim:
            dimension.dim_value = dimension.dim_value or 1
    return file_of("model.onnx", loaded.SerializeToString())
