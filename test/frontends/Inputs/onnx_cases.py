"""What mlgoc adds to torch-mlir's importer, against ONNX Runtime."""

import subprocess
import unittest
from pathlib import Path

import mlgoc
import numpy as np
import onnx
from mlgoc.convert import load_onnx


def parse(text, opset=17, version=8):
    return onnx.parser.parse_model(f'<ir_version: {version}, opset_import: ["" : {opset}]> {text}')


def check(model, **saving):
    onnx.save(model, "m.onnx", **saving)
    done = subprocess.run(["mlgoc", "check", "m.onnx", "--rows=3"], capture_output=True, text=True)
    return done.stdout + done.stderr


def resize(attributes, height):
    return f"""g (float[1, 2, 4, 3] x) => (float[1, 2, ?, ?] y)
      <int64[4] s = {{1, 2, {height}, 9}}> {{
      y = Resize <{attributes}> (x, "", "", s) }}"""


class Onnx(unittest.TestCase):
    def test_repairs(self):
        """Nearest-neighbour resizes, a variance, a dynamic batch and an awkward name."""
        model = parse("""
        g (float[n, 2, 4, 3] x, float[n, 2, 4, 3] y) => (float[] floor, float[] near, float[] norm)
            <float[4] s = {1, 1, 2, 3}, float[3] gain = {1, 2, 3}> {
          floor = Resize <coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">
              (x, "", s)
          near = Resize(y, "", s)
          d = Sub(x, y)
          norm = LayerNormalization(d, gain)
        }""")
        model.graph.input[0].name = model.graph.node[0].input[0] = 'x:0, "é"'
        model.graph.node[2].input[0] = 'x:0, "é"'
        self.assertRegex(check(model), "floor: .* agrees\n.*near: .* agrees\n.*norm: .* agrees\n")

    def test_old_model_with_weights_among_its_inputs_and_in_another_file(self):
        model = parse(
            """g (float[1, 1, 6, 6] x, float[2, 1, 3, 3] w) => (float[1, 2, 2, 2] y) {
              c = Conv(x, w)
              y = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (c) }""",
            opset=9,
            version=3,
        )
        weights = np.linspace(-1, 1, 18, dtype=np.float32).reshape(2, 1, 3, 3)
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "w"))
        report = check(model, save_as_external_data=True, location="m.data", size_threshold=0)
        self.assertRegex(report, "y: .* agrees")

    def test_an_operator_without_a_lowering_is_named(self):
        model = parse("g (float[2, 2] x) => (float y) { y = Det(x) }")
        self.assertRegex(check(model), "torch-mlir cannot lower this model(.|\n)*[dD]et")

    def test_refusals(self):
        pair = "g (float[n, 2] a, float[n, 2] b) => (float[n, 2] y) { y = Add(a, b) }"
        for text, shapes, message in [
            (pair, {"c": [1, 2]}, "names 'c', but the inputs are: a, b"),
            (pair, {"a": [1, 3]}, r"does not fit its shape \?x2"),
            (pair, {"a": [4, 2]}, "'n' is 1 in input 'b', but 4 before it"),
            (resize('mode = "nearest"', 6), {}, "wrong pixels"),
            (resize('coordinate_transformation_mode = "align_corners"', 8), {}, "wrong pixels"),
        ]:
            onnx.save(parse(text), "m.onnx")
            with self.subTest(message), self.assertRaisesRegex(mlgoc.Error, message):
                load_onnx(Path("m.onnx"), shapes)


unittest.main()
