"""usage: make_tflite.py unseen|operators

Writes a suite's models to the working directory, each in float and in int8. Their weights are
seeded and untrained. They come from TensorFlow's converter, so they are spelled as users' are.
"""

import math
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

Value = Any  # a TensorFlow tensor
Shape = tuple[int, ...]


class Layers:
    """Layers whose weights keep activations near unit scale."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)

    def weights(self, shape: Shape, fan_in: int) -> Value:
        return self.random.normal(0, math.sqrt(1.5 / fan_in), shape).astype(np.float32)

    def biased(self, x: Value) -> Value:
        return tf.nn.bias_add(x, self.weights((x.shape[-1],), 100))

    def dense(self, x: Value, width: int) -> Value:
        return self.biased(x @ self.weights((x.shape[-1], width), x.shape[-1]))

    def conv(self, x: Value, channels: int, size: int = 1, stride: int = 1) -> Value:
        kernel = self.weights((size, size, x.shape[-1], channels), size * size * x.shape[-1])
        return self.biased(tf.nn.conv2d(x, kernel, stride, "SAME"))

    def depthwise(self, x: Value, size: int = 3, stride: int = 1) -> Value:
        kernel = self.weights((size, size, x.shape[-1], 1), size * size)
        return self.biased(tf.nn.depthwise_conv2d(x, kernel, (1, stride, stride, 1), "SAME"))

    def upsample(self, x: Value) -> Value:
        _, height, width, channels = x.shape
        kernel = self.weights((3, 3, channels, channels), 2 * channels)
        shape = (1, 2 * height, 2 * width, channels)
        return self.biased(tf.nn.conv2d_transpose(x, kernel, shape, 2, "SAME"))

    def normalized(self, x: Value) -> Value:
        centred = x - tf.reduce_mean(x, -1, keepdims=True)
        variance = tf.reduce_mean(centred * centred, -1, keepdims=True)
        gain = 1 + self.weights((x.shape[-1],), 100)
        return self.biased(centred * tf.math.rsqrt(variance + 0.05) * gain)


def odd_channels(layers: Layers, x: Value) -> Value:
    x = tf.nn.relu(layers.conv(x, 13, 3, 2))
    x = tf.nn.relu(layers.conv(tf.nn.relu(layers.depthwise(x, 5)), 27))
    x = tf.nn.max_pool2d(tf.nn.relu(layers.conv(x, 45, 3)), 2, 2, "VALID")
    x = tf.nn.relu(layers.conv(tf.nn.relu(layers.depthwise(x)), 71))
    return layers.dense(tf.nn.relu(layers.dense(tf.reduce_mean(x, (1, 2)), 37)), 11)


def conv_stack(layers: Layers, x: Value) -> Value:
    """As in VGG, where Winograd's method pays most."""
    for channels in (64, 64, 64, 64):
        x = tf.nn.relu(layers.conv(x, channels, 3))
    return layers.dense(tf.reduce_mean(x, (1, 2)), 10)


def mobilenet_v2(layers: Layers, x: Value) -> Value:
    """At half width."""
    x = tf.nn.relu6(layers.conv(x, 16, 3, 2))
    x = layers.conv(tf.nn.relu6(layers.depthwise(x)), 8)
    stages = [(16, 2, 2), (16, 3, 2), (32, 4, 2), (48, 3, 1), (80, 3, 2), (160, 1, 1)]
    for channels, blocks, first_stride in stages:
        for block in range(blocks):
            y = tf.nn.relu6(layers.conv(x, 6 * x.shape[-1]))
            y = tf.nn.relu6(layers.depthwise(y, 3, 1 if block else first_stride))
            y = layers.conv(y, channels)
            x = x + y if block else y
    return layers.dense(tf.reduce_mean(tf.nn.relu6(layers.conv(x, 1280)), (1, 2)), 100)


def gru(layers: Layers, x: Value, width: int = 64) -> Value:
    """Unrolled, as is the LSTM."""
    recurrent = layers.weights((width, 3 * width), width)
    state = layers.weights((1, width), 10)
    for step in tf.split(layers.dense(x, 3 * width), x.shape[0]):
        update, reset, new = tf.split(step, 3, 1)
        old_update, old_reset, old_new = tf.split(tf.matmul(state, recurrent), 3, 1)
        keep = tf.sigmoid(update + old_update)
        candidate = tf.tanh(new + tf.sigmoid(reset + old_reset) * old_new)
        state = keep * state + (1 - keep) * candidate
    return layers.dense(state, 12)


def lstm(layers: Layers, x: Value, width: int = 64) -> Value:
    recurrent = layers.weights((width, 4 * width), width)
    state = cell = layers.weights((1, width), 10)
    for step in tf.split(layers.dense(x, 4 * width), x.shape[0]):
        enter, forget, new, leave = tf.split(step + tf.matmul(state, recurrent), 4, 1)
        cell = tf.sigmoid(forget) * cell + tf.sigmoid(enter) * tf.tanh(new)
        state = tf.sigmoid(leave) * tf.tanh(cell)
    return layers.dense(state, 12)


def transformer(layers: Layers, x: Value, heads: int = 4) -> Value:
    tokens, width = x.shape
    query, key, value = (
        tf.transpose(tf.reshape(layers.dense(x, width), (tokens, heads, -1)), (1, 0, 2))
        for _ in range(3)
    )
    attention = tf.nn.softmax(query @ tf.transpose(key, (0, 2, 1)) * math.sqrt(heads / width))
    mixed = tf.reshape(tf.transpose(attention @ value, (1, 0, 2)), (tokens, width))
    x = layers.normalized(x + layers.dense(mixed, width))
    return layers.normalized(x + layers.dense(tf.nn.relu(layers.dense(x, 4 * width)), width))


Network = Callable[..., Value]  # of Layers and the inputs

UNSEEN: dict[str, tuple[Network, list[Shape]]] = {
    "odd_channels": (odd_channels, [(1, 37, 41, 3)]),
    "conv_stack": (conv_stack, [(1, 56, 56, 3)]),
    "mobilenet_v2": (mobilenet_v2, [(1, 96, 96, 3)]),
    "gru": (gru, [(16, 40)]),
    "lstm": (lstm, [(16, 40)]),
    "transformer": (transformer, [(32, 64)]),
}

# The shapes of the inputs, small and large.
IMAGE: list[list[Shape]] = [[(1, 8, 8, 16)], [(1, 56, 56, 64)]]
IMAGES = [shapes * 2 for shapes in IMAGE]
OPERATORS: dict[str, tuple[Network, list[list[Shape]]]] = {
    "conv3x3": (lambda layers, x: tf.nn.relu(layers.conv(x, x.shape[-1], 3)), IMAGE),
    "pointwise": (lambda layers, x: tf.nn.relu(layers.conv(x, 2 * x.shape[-1])), IMAGE),
    "depthwise": (lambda layers, x: tf.nn.relu(layers.depthwise(x)), IMAGE),
    "transpose_conv": (Layers.upsample, [[(1, 4, 4, 16)], [(1, 28, 28, 64)]]),
    "dense": (lambda layers, x: layers.dense(x, x.shape[-1]), [[(1, 64)], [(1, 1024)]]),
    "matmul": (lambda _, x, y: x @ y, [[(2, 16, 16)] * 2, [(4, 128, 128)] * 2]),
    "max_pool": (lambda _, x: tf.nn.max_pool2d(x, 3, 2, "SAME"), IMAGE),
    "avg_pool": (lambda _, x: tf.nn.avg_pool2d(x, 2, 2, "VALID"), IMAGE),
    "mean": (lambda _, x: tf.reduce_mean(x, (1, 2)), IMAGE),
    "add": (lambda _, x, y: x + y, IMAGES),
    "mul": (lambda _, x, y: x * y, IMAGES),
    "sigmoid": (lambda _, x: tf.sigmoid(x), IMAGE),
    "tanh": (lambda _, x: tf.tanh(x), IMAGE),
    "softmax": (lambda _, x: tf.nn.softmax(x), [[(1, 12)], [(128, 128)]]),
    "transpose": (lambda _, x: tf.transpose(x, (0, 3, 1, 2)), IMAGE),
    "resize": (lambda _, x: tf.image.resize(x, (2 * x.shape[1], 2 * x.shape[2])), IMAGE),
}


def write(name: str, network: Network, shapes: list[Shape]) -> None:
    seed = zlib.crc32(name.encode())
    function = tf.function(lambda *inputs: network(Layers(seed), *inputs), autograph=False)
    traced = function.get_concrete_function(*map(tf.TensorSpec, shapes))

    def samples() -> Iterator[list[Value]]:
        random = np.random.default_rng(seed)
        for level in np.linspace(-0.5, 0.5, 8):
            yield [np.float32(level + random.uniform(-0.5, 0.5, shape)) for shape in shapes]

    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
    Path(f"{name}_f32.tflite").write_bytes(converter.convert())
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = samples
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    Path(f"{name}_int8.tflite").write_bytes(converter.convert())


def main(suite: str) -> None:
    if suite == "unseen":
        for name, (network, shapes) in UNSEEN.items():
            write(name, network, shapes)
        return
    for name, (network, (small, large)) in OPERATORS.items():
        write(f"{name}_small", network, small)
        write(f"{name}_large", network, large)


if __name__ == "__main__":
    main(*sys.argv[1:])
