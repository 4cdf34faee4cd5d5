"""Writes valid ONNX and .tflite models for mutate.py to damage, most of them from the generators
in test/onnx and test/tflite, which must be on PYTHONPATH.

usage: reader_seeds.py DIRECTORY EVERY
One in EVERY of the generators' operators gets a model.
"""

import sys
import warnings
from pathlib import Path

import compare
import differential
import numpy as np
import onnx

BODY = "b (int64 i, bool go, float[2] v) => (bool on, float[2] w, float[2] s)"
# What the generator of chains leaves out: the inputs, the nodes, and the weights' shapes.
LAYERS = {
    "image": (
        "float[1, 2, 6, 6] x",
        """c = Conv <pads = [1, 1, 1, 1], strides = [2, 1], dilations = [1, 1], group = 2> (x, w, b)
        p = MaxPool <kernel_shape = [2, 2], strides = [1, 2], ceil_mode = 1> (c)
        t = ConvTranspose <strides = [2, 2], output_padding = [1, 0]> (p, w)
        a = AveragePool <kernel_shape = [2, 3], pads = [0, 1, 1, 0], count_include_pad = 1> (t)
        s = Constant <value = float[4] {1, 1, 1.5, 2}> ()
        y = Resize <mode = "linear"> (a, "", s)""",
        {"w": (4, 1, 3, 3), "b": (4,)},
    ),
    "quantized": (
        "float[2, 4] x",
        """s = Constant <value = float {0.1}> () z = Constant <value = uint8 {128}> ()
        q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z)
        qw = QuantizeLinear(w, s, z) dw = DequantizeLinear(qw, s, z)
        g = Gemm <transB = 1> (d, dw, b) u, scale, zero = DynamicQuantizeLinear(g)
        y = MatMulInteger(u, qw, zero, z)""",
        {"w": (3, 4), "b": (3,)},
    ),
    "recurrent": (
        "float[3, 1, 2] x",
        """a, h = LSTM <hidden_size = 2, direction = "bidirectional"> (x, w, w)
        y = GRU <hidden_size = 2, linear_before_reset = 1> (h, v, v)""",
        {"w": (2, 8, 2), "v": (1, 6, 2)},
    ),
    "control": (
        "float[2] x, bool c",
        f"""n = Constant <value = int64 {{3}}> ()
        last, y = Loop <body = {BODY} {{ on = Identity(go) s = Neg(v)
          w = If <then_branch = t () => (float[2] p) {{ p = Add(v, k) }},
                  else_branch = e () => (float[2] q) {{ q = Abs(s) }}> (c) }}> (n, "", x)""",
        {"k": (2,)},
    ),
    "trees": (
        "float[1, 2] x",
        """s = ai.onnx.ml.Scaler <offset = [1.0, 2.0], scale = [0.5, 3.0]> (x)
        label, y = ai.onnx.ml.TreeEnsembleClassifier <classlabels_int64s = [4, 7],
          nodes_treeids = [0, 0, 0], nodes_nodeids = [0, 1, 2], nodes_featureids = [1, 0, 0],
          nodes_modes = ["BRANCH_LEQ", "LEAF", "LEAF"], nodes_values = [0.5, 0.0, 0.0],
          nodes_truenodeids = [1, 0, 0], nodes_falsenodeids = [2, 0, 0], class_treeids = [0, 0],
          class_nodeids = [1, 2], class_ids = [0, 1], class_weights = [1.0, 2.0]> (s)""",
        {},
    ),
}


def layer_model(inputs, nodes, weights):
    header = '<ir_version: 8, opset_import: ["" : 18, "ai.onnx.ml" : 3]>'
    model = onnx.parser.parse_model(f"{header} g ({inputs}) => (y) {{ {nodes} }}")
    for name, shape in weights.items():
        values = np.float32(np.random.default_rng(1).normal(size=shape))
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    return model


def main(directory, every):
    warnings.simplefilter("ignore")
    for format in ("layers", "onnx", "tflite"):
        Path(directory, format).mkdir(parents=True, exist_ok=True)
    for name, layer in LAYERS.items():
        onnx.save(layer_model(*layer), Path(directory, "layers", f"{name}.onnx"))
    operators = list(differential.RECIPES)
    seeds = range(0, len(operators), int(every))
    list(differential.make_cases(seeds, operators, Path(directory, "onnx")))
    for key in list(compare.CASES)[:: int(every)]:
        case = compare.Case(*key, 0)
        Path(directory, "tflite", f"{case}.tflite").write_bytes(compare.build([case])[0].content())


if __name__ == "__main__":
    main(*sys.argv[1:])
