"""Writes spotter.tflite, an int8 network with the shape of TensorFlow Lite Micro's keyword spotter:
49 frames of 40 bands go through one convolution, a dense layer and a softmax. Its weights are set,
not trained, and its words are a rising and a falling whistle."""

from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from make_tflite import Network, make

SPECTRUM_SCALE, FILTER_SCALE, FEATURE_SCALE, DENSE_SCALE = 1 / 255, 1 / 127, 1 / 32, 1 / 512


def quantized(scale: float, zero_point: int = 0, kind: int = schema.TensorType.INT8) -> Any:
    numbers = make(schema.QuantizationParametersT, scale=[scale], zeroPoint=[zero_point])
    return {"type": kind, "quantization": numbers}


def weights(name: str, values: Any, biases: Any, scale: float, input_scale: float) -> list[int]:
    sums = quantized(scale * input_scale, kind=schema.TensorType.INT32)
    return [
        net.constant(name, np.rint(values / scale).astype("i1"), **quantized(scale)),
        net.constant(f"{name}_bias", np.rint(biases / scale / input_scale).astype("<i4"), **sums),
    ]


# Each filter answers to a line of one slope: four rise, and four fall.
frame, band = np.mgrid[-4.5:5, -3.5:4]
slopes = np.array([0.4, 0.6, 0.8, 1, -0.4, -0.6, -0.8, -1]).reshape(8, 1, 1)
filters = np.where(abs(band - slopes * frame) < 1, 1, -0.3)[..., None]
# Silence wins unless filters answer.
votes = np.tile([[0] * 8, [0.05] * 4 + [0] * 4, [0] * 4 + [0.05] * 4], 25 * 20)

net = Network()
spectrogram = net.tensor("spectrogram", 1, 49, 40, 1, **quantized(SPECTRUM_SCALE, -128))
features = net.layer(
    "CONV_2D",
    [spectrogram, *weights("filters", filters, np.full(8, -4), FILTER_SCALE, SPECTRUM_SCALE)],
    net.tensor("features", 1, 25, 20, 8, **quantized(FEATURE_SCALE, -128)),
    "Conv2DOptions",
    strideH=2,
    strideW=2,
    fusedActivationFunction=schema.ActivationFunctionType.RELU,
)
logits = net.layer(
    "FULLY_CONNECTED",
    [features, *weights("votes", votes, np.array([3, 0, 0]), DENSE_SCALE, FEATURE_SCALE)],
    net.tensor("logits", 1, 3, **quantized(1 / 8)),
    "FullyConnectedOptions",
)
scores = net.tensor("scores", 1, 3, **quantized(1 / 256, -128))
net.layer("SOFTMAX", [logits], scores, "SoftmaxOptions", beta=1.0)
flatbuffer_utils.write_model(net.finish([spectrogram], [scores]), "spotter.tflite")
