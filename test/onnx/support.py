"""Models in ONNX's text form, for the tests beside this file."""

import subprocess
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from elements import random_values
from onnx import helper
from verdicts import PASSED, Case, judge

PATH = Path("m.onnx")
onnxruntime.set_default_logger_severity(4)


def parse(text, opset=18, version=10):
    imports = f'["" : {opset}, "local" : 1]'
    return onnx.parser.parse_model(f"<ir_version: {version}, opset_import: {imports}> {text}")


def function(text):
    return f'<domain: "local", opset_import: ["" : 18, "local" : 1]> {text}\n'


def as_file(model):
    """A model is text, a ModelProto, or a file already."""
    if isinstance(model, Path):
        return model
    PATH.write_bytes((parse(model) if isinstance(model, str) else model).SerializeToString())
    return PATH


def inputs_for(session, given):
    rng = np.random.default_rng(0)
    inputs = {}
    for info in session.get_inputs():
        number = onnx.TensorProto.DataType.Value(info.type[len("tensor(") : -1].upper())
        value = given[info.name] if info.name in given else random_values(rng, info.shape, "f32")
        inputs[info.name] = np.asarray(value, helper.tensor_dtype_to_np_dtype(number))
    return inputs


class ModelTest(unittest.TestCase):
    def gives(self, model, runs, *options, tolerance=0):
        case = Case("m", as_file(model), runs, tolerance, tolerance, options)
        [(_, verdict, message)] = judge([case], Path("c"))
        self.assertEqual(verdict, PASSED, message)

    def agrees(self, model, *rows, options=()):
        """With ONNX Runtime. A row has some of the inputs, and the others are random."""
        path = as_file(model)
        session = onnxruntime.InferenceSession(path)
        names = [output.name for output in session.get_outputs()]
        runs = [inputs_for(session, row) for row in rows or [{}]]
        runs = [(row, dict(zip(names, session.run(None, row), strict=True))) for row in runs]
        self.gives(path, runs, *options, tolerance=1e-5)

    def tosa(self, model=PATH):
        command = ["mlgoc", as_file(model), "--emit=tosa", "-o", "m.mlir"]
        subprocess.run(command, check=True)
        return Path("m.mlir").read_text()

    def refuses(self, model, message, *options):
        command = ["mlgoc", as_file(model), "-o", "refused.h", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, message)
        self.assertFalse(Path("refused.h").exists())
        return done.stderr
