"""A small ONNX model under construction, with random choices that a name repeats."""

import zlib

import numpy as np
from onnx import helper, numpy_helper

RUNS = 2
SHAPED_BY_FLOATS = {"Resize", "Upsample", "MelWeightMatrix"}
ML, MICROSOFT = "ai.onnx.ml", "com.microsoft"


class Sketch:
    def __init__(self, name, style=None):
        self.name = name
        self.rng = np.random.default_rng(zlib.crc32(name.encode()))
        self.nodes, self.constants, self.inputs = [], [], {}
        self.opsets = {"": 22, ML: 3, MICROSOFT: 1}
        self.rtol, self.atol = 1e-4, 1e-4
        # For what ONNX Runtime lacks or gets wrong, the judge is ONNX's own evaluator.
        self.by_reference = False
        # The readers hold a tensor in any order of axes, and treat constants apart.
        self.style = style or self.pick("plain", "plain", "transposed", "constant", "variable")

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def chance(self, probability=0.5):
        return bool(self.rng.random() < probability)

    def maybe(self, value, probability=0.5):
        return value if self.chance(probability) else None

    def integer(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def integers(self, low, high, count):
        return [self.integer(low, high) for _ in range(count)]

    def opset(self, *choices):
        self.opsets[""] = self.pick(*choices)
        return self.opsets[""]

    def floats(self, *shape):
        return self.rng.standard_normal(shape).astype(np.float32)

    def uniform(self, low, high, *shape):
        return self.rng.uniform(low, high, shape).astype(np.float32)

    def whole(self, dtype, *shape, low=None, high=None):
        limits = np.iinfo(dtype)
        low, high = limits.min if low is None else low, limits.max if high is None else high
        return self.rng.integers(low, high + 1, shape).astype(dtype)

    def given(self, draw):
        """An input, with new values from `draw` for each run."""
        values = [np.asarray(draw()) for _ in range(RUNS)]
        if self.style == "constant" and self.chance(0.7):
            return self._constant(values[0])
        name, order = f"x{len(self.inputs)}", self.rng.permutation(values[0].ndim)
        if self.style != "transposed" or len(order) < 2:
            self.inputs[name] = values
            return name
        self.inputs[name] = [value.transpose(order).copy() for value in values]
        return self.op("Transpose", name, perm=np.argsort(order))

    def input(self, *shape):
        return self.given(lambda: self.floats(*shape))

    def weights(self, *shape):
        """Usually a constant."""
        return self.input(*shape) if self.chance(0.15) else self.floats(*shape)

    def _constant(self, value):
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _name_of(self, kind, value):
        if value is None or isinstance(value, str):
            return value or ""
        decides_shape = kind in SHAPED_BY_FLOATS or np.asarray(value).dtype == np.int64
        if self.style == "variable" and not decides_shape and self.chance(0.7):
            return self.given(lambda: value)
        return self._constant(value)

    def op(self, kind, *inputs, outputs=1, domain="", **attributes):
        """Inputs are names, arrays or None. Attributes that are None are left out."""
        names = [self._name_of(kind, value) for value in inputs]
        while names and not names[-1]:
            names.pop()
        results = [f"y{len(self.nodes)}_{i}" for i in range(outputs)]
        attributes = {
            name: value.ravel().tolist() if isinstance(value, np.ndarray) else value
            for name, value in attributes.items()
            if value is not None
        }
        self.nodes.append(helper.make_node(kind, names, results, domain=domain, **attributes))
        return results[0] if outputs == 1 else results

    def runs(self):
        return [{name: values[i] for name, values in self.inputs.items()} for i in range(RUNS)]

    def model(self, outputs):
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in self.runs()[0].items()
        ]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self.nodes, self.name, inputs, results, self.constants)
        opsets = [helper.make_opsetid(*item) for item in self.opsets.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)
