import subprocess
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from harness import call
from open_model import OpenModel, first_rows
from support import parse

RNG = np.random.default_rng(0)
MOST = 13  # three rows at a time, and one over


def save(signature, body, **weights):
    """A tuple is the shape of random weights, and a list holds integers."""
    model = parse(f"g {signature} {{ {body} }}")
    for name, value in weights.items():
        array = (
            RNG.normal(0, 0.5, value).astype("f") if isinstance(value, tuple) else np.array(value)
        )
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    onnx.save(model, "m.onnx")
    return "m.onnx"


def draw(model, rows):
    return {
        t["name"]: RNG.normal(size=shape).astype("f")
        if t["type"] == "f32"
        else RNG.integers(5, size=shape)
        for t in model.inputs
        for shape in [first_rows(t, np.empty(t["shape"]), rows).shape]
    }


def assert_close(ours, theirs):
    for pair in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(*pair, 1e-4, 1e-4, strict=True)


def agrees(path, *options, most=MOST, source="m.onnx"):
    model = OpenModel(path, f"--max-rows={most}", *options)
    session = onnxruntime.InferenceSession(source)
    for rows in (most, 1, 2, most // 2 + 1, most - 1):
        inputs = draw(model, rows)
        assert_close(model(rows, inputs), session.run(None, inputs))
    return model


def lstm(signature, body=""):
    weights = {"w": (1, 16, 3), "r": (1, 16, 4), "head": (4, 2), "last": -1}
    return save(signature, body, **weights)


class Batches(unittest.TestCase):
    def test_dense(self):
        path = save(
            "(float[n,5] x, float[7] shared) => (float[n,3] p, int64[n] label, float[7] twice)",
            "a = Gemm(x, w, b) c = Add(a, shared) d = Relu(c) e = MatMul(d, v) p = Softmax(e)"
            "label = ArgMax<axis = 1, keepdims = 0>(e) twice = Add(shared, shared)",
            w=(5, 7), b=(7,), v=(7, 3),
        )  # fmt: skip
        model = agrees(path)
        inputs = draw(model, MOST)
        alone = model(1, inputs | {"x": inputs["x"][4:5]})
        np.testing.assert_array_equal(alone[0], model(MOST, inputs)[0][4:5])
        self.assertEqual(model(0, {})[0].shape, (0, 3))
        self.assertIsNone(model(MOST + 1, {}))
        agrees(path, "--disable=all", "--scratch=external", most=5)  # as many rows as features
        agrees(path, "--reuse-input", most=48)
        call("mlgoc", path, "--max-rows=8", "--emit=tosa", "-o", "stored.mlir")
        agrees("stored.mlir", "--shape=x=Nx5", most=8)

    def test_work_follows_the_rows(self):
        path = save("(float[n,40] x) => (float[n,40] y)", "y = MatMul(x, w)", w=(40, 40))
        report = OpenModel(path, "--max-rows=10000").report
        self.assertEqual(sum(step["multiply_adds"] for step in report["steps"]), 4 * 40 * 40)
        self.assertLess(report["scratch_bytes"], 3 * 4 * 40 * 4)  # no copy of all the rows

    def test_images(self):
        body = """a = Conv<pads = [1, 1, 1, 1]>(x, w) b = MaxPool<kernel_shape = [2, 2]>(a)
            c = Concat<axis = 1>(b, b) d = Pad(c, pads) e = Resize(d, , scales)
            f = GlobalAveragePool(e) g = Flatten(f) y = MatMul(g, v)"""
        constants = {"pads": [0, 1, 0, 1, 0, 0, 1, 0], "scales": np.float32([1, 1, 2, 2])}
        agrees(
            save(
                "(float[n,2,4,4] x) => (float[n,2] y)", body, w=(3, 2, 3, 3), v=(7, 2), **constants
            )
        )

    def test_attention_within_each_row(self):
        body = """s = Shape<end = 1>(ids) size = Concat<axis = 0>(s, rest)
            first = Expand(token, size)
            lifted = Tanh(first) words = Gather(table, ids) x = Concat<axis = 1>(lifted, words)
            t = Transpose<perm = [0, 2, 1]>(x) scores = MatMul(x, t) p = Softmax(scores)
            mixed = MatMul(p, x) left = MatMul(w, mixed) y = Transpose<perm = [1, 0, 2]>(left)"""
        signature = "(int64[n,3] ids) => (float[2,n,4] y)"
        agrees(save(signature, body, rest=[1, 4], token=(1, 1, 4), table=(5, 4), w=(2, 4)))

    def test_a_batch_of_sequences(self):
        body = "t = Transpose<perm = [1, 0, 2]>(x) all, h = LSTM<hidden_size = 4>(t, w, r)"
        path = lstm(f"(float[n,{MOST},3] x) => (float[{MOST},1,n,4] all, float[1,n,4] h)", body)
        agrees(path)  # as many steps as rows


class Frames(unittest.TestCase):
    def test_two_layers_and_a_head(self):
        path = save(
            "(float[t,1,3] x) => (float[t,1,1,4] all, float[1,1,2] verdict, float[1,1,4] h)",
            """first, h = LSTM<hidden_size = 4>(x, w, r) flat = Squeeze(first, one)
            all = GRU<hidden_size = 4>(flat, v, q) end = Gather(all, last)
            verdict = MatMul(end, head)""",
            w=(1, 16, 3), r=(1, 16, 4), v=(1, 12, 4), q=(1, 12, 4), head=(4, 2), one=[1], last=-1,
        )  # fmt: skip
        agrees(path)
        agrees(path, most=3)

    def test_state_goes_on_from_run_to_run(self):
        path = save(
            "(float[1,t,3] x, float[1,1,4] h0) => (float[t,1,1,4] all, float[1,1,4] h)",
            "u = Transpose<perm = [1, 0, 2]>(x) all, h = GRU<hidden_size = 4>(u, w, r, , , h0)",
            w=(1, 12, 3), r=(1, 12, 4),
        )  # fmt: skip
        model = OpenModel(path, f"--max-rows={MOST}", "--shape=x=1xNx3", "--state=h=h0")
        x = RNG.normal(size=(1, 20, 3)).astype("f")
        parts = [model(part.shape[1], {"x": part})[0] for part in np.split(x, [4, 4, 17], 1)]
        start = np.zeros((1, 1, 4), "f")
        whole = onnxruntime.InferenceSession(path).run(["all"], {"x": x, "h0": start})
        assert_close([np.concatenate(parts)], whole)


class Refusals(unittest.TestCase):
    def refuses(self, path, complaint, *options):
        command = ["mlgoc", path, "-o", "refused.h", f"--max-rows={MOST}", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(complaint, done.stderr)
        self.assertFalse(Path("refused.h").exists())

    def test_rows_that_depend_on_each_other(self):
        count = "s = Shape<end = 1>(x) n = Cast<to = 1>(s)"
        for body, complaint in (
            ("y = Softmax<axis = 0>(x)", "combines different rows"),
            ("y = CumSum(x, zero)", "combines different rows"),
            ("t = Transpose(x) g = MatMul(t, x) y = MatMul(x, g)", "combines different rows"),
            ("y = Slice(x, end, start, first, end)", "reorders them"),
            ("a = Gather(x, zero) y = Sub(x, a)", "picks among the rows"),
            ("a = Gather(x, last) y = Sub(x, a)", "needs both a row and"),
            ("y = Add(x, each)", "treats each row in its own way"),
            ("y = Concat<axis = 0>(x, x)", "to be one of its axes"),
            (f"{count} y = Div(x, n)", "depends on how many there are"),
        ):
            with self.subTest(body):
                numbers = {"zero": 0, "last": -1, "first": [0], "start": [-999], "end": [-1]}
                signature = "(float[n,3] x) => (float[m,3] y)"
                self.refuses(save(signature, body, each=(MOST, 3), **numbers), complaint)

    def test_frames_that_look_ahead(self):
        body = 'y = LSTM<hidden_size = 4, direction = "reverse">(x, w, r)'
        self.refuses(lstm("(float[t,1,3] x) => (float[t,1,1,4] y)", body), "--max-rows needs rows")

    def test_a_state_for_each_row(self):
        path = save("(float[n,3] x, float[n,3] old) => (float[n,3] new)", "new = Add(x, old)")
        self.refuses(path, "keeps a state for each row", "--state=new=old")


unittest.main()
