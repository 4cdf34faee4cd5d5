import ctypes
import json
import subprocess
import unittest
from pathlib import Path

import litert
import mlgoc
import numpy as np
import onnx
import onnxruntime
from harness import call
from model import Graph, Model
from support import parse

RNG = np.random.default_rng(0)
SHAPE = (50, 3, 4)
PER_AXIS = {"scale": [0.5, 0.1, 0.013], "zero": [3, -7, 100], "axis": 1}
WRAPPER = """#include "m.h"
void convert(const float *x, void *q, float *y, float *one_by_one) {
  static m_t m;
  const mlgo_tensor_details *details = mlgo_details_of(m_describe())->inputs;
  m_init(&m);
  m_quantize_x(&m, x);
  m_run(&m);
  m_dequantize_y(&m, y);
  for (size_t i = 0; i < sizeof m.in.x; i++)
    ((char *)q)[i] = ((char *)m.in.x)[i];
  for (size_t i = 0; i < 600; i++)
#if AXIS
    one_by_one[i] = m_out_y_to_float(m_in_x_from_float(x[i], i / 4 % 3), i / 4 % 3);
  one_by_one[0] += details->scales != m_in_x_scales || details->axis != 1;
#else
    one_by_one[i] = m_out_y_to_float(m_in_x_from_float(x[i]));
  one_by_one[0] += *details->zero_points != m_in_x_zero_point || details->scale_count != 1;
#endif
}
"""


def floats(scale):
    """Ties, their neighbours, and values past both ends of a byte."""
    scales = np.reshape(scale, (-1, 1)).astype(np.float32)
    ties = (RNG.integers(-600, 600, SHAPE) / 2).astype(np.float32) * scales
    values = np.nextafter(ties, ties + RNG.integers(-1, 2, SHAPE), dtype=np.float32)
    values.flat[1:5] = [1e-30, -0.0, 5e4, -5e4]
    return values


def convert(path, x, dtype, *flags):
    """The integers for `x`, and the floats for those. The model gives back its input."""
    call("mlgoc", path, "--emit=tosa", "-o", "stored.mlir")
    call("mlgoc", "stored.mlir", "-o", "m.h", "--name=m", "--optimize=size")
    Path("wrapper.c").write_text(WRAPPER)
    library = Path(f"m{RNG.integers(1 << 60)}.so").resolve()
    axis = f"-DAXIS={int('m_in_x_scales' in Path('m.h').read_text())}"
    call("gcc", "-Wall", "-Werror", "-c", "-fPIC", axis, *flags, "wrapper.c")
    call("gcc", "-shared", "wrapper.o", "-o", library)
    q, y, one_by_one = np.zeros(SHAPE, dtype), np.zeros_like(x), np.zeros_like(x)
    ctypes.CDLL(library).convert(*(ctypes.c_void_p(a.ctypes.data) for a in (x, q, y, one_by_one)))
    np.testing.assert_array_equal(one_by_one, y)
    model = mlgoc.load("m.h")
    np.testing.assert_array_equal(model.inputs["x"].quantize(x), q)
    np.testing.assert_array_equal(model.outputs["y"].dequantize(q), y)
    return q, y


def scales_of(path, *options):
    report = json.loads(call("mlgoc", "inspect", path, "--format=json", *options))
    return {t["name"]: t["quantization"] for t in report["inputs"] + report["outputs"]}


def single(scale, zero):
    return {"scales": [scale], "zero_points": [zero], "axis": None, "ties": "even"}


def save_onnx(text):
    onnx.save(parse(text, 21), "m.onnx")
    return "m.onnx"


class Scales(unittest.TestCase):
    def test_tflite(self):
        for kind, dtype, fields, flags in (
            ("qi8", np.int8, {"scale": 0.1, "zero": -3}, ["-O2", "-ffast-math"]),
            ("qui8", np.uint8, {"scale": 0.25, "zero": 130}, []),
            ("qi16", np.int16, {"scale": 0.3}, []),
            ("qi8", np.int8, PER_AXIS, []),
        ):
            ours, theirs = Graph(Model()), Graph(Model())
            x = ours.tensor(kind, SHAPE, name="x", **fields)
            y = ours.tensor(kind, SHAPE, name="y", **fields)
            ours.op("RESHAPE", [x, ours.constant(SHAPE)], y)
            ours.table.inputs, ours.table.outputs = [x.index], [y.index]
            Path("m.tflite").write_bytes(ours.model.content())

            x, y = theirs.tensor("f32", SHAPE), theirs.tensor("f32", SHAPE)
            q = theirs.tensor(kind, SHAPE, **fields)
            theirs.op("QUANTIZE", [x], q)
            theirs.op("DEQUANTIZE", [q], y)
            theirs.table.inputs, theirs.table.outputs = [x.index], [q.index, y.index]
            values = floats(fields["scale"])
            [expected] = litert.run(theirs.model.content(), [[values]])
            for pair in zip(convert("m.tflite", values, dtype, *flags), expected, strict=True):
                np.testing.assert_array_equal(*pair)

    def test_onnx(self):
        for element, dims, scale, zero in (
            ("uint8", "", [0.1], [128]),
            ("int16", "", [0.25], [-9]),
            ("int8", "[3]", PER_AXIS["scale"], PER_AXIS["zero"]),
        ):
            tensor = f"[{','.join(map(str, SHAPE))}]"
            listed = [", ".join(map(str, numbers)) for numbers in (scale, zero)]
            constants = f"<float{dims} s = {{{listed[0]}}}, {element}{dims} z = {{{listed[1]}}}>"
            theirs = save_onnx(
                f"g (float{tensor} x) => ({element}{tensor} q, float{tensor} y) {constants}"
                "{ q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z) }"
            )
            values = floats(scale)
            expected = onnxruntime.InferenceSession(theirs).run(None, {"x": values})
            ours = save_onnx(
                f"g ({element}{tensor} x) => ({element}{tensor} y) {constants}"
                "{ f = DequantizeLinear(x, s, z) y = QuantizeLinear(f, s, z) }"
            )
            for pair in zip(convert(ours, values, element), expected, strict=True):
                np.testing.assert_array_equal(*pair)

    def test_what_no_framework_defines(self):
        path = save_onnx(
            "g (int8[50,3,4] x) => (int8[50,3,4] y) <float s = {0.5}, int8 z = {4}>"
            "{ f = DequantizeLinear(x, s, z) y = QuantizeLinear(f, s, z) }"
        )
        values = np.resize(np.float32([0, np.nan, np.inf, -np.inf, 3e38, -3e9]), SHAPE)
        q, _ = convert(path, values, np.int8, "-O2", "-ffast-math")
        self.assertEqual(q.ravel()[:6].tolist(), [4, 4, 127, -128, 127, -128])

    def test_which_scales_an_onnx_tensor_has(self):
        path = save_onnx("""
          g (int8[2,2] moved, int8[2,2] disputed, int8[2,2] dynamic, float given, int8[2,2] plain)
            => (int8[1,4] flat, float[2,2] sum)
          <float s = {0.5}, float t = {0.25}, int8 z = {1}, int8 w = {2}> {
            turned = Transpose(moved)
            product = QLinearMatMul(turned, s, z, disputed, s, z, t, w)
            flat = Flatten<axis = 0>(product)
            a = DequantizeLinear(disputed, t, z)
            b = DequantizeLinear(dynamic, given, z)
            sum = Add(a, b)
          }""")
        known = {name: q for name, q in scales_of(path).items() if q}
        self.assertEqual(known, {"moved": single(0.5, 1), "flat": single(0.25, 2)})
        chosen = scales_of(path, "--output-tensor=product", "--input-value=given=1")
        self.assertEqual((chosen["moved"], chosen["product"]), (single(0.5, 1), single(0.25, 2)))

    def test_tosa(self):
        def write(element, attributes=""):
            Path("m.mlir").write_text(
                f"func.func @main(%x: tensor<2x{element}> {{{attributes}}}) -> tensor<2x{element}>"
                f"{{ return %x : tensor<2x{element}> }}"
            )
            return "m.mlir"

        self.assertEqual(scales_of(write("!quant.uniform<i8:f32, 0.5:3>"))["arg0"], single(0.5, 3))
        by_axis = scales_of(write("!quant.uniform<i8:f32:0, {0.5:1, 2.0:2}>"))["result0"]
        self.assertEqual((by_axis["scales"], by_axis["axis"]), ([0.5, 2], 0))
        good = 'scales = array<f32: 0.5>, zero_points = array<i64: 300>, ties = "even"'
        for fields, complaint in (("scales = 1", "must be as in"), (good, "do not fit")):
            path = write("i8", f"mlgo.quantization = {{{fields}}}")
            done = subprocess.run(["mlgoc", path, "-o", "m.h"], capture_output=True, check=False)
            self.assertEqual(done.returncode, 1)
            self.assertIn(complaint, done.stderr.decode())


unittest.main()
