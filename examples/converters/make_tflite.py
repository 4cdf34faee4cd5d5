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


def classifier() -> Any:
    generator = np.random.default_rng(1)
    graph = make(schema.SubGraphT, name="main", tensors=[], operators=[])
    model = make(
        schema.ModelT, version=3, subgraphs=[graph], buffers=[schema.BufferT()], operatorCodes=[]
    )

    def tensor(name: str, *shape: int, buffer: int = 0) -> int:
        graph.tensors.append(make(schema.TensorT, name=name, shape=list(shape), buffer=buffer))
        return len(graph.tensors) - 1

    def weights(name: str, *shape: int) -> int:
        values = generator.normal(0, 0.2, shape).astype("<f4")
        model.buffers.append(make(schema.BufferT, data=values.ravel().view(np.uint8)))
        return tensor(name, *shape, buffer=len(model.buffers) - 1)

    def layer(code: str, inputs: list[int], output: int, options: str, **fields: Any) -> int:
        number = getattr(schema.BuiltinOperator, code)
        model.operatorCodes.append(
            make(schema.OperatorCodeT, builtinCode=number, deprecatedBuiltinCode=number)
        )
        operator = make(schema.OperatorT, inputs=inputs, outputs=[output])
        operator.opcodeIndex = len(model.operatorCodes) - 1
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, options)
        operator.builtinOptions = make(getattr(schema, f"{options}T"), **fields)
        graph.operators.append(operator)
        return output

    image = tensor("image", 1, 8, 8, 1)
    features = layer(
        "CONV_2D",
        [image, weights("kernel", 16, 3, 3, 1), weights("kernel_bias", 16)],
        tensor("features", 1, 8, 8, 16),
        "Conv2DOptions",
        strideH=1,
        strideW=1,
        fusedActivationFunction=schema.ActivationFunctionType.RELU,
    )
    dense = [features, weights("dense", 3, 1024), weights("dense_bias", 3)]
    logits = layer("FULLY_CONNECTED", dense, tensor("logits", 1, 3), "FullyConnectedOptions")
    scores = layer("SOFTMAX", [logits], tensor("scores", 1, 3), "SoftmaxOptions", beta=1.0)
    graph.inputs, graph.outputs = [image], [scores]
    return model


if __name__ == "__main__":
    flatbuffer_utils.write_model(classifier(), "classifier.tflite")
