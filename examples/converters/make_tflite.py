"""Writes classifier.tflite: a convolution, a dense layer and a softmax, with random weights.
It stands in for a model from TensorFlow or Keras, which are large to install."""

from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils


def make(kind: Any, **fields: Any) -> Any:
    record = kind()
    vars(record).update(fields)
    return record


class Network:
    """A tensor is known by its number."""

    def __init__(self) -> None:
        self.graph = make(schema.SubGraphT, name="main", tensors=[], operators=[])
        self.model = make(schema.ModelT, version=3, subgraphs=[self.graph], operatorCodes=[])
        self.model.buffers = [schema.BufferT()]

    def tensor(self, name: str, *shape: int, **fields: Any) -> int:
        self.graph.tensors.append(make(schema.TensorT, name=name, shape=list(shape), **fields))
        return len(self.graph.tensors) - 1

    def constant(self, name: str, values: Any, **fields: Any) -> int:
        self.model.buffers.append(make(schema.BufferT, data=values.ravel().view(np.uint8)))
        return self.tensor(name, *values.shape, buffer=len(self.model.buffers) - 1, **fields)

    def layer(self, code: str, inputs: list[int], output: int, options: str, **fields: Any) -> int:
        number = getattr(schema.BuiltinOperator, code)
        self.model.operatorCodes.append(
            make(schema.OperatorCodeT, builtinCode=number, deprecatedBuiltinCode=number)
        )
        operator = make(schema.OperatorT, inputs=inputs, outputs=[output])
        operator.opcodeIndex = len(self.model.operatorCodes) - 1
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, options)
        operator.builtinOptions = make(getattr(schema, f"{options}T"), **fields)
        self.graph.operators.append(operator)
        return output

    def finish(self, inputs: list[int], outputs: list[int]) -> Any:
        self.graph.inputs, self.graph.outputs = inputs, outputs
        return self.model


def classifier() -> Any:
    generator = np.random.default_rng(1)
    net = Network()

    def weights(name: str, *shape: int) -> int:
        return net.constant(name, generator.normal(0, 0.2, shape).astype("<f4"))

    image = net.tensor("image", 1, 8, 8, 1)
    features = net.layer(
        "CONV_2D",
        [image, weights("kernel", 16, 3, 3, 1), weights("kernel_bias", 16)],
        net.tensor("features", 1, 8, 8, 16),
        "Conv2DOptions",
        strideH=1,
        strideW=1,
        fusedActivationFunction=schema.ActivationFunctionType.RELU,
    )
    dense = [features, weights("dense", 3, 1024), weights("dense_bias", 3)]
    logits = net.layer(
        "FULLY_CONNECTED", dense, net.tensor("logits", 1, 3), "FullyConnectedOptions"
    )
    scores = net.layer("SOFTMAX", [logits], net.tensor("scores", 1, 3), "SoftmaxOptions", beta=1.0)
    return net.finish([image], [scores])


if __name__ == "__main__":
    flatbuffer_utils.write_model(classifier(), "classifier.tflite")
