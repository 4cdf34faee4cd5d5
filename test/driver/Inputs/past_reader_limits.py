"""Writes small ONNX and .tflite files that ask for too much into a directory."""

import sys
from pathlib import Path

import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils
from make_tflite import make

HEADER = '<ir_version: 8, opset_import: ["" : 18, "own" : 1]>'
MILLION = "<int64[2] size = {1000000, 1000000}>"


def parsed(body, inputs="float[2] x", constants="", functions=()):
    texts = [
        f'<domain: "own", opset_import: ["" : 18, "own" : 1]> {name} (x) => (y) {{ {code} }}'
        for name, code in functions
    ]
    text = f"{HEADER} g ({inputs}) => (float y) {constants} {{ {body} }} {' '.join(texts)}"
    return onnx.parser.parse_model(text).SerializeToString()


def nested_graphs(depth):
    """Protobuf's own library would not write this. Fields: graph 7, node 1, attribute 5, g 6."""
    sizes, size = [], 0
    for number in [6, 5, 1] * depth + [7]:
        length = [size >> shift & 127 | 128 for shift in range(0, 28, 7)]
        sizes.append(bytes([number << 3 | 2, *length, 0]))
        size += len(sizes[-1])
    return b"\x08\x08" + b"".join(reversed(sizes))


def loop(body):
    graph = f"b (int64 i, bool go, float v) => (bool on, float w) {{ on = Identity(go) {body} }}"
    return parsed(
        f'y = Loop <body = {graph}> (turns, "", x)', constants="<int64 turns = {2000000000}>"
    )


def flat(shapes, code=schema.BuiltinOperator.ABS, inputs=(0,), data=None, **options):
    """One operator, from all tensors but the last to the last. Tensor 1 holds `data`."""
    tensors = [make(schema.TensorT, name=f"t{n}", shape=shape) for n, shape in enumerate(shapes)]
    buffers = [schema.BufferT()]
    if data is not None:
        tensors[1].type, tensors[1].buffer = schema.TensorType.INT32, 1
        buffers.append(make(schema.BufferT, data=np.int32(data).view(np.uint8)))
    operator = make(schema.OperatorT, inputs=list(inputs), outputs=[len(shapes) - 1])
    for name, fields in options.items():
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, name)
        operator.builtinOptions = make(getattr(schema, f"{name}T"), **fields)
    graph = make(schema.SubGraphT, tensors=tensors, operators=[operator], inputs=[0])
    graph.outputs = operator.outputs
    codes = [make(schema.OperatorCodeT, builtinCode=code, deprecatedBuiltinCode=min(code, 127))]
    model = make(schema.ModelT, version=3, subgraphs=[graph], buffers=buffers, operatorCodes=codes)
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


DOUBLING = [(f"f{n}", f"h = own.f{n + 1}(x) y = own.f{n + 1}(h)") for n in range(40)]
MODELS = {
    "elements.onnx": parsed("y = Abs(x)", f"float[{2**28 + 1}] x"),
    "overflow.onnx": parsed("y = Abs(x)", f"float[{2**32}, {2**32}] x"),
    "splat.onnx": parsed("s = ConstantOfShape(size) y = ReduceSum(s)", constants=MILLION),
    "tile.onnx": parsed("y = Tile(x, size)", "float[1, 1] x", MILLION),
    "elements.tflite": flat([[2**28 + 1]] * 2),
    "overflow.tflite": flat([[2**30] * 4] * 2),
    "tile.tflite": flat([[1, 1], [2], [1, 1]], schema.BuiltinOperator.TILE, (0, 1), [10**6] * 2),
    "rank.onnx": parsed("y = Abs(x)", f"float[{', '.join('1' * 9)}] x"),
    "rank.tflite": flat([[1] * 9] * 2),
    "name.onnx": parsed(f"y = Abs({'x' * 1001})", f"float[2] {'x' * 1001}"),
    "nested.onnx": nested_graphs(100_000),
    "recursive.onnx": parsed("y = own.f(x)", functions=[("f", "y = own.f(x)")]),
    "doubling.onnx": parsed("y = own.f0(x)", functions=[*DOUBLING, ("f40", "y = Identity(x)")]),
    "growing.onnx": loop("w = Concat <axis = 0> (v, x)"),
    "recursive.tflite": flat([[1], [1]], schema.BuiltinOperator.WHILE, WhileOptions={}),
}

for name, content in MODELS.items():
    Path(sys.argv[1], name).write_bytes(content)
