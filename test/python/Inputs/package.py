"""The Python package, on models whose answers NumPy knows."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import mlgoc
import numpy as np
from graph import Graph
from mlgoc.compare import compare
from mlgoc.rows import random_rows
from mlgoc.tensors import DTYPES
from numpy.testing import assert_array_equal

SUM = """
tosa.variable @total = dense<[10, 20]> : tensor<2xi32>
func.func @main(%x: tensor<2xi32> {tf_saved_model.index_path = ["x:0"]},
                %y: tensor<?xi32> {tf_saved_model.index_path = ["inputs"]}) -> tensor<2xi32> {
  %0 = tosa.variable_read @total : tensor<2xi32>
  %1 = tosa.sub %x, %y : (tensor<2xi32>, tensor<?xi32>) -> tensor<2xi32>
  %2 = tosa.add %0, %1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  tosa.variable_write @total, %2 : tensor<2xi32>
  return %2 : tensor<2xi32>
}"""


def load(text, **options):
    Path("m.mlir").write_text(text)
    return mlgoc.load("m.mlir", **options)


class Package(unittest.TestCase):
    total = load(SUM, shapes={"inputs": [2]}, optimize="size", disable=["fold"], name="bridge")

    def setUp(self):
        self.total.reset()

    def test_state_carries_until_reset(self):
        self.assertEqual(self.total({"x:0": [3, 4]}, inputs=[1, 1])["result0"].tolist(), [12, 23])
        rows = self.total.batch({"x:0": [[1, 1], [2, 2]], "inputs": [0, 1]})
        self.assertEqual(rows["result0"].tolist(), [[13, 23], [15, 24]])
        self.total.time(self.total.zeros() | {"x:0": [1, 1]}, seconds=0)
        self.assertEqual(self.total(self.total.zeros())["result0"].tolist(), [15, 24])
        self.total.reset()
        self.assertEqual(self.total(self.total.zeros())["result0"].tolist(), [10, 20])

    def test_any_memory_layout_and_no_rows(self):
        x = np.arange(24, dtype=np.int32).reshape(4, 6)
        for rows in (x[:2].T, x[::-1, ::3], x[:, :2].astype(">i4"), x[:0, :2]):
            self.total.reset()
            outputs = self.total.batch({"x:0": rows, "inputs": [0, 0]})
            assert_array_equal(outputs["result0"], np.cumsum(rows, axis=0) + np.array([10, 20]))

    def test_threads_take_turns(self):
        rows = {"x:0": np.ones((200_000, 2), np.int32), "inputs": [0, 0]}
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(self.total.batch, [rows] * 4))
        self.assertEqual(self.total(self.total.zeros())["result0"].tolist(), [800_010, 800_020])

    def test_bad_inputs(self):
        for values, error, message in [
            ([0.5, 1], TypeError, "'x:0' is i32, and cannot take float64"),
            (["a", "b"], TypeError, "cannot take <U1"),
            ([2**31, 0], ValueError, "only -2147483648 to 2147483647"),
            ([[1, 2, 3]], ValueError, r"rows of the shape \(2,\), not \(1, 3\)"),
            ([[1, 2]] * 2, ValueError, "'x:0' has 2, 'inputs' has 3"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                self.total.batch({"x:0": values, "inputs": [[0, 0]] * 3})
        with self.assertRaisesRegex(ValueError, "missing inputs: x:0"):
            self.total(inputs=[1, 2])

    def test_every_type_passes_through(self):
        g = Graph()
        values = [g.input((2, 3), element) for element in DTYPES]
        values += [g.input((), "f32")]
        model = load(g.mlir(*values))
        rows = random_rows(model.inputs, 5, seed=1)
        for given, got in zip(rows.values(), model.batch(rows).values(), strict=True):
            assert_array_equal(got, given, strict=True)
        self.assertEqual(model(model.zeros())[f"result{len(DTYPES)}"].shape, ())
        with self.assertRaisesRegex(ValueError, "is i4, and takes only -8 to 7"):
            model(model.zeros() | {"arg1": np.full((2, 3), 8, np.int8)})
        with self.assertRaisesRegex(ValueError, r"has the shape \(2, 3\), not \(3, 2\)"):
            model(model.zeros() | {"arg2": np.zeros((3, 2), np.int8)})

    def test_trace_gives_each_steps_values(self):
        g = Graph()
        weights = np.arange(12.0).reshape(1, 3, 4)
        product = g.matmul(g.input((1, 2, 3), "f32"), g.const(weights, "f32"))
        model = load(g.mlir(g.reduce("sum", product, 1)))
        inputs = {"arg0": np.arange(6.0).reshape(2, 3)}
        steps = model.trace(inputs)
        assert_array_equal(steps[0].values, (inputs["arg0"] @ weights).ravel())
        assert_array_equal(steps[-1].values, model(inputs)["result0"].ravel())
        timed = [(step.step, step.label) for step in model.time_steps(inputs, seconds=0)]
        self.assertEqual(timed, [(step.step, step.label) for step in steps])

    def test_arithmetic_decides_the_last_bits(self):
        g = Graph()
        near_one = 1 + 2.0**-12
        weights = g.const(np.array([[[-1], [near_one]]]), "f32")
        text = g.mlir(g.matmul(g.input((1, 1, 2), "f32"), weights))
        for arithmetic, expected in [("fused", 2.0**-11 + 2.0**-24), ("unfused", 2.0**-11)]:
            result = load(text, arithmetic=arithmetic)(arg0=[1, near_one])["result0"]
            self.assertEqual(result.item(), expected)

    def test_failures_say_what_to_do(self):
        with self.assertRaisesRegex(mlgoc.Error, "m.mlir:1:1: error: "):
            load("nonsense")
        with self.assertRaisesRegex(TypeError, "unknown options: shape"):
            load(SUM, shape={})
        for variable in ("MLGOC", "CC"):
            with (
                mock.patch.dict(os.environ, {variable: "absent"}),
                self.assertRaisesRegex(mlgoc.Error, f"cannot run 'absent'.*set {variable} to"),
            ):
                load(SUM)

    def test_comparison(self):
        nan, inf = np.nan, np.inf
        for element, actual, expected, tolerance, agrees in [
            ("f32", [nan, inf, 1e6], [nan, inf, 1e6 + 64], None, True),
            ("f32", [1], [1.001], None, False),
            ("f32", [1], [1.001], 1e-3, True),
            ("f32", [nan], [1], 1e9, False),
            ("f32", [1], [nan], 1e9, False),
            ("f32", [1], [inf], 1e9, False),
            ("f32", [-inf], [inf], 1e9, False),
            ("i64", [2**62], [2**62 + 1], None, False),
            ("i8", [127], np.int8([-128]), 1, False),
            ("i8", [100], [102], 2, True),
        ]:
            tensor = mlgoc.Tensor("y", element, (len(actual),))
            outcome = compare(tensor, tensor.as_row(actual), np.array(expected), tolerance)
            self.assertEqual(outcome.agrees, agrees, (actual, expected))


unittest.main()
