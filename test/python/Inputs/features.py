"""Scales, threads, pickling, the cache and progress."""

import copy
import os
import pickle
import pty
import subprocess
import sys
import threading
import unittest
from pathlib import Path
from unittest import mock

import mlgoc
import numpy as np
from graph import Graph
from mlgoc import batches, cache
from numpy.testing import assert_array_equal

TOTAL = """
tosa.variable @total = dense<10> : tensor<1xi32>
func.func @main(%x: tensor<1xi32>) -> tensor<1xi32> {
  %0 = tosa.variable_read @total : tensor<1xi32>
  %1 = tosa.add %0, %x : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  tosa.variable_write @total, %1 : tensor<1xi32>
  return %1 : tensor<1xi32>
}"""
QUANTIZED = """
!one = tensor<4x!quant.uniform<i8:f32, 0.5:-3>>
!each = tensor<1x2x3x!quant.uniform<i8:f32:1, {0.25:1, 2.0:-1}>>
func.func @main(%a: !one, %b: !each, %c: tensor<1xf32>) -> (!one, !each, tensor<1xf32>) {
  return %a, %b, %c : !one, !each, tensor<1xf32>
}"""
WEIGHTS = np.arange(12.0).reshape(1, 3, 4)


def load(text, **options):
    Path("m.mlir").write_text(text)
    return mlgoc.load("m.mlir", **options)


def product(weights=WEIGHTS):
    """Its sum has an operand in the scratch, which threads must not share."""
    g = Graph()
    return g.mlir(g.reduce("sum", g.matmul(g.input((1, 2, 3), "f32"), g.const(weights, "f32")), 1))


class Options(unittest.TestCase):
    def test_each_reaches_the_compiler_and_changes_no_result(self):
        x = np.arange(12.0).reshape(2, 1, 2, 3)
        plain = load(product(), reuse_input=False)
        for options in ({"target": "cortex-m4"}, {"scratch": "external"}, {"reuse_input": True}):
            model = load(product(), convolution="direct", **options)
            self.assertNotEqual(model.header, plain.header)
            assert_array_equal(model.batch(arg0=x)["result0"], (x @ WEIGHTS).sum(2, keepdims=True))

    def test_a_source_file_loads_and_its_header_does_not(self):
        Path("total.mlir").write_text(TOTAL)
        subprocess.run(["mlgoc", "total.mlir", "-o", "total.c"], check=True)
        self.assertEqual(mlgoc.load("total.c")(arg0=1)["result0"], 11)
        with self.assertRaisesRegex(mlgoc.Error, "pass the .c file"):
            mlgoc.load("total.h")


class OpenRows(unittest.TestCase):
    def test_any_number_up_to_the_most(self):
        text = """
func.func @main(%x: tensor<2x?x3xf32>, %y: tensor<1x1x3xf32>) -> tensor<2x?x3xf32> {
  %0 = tosa.add %x, %y : (tensor<2x?x3xf32>, tensor<1x1x3xf32>) -> tensor<2x?x3xf32>
  return %0 : tensor<2x?x3xf32>
}"""
        for outer in (1, 2):
            shapes = {"arg0": (outer, "N", 3)}
            model = load(text.replace("2x?", f"{outer}x?"), shapes=shapes, max_rows=5)
            for rows in (5, 1, 0, 4):
                x = np.arange(outer * rows * 3, dtype=np.float32).reshape(outer, rows, 3)
                assert_array_equal(model(arg0=x, arg1=[7, 7, 7])["result0"], x + 7, strict=True)
        for shape, message in (((2, 6, 3), "at most 5 on axis 1"), ((2, 3, 4), r"not \(2, 3, 4\)")):
            with self.assertRaisesRegex(ValueError, message):
                model(arg0=np.zeros(shape), arg1=[7, 7, 7])


class Scales(unittest.TestCase):
    model = load(QUANTIZED)
    one, each, plain = model.inputs.values()

    def test_numbers(self):
        found = [(tensor.scale, tensor.zero_point) for tensor in self.model.outputs.values()]
        self.assertEqual(found, [(0.5, -3), ((0.25, 2), (1, -1)), (None, None)])

    def test_there_and_back(self):
        given = self.model.quantize(arg0=[0.6, -1e9, np.inf, np.nan], arg1=[[4] * 3] * 2, arg2=0.25)
        assert_array_equal(given["arg0"], np.int8([-2, -128, 127, -3]), strict=True)
        self.assertEqual(given["arg1"].tolist(), [[17] * 3, [1] * 3])
        a, b, c = self.model.dequantize(self.model(given)).values()
        assert_array_equal(a, np.float32([0.5, -62.5, 65, 0]), strict=True)
        assert_array_equal(b, np.full((1, 2, 3), 4))
        self.assertEqual(c, 0.25)

    def test_rows_do_not_move_the_axis(self):
        for shape in ((2, 2, 3), (2, 1, 2, 3), (2, 3, 1)):
            integers = self.each.quantize(np.full(shape, 4))
            assert_array_equal(integers.ravel(), np.resize([17, 17, 17, 1, 1, 1], integers.size))

    def test_mistakes(self):
        with self.assertRaisesRegex(TypeError, r"quantize\(\) converts"):
            self.model(self.model.zeros() | {"arg0": np.zeros(4)})
        with self.assertRaisesRegex(ValueError, "has no scale"):
            self.plain.quantize([1])
        with self.assertRaisesRegex(ValueError, r"not \(3, 2\)"):
            self.each.quantize(np.zeros((3, 2)))
        with self.assertRaisesRegex(TypeError, "cannot take float64"):
            self.one.dequantize([0.5])


class Instances(unittest.TestCase):
    pure, total = load(product()), load(TOTAL)

    def test_threads_give_the_same_rows(self):
        for count, threads in ((0, 2), (1, 2), (3, 8), (30_001, 3)):
            x = np.random.default_rng(count).integers(-9, 9, (count, 1, 2, 3))
            actual = self.pure.batch(arg0=x, threads=threads)["result0"]
            assert_array_equal(actual, (x @ WEIGHTS).sum(2, keepdims=True))

    def test_threads_run_at_once(self):
        barrier = threading.Barrier(3, timeout=60)
        with mock.patch.object(batches.Batch, "run", lambda *_: barrier.wait() + 1):
            self.pure.batch(arg0=np.zeros((3, 2, 3)), threads=3)

    def test_threads_are_refused_where_they_would_change_results(self):
        self.assertEqual((self.pure.has_state, self.total.has_state), (False, True))
        with self.assertRaisesRegex(ValueError, "carries state"):
            self.total.batch(arg0=[1, 2], threads=2)
        with self.assertRaisesRegex(ValueError, "at least 1"):
            self.pure.batch(self.pure.zeros(), threads=0)

    def test_an_interrupt_ends_a_batch(self):
        pieces = []

        def run(*_):
            pieces.append(threading.current_thread() is threading.main_thread())
            if pieces[-1]:
                raise KeyboardInterrupt
            threading.Event().wait(0.01)
            return 1

        with mock.patch.object(batches.Batch, "run", run), self.assertRaises(KeyboardInterrupt):
            load(product()).batch(arg0=np.zeros((5000, 2, 3)), threads=2)
        self.assertLess(len(pieces), 5000)

    def test_a_copy_goes_on_from_the_same_state(self):
        self.total.reset()
        self.total(arg0=5)
        twin, pickled = copy.deepcopy(self.total), pickle.dumps(self.total)
        self.assertEqual([model(arg0=1)["result0"] for model in (self.total, twin)], [16, 16])
        script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(arg0=2)['result0'])"
        self.assertEqual(
            subprocess.check_output([sys.executable, "-c", script], input=pickled), b"[17]\n"
        )


class Cache(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.id())
        self.log = Path(f"{self.id()}.log")
        self.log.touch()
        compiler = f"""sh -c 'case "$*" in *-shared*) echo >> {self.log};; esac; exec cc "$@"' sh"""
        self.enterContext(mock.patch.dict(os.environ, CC=compiler, MLGOC_CACHE=self.id()))

    def builds(self, weights=WEIGHTS):
        before = self.log.stat().st_size
        result = load(product(weights), optimize="size")(arg0=np.ones((2, 3)))["result0"]
        assert_array_equal(result, 2 * weights.sum(1, keepdims=True))
        return self.log.stat().st_size > before

    def test_contents_and_flags_decide(self):
        self.assertEqual([self.builds(w) for w in (WEIGHTS, -WEIGHTS, WEIGHTS)], [1, 1, 0])
        os.environ["CFLAGS"] += " -g"
        self.assertTrue(self.builds())

    def test_a_damaged_file_is_not_loaded(self):
        self.builds()
        [file] = self.directory.iterdir()
        os.truncate(file, file.stat().st_size // 2)
        self.assertEqual([self.builds(), self.builds()], [1, 0])

    def test_off_unusable_or_open_to_others(self):
        self.builds()
        self.directory.chmod(0o777)
        for place in (self.id(), "off", f"{self.log}/below"):
            os.environ["MLGOC_CACHE"] = place
            self.assertTrue(self.builds(), place)
        self.assertFalse(Path("off").exists())

    def test_the_least_recently_used_goes(self):
        self.builds()
        [file] = self.directory.iterdir()
        self.enterContext(mock.patch.object(cache, "MOST_BYTES", 2.5 * file.stat().st_size))
        (self.directory / "not ours").write_bytes(bytes(1 << 20))
        built = [self.builds(WEIGHTS * factor) for factor in (2, 1, 3, 1, 2)]
        self.assertEqual(built, [1, 0, 1, 0, 1])
        self.assertTrue((self.directory / "not ours").exists())


class Progress(unittest.TestCase):
    SCRIPT = """if True:
        import sys
        from mlgoc import progress
        progress.QUIET_SECONDS = 0
        with progress.progress("a\\x1b[2Jb", 4) as shown:
            shown.advance(2)
            sys.stdin.read()"""

    def test_a_terminal_gets_a_line_that_is_then_erased(self):
        ours, theirs = pty.openpty()
        command = [sys.executable, "-c", self.SCRIPT]
        environment = os.environ | {"TERM": "xterm"}
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=theirs, env=environment):
            os.close(theirs)
            text = b""
            while b"2/4" not in text:
                text += os.read(ours, 4096)
        self.assertIn(b"a[2Jb  [##########          ] 2/4", text)
        self.assertRegex(text + os.read(ours, 4096), rb"\r +\r$")

    def test_anything_else_gets_nothing(self):
        done = subprocess.run([sys.executable, "-c", self.SCRIPT], input=b"", capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))


unittest.main()
