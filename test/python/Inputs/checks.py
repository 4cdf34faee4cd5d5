"""`mlgoc check` passes each sound model, and fails a model that is nearly right."""

import io
import sys
import unittest
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import mlgoc
import numpy as np
import onnx
from mlgoc.commands import main

RNG = np.random.default_rng(1)


def write(path, interface, body, **weights):
    header = '<ir_version: 8, opset_import: ["" : 18, "ai.onnx.ml" : 1]>'
    model = onnx.parser.parse_model(f"{header} g {interface} {{ {body} }}")
    for name, values in weights.items():
        array = np.asarray(values)
        array = array.astype(np.float32) if array.dtype == float else array
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    Path(path).write_bytes(model.SerializeToString())
    return path


def run(*words):
    printed = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["mlgoc", *words]),
        redirect_stdout(printed),
        redirect_stderr(printed),
    ):
        return main(), printed.getvalue()


FLOATS = "(float[8] x) => (float[8] y)"
# The interface, the right body, the wrong one, what the report says, and the constants.
NEAR_MISSES = [
    (FLOATS, "y = Round(x)", "s = Add(x, h) y = Floor(s)", "(tied)", {"h": 0.5}),
    (
        "(float[8] a, float[8] b) => (float[8] y)",
        "q = Div(a, b) y = Floor(q)",
        "r = Reciprocal(b) q = Mul(a, r) y = Floor(q)",
        "(whole)",
        {},
    ),
    (FLOATS, "y = Neg(x)", "m = Min(x, top) y = Neg(m)", "(large)", {"top": 2000.0}),
    (
        "(int64[4] x) => (int64[4] y)",
        "y = Neg(x)",
        "n = Cast <to = 6> (x) w = Cast <to = 7> (n) y = Neg(w)",
        "(large)",
        {},
    ),
    (
        "(int64[4] at, int32[4] by) => (int32[4] y)",
        "g = Gather(table, at) y = Div(g, by)",
        "a = Abs(at) g = Gather(table, a) y = Div(g, by)",
        "DIFFERS in",
        {"table": np.int32([1000, -2000, 3000])},
    ),
    (
        "(float[64] x) => (float[64] y)",
        "t = Tanh(x) q = QuantizeLinear(t, step, zero) y = DequantizeLinear(q, step, zero)",
        "t = Tanh(x) b = Add(t, bias) q = QuantizeLinear(b, step, zero) "
        "y = DequantizeLinear(q, step, zero)",
        "DIFFERS in",
        {"step": 0.01, "zero": np.uint8(128), "bias": 0.001},
    ),
    (
        FLOATS,
        "d = Sub(x, far) y = Relu(d)",
        "d = Sub(x, far) r = Relu(d) y = Add(r, r)",
        "(huge)",
        {"far": 1e6},
    ),
]
COUNTER = (
    "(float[2] x, float[2] total, int64 gain) => (float[2] y, float[2] next, float[2] other)",
    "g = Cast <to = 1> (gain) inner = Mul(x, g) next = Add(total, inner) y = Neg(next) "
    "other = Abs(x)",
)


class Check(unittest.TestCase):
    def expect(self, status, text, *words):
        outcome = run(*words)
        self.assertEqual(outcome[0], status, outcome[1])
        self.assertIn(text, outcome[1])

    def test_near_misses(self):
        for interface, right, wrong, report, constants in NEAR_MISSES:
            with self.subTest(wrong):
                write("right.onnx", interface, right, **constants)
                write("wrong.onnx", interface, wrong, **constants)
                self.expect(0, "; agrees", "check", "right.onnx")
                self.expect(1, report, "check", "wrong.onnx", "--against", "right.onnx")

    def test_sums_that_cancel_are_sound(self):
        weights = RNG.normal(0, 30, (512, 16))
        for element, read in [("float", "Identity(x)"), ("uint8", "Cast <to = 1> (x)")]:
            interface = f"({element}[1, 512] x) => (float[1, 16] y)"
            write("m.onnx", interface, f"f = {read} y = MatMul(f, w)", w=weights)
            self.expect(0, "; agrees", "check", "m.onnx")

    def test_integer_products_do_not_saturate(self):
        interface = "(uint8[2, 16] x) => (int32[2, 16] y)"
        write("m.onnx", interface, "y = MatMulInteger(x, w)", w=np.full((16, 16), 127, np.int8))
        self.expect(0, "difference 0; agrees", "check", "m.onnx")

    def test_constant_outputs_prove_nothing(self):
        write("m.onnx", FLOATS, "a = Abs(x) n = Neg(a) y = Relu(n)")
        self.expect(1, "INCONCLUSIVE", "check", "m.onnx")
        self.expect(1, "no self-test was written", "self-test", "m.onnx", "-o", "test.c")
        np.savez("rows", x=RNG.normal(size=(3, 8)), y=np.zeros((3, 8)))
        self.expect(1, "INCONCLUSIVE", "check", "m.onnx", "--against", "rows.npz")
        self.expect(0, "n: largest difference 0; agrees", "check", "m.onnx", "--output-tensor=n")

    def test_a_streaming_model_is_stirred(self):
        """It fires only once its input has been high for some rows."""
        interface = "(int8[1] x, float[1] level) => (bool[1] y, float[1] next)"
        body = (
            "f = Cast <to = 1> (x) s = Add(f, level) next = Mul(s, decay) y = Greater(next, high)"
        )
        write("right.onnx", interface, body, decay=0.9, high=900.0)
        write("wrong.onnx", interface, body, decay=0.9, high=800.0)
        options = "--against", "right.onnx", "--state", "next=level", "--rows", "2"
        self.expect(0, "; agrees", "check", "right.onnx", *options)
        self.expect(1, "(patches)", "check", "wrong.onnx", *options)

    def test_options_that_change_the_interface(self):
        path = write("m.onnx", *COUNTER)
        model = mlgoc.load(
            path, output_tensors=["y", "inner"], state={"next": "total"}, input_values={"gain": 3}
        )
        self.assertEqual((list(model.inputs), list(model.outputs)), (["x"], ["y", "inner"]))
        self.assertEqual(model.batch(x=[[1, 2], [10, 20]])["y"].tolist(), [[-3, -6], [-33, -66]])

        Path("m.h").write_bytes(model.header)
        options = "--output-tensor=y", "--output-tensor=inner", "--state=next=total"
        self.expect(0, "inner: ", "check", path, *options, "--input-value=gain=3")
        self.expect(0, "us a run", "time", path, *options, "--seconds=0")
        header = "check", "m.h", "--against", path, *options
        self.expect(0, "y: largest difference 0; agrees", *header, "--input-value=gain=3")
        self.expect(1, "DIFFERS", *header, "--input-value=gain=4")
        self.expect(1, "m.onnx has no input 'gian'", *header, "--input-value=gian=3")

    def test_zipmap_keeps_the_order_of_its_scores(self):
        interface = "(float[1, 3] x) => (seq(map(int64, float)) y)"
        write("m.onnx", interface, "y = ai.onnx.ml.ZipMap <classlabels_int64s = [7, 2, 5]> (x)")
        self.expect(0, "difference 0; agrees", "check", "m.onnx")

    def test_files_as_users_have_them(self):
        header = mlgoc.load(write("M.ONNX", FLOATS, "y = Neg(x)")).header
        Path("M.H").write_bytes(b"// SPDX-License-Identifier: MIT\r\n" + header)
        self.expect(0, "; agrees", "check", "M.H", "--against", "M.ONNX")
        rows = RNG.normal(size=(20, 8))
        np.savez_compressed("rows", x=rows, y=-rows)
        whole = Path("rows.npz").read_bytes()
        Path("ROWS.NPZ").write_bytes(whole)
        self.expect(0, "on 20 rows", "check", "M.H", "--against", "ROWS.NPZ")
        for damaged in (b"", whole[:300], whole[:70] + bytes(40) + whole[110:]):
            Path("rows.npz").write_bytes(damaged)
            self.expect(1, "or is damaged", "check", "M.H", "--against", "rows.npz")
        np.savez("rows", x=rows, y=np.full((20, 8), "a"))
        self.expect(1, "'y' is f32, but <U1 is expected", "check", "M.H", "--against", "rows.npz")


unittest.main()
