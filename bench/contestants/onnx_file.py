"""The ONNX form of a TFLite model, for the peers that read only that."""

from pathlib import Path

import onnx

from bench.problem import Model
from bench.workspace import TENSORFLOW, file_of


def onnx_file(model: Model) -> Path:
    """Converted by tf2onnx, with the batch size fixed so that shapes can be folded."""
    arguments = ["--opset", "17", "--output", "model.onnx"]
    converted = onnx.load(
        TENSORFLOW.make(
            "model.onnx", "python", "-m", "tf2onnx.convert", "--tflite", model.tflite, *arguments
        )
    )
    for tensor in [*converted.graph.input, *converted.graph.output]:
        for dimension in tensor.type.tensor_type.shape.dim:
            dimension.dim_value = dimension.dim_value or 1
    return file_of("model.onnx", converted.SerializeToString())
