"""Writes .tflite models from random choices."""

from dataclasses import dataclass, field

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import OpResolverType
from elements import DTYPES, is_float, limits, to_array

# A kind is an element type, with a q in front if it is quantized.
QUANTIZED = ("qi8", "qui8", "qi16")
TYPES = {
    **{f"i{bits}": f"INT{bits}" for bits in (2, 4, 8, 16, 32, 64)},
    **{f"ui{bits}": f"UINT{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"FLOAT{bits}" for bits in (16, 32, 64)},
    **{"i1": "BOOL", "bf16": "BFLOAT16", "resource": "RESOURCE", "string": "STRING"},
}
SPECIAL = [0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 6, 100, -100, np.inf, -np.inf, np.nan]
CASES = {}


def case(operators, kinds):
    """Registers function(graph, operator, kind), which gives the graph's outputs."""

    def register(function):
        for operator in operators.split():
            for kind in kinds.split():
                CASES[operator, kind] = function
        return function

    return register


def make(type_, **fields):
    table = type_()
    for name, value in fields.items():
        assert hasattr(table, name), name
        setattr(table, name, value)
    return table


def type_code(kind):
    return getattr(schema.TensorType, TYPES[kind.lstrip("q")])


@dataclass
class Tensor:
    index: int
    kind: str
    shape: list
    scale: object = None
    zero: object = 0


@dataclass
class Model:
    rng: object = None
    table: object = field(
        default_factory=lambda: make(
            schema.ModelT, version=3, operatorCodes=[], subgraphs=[], buffers=[schema.BufferT()]
        )
    )
    has_round_scales: bool = False
    tolerance: float = 2e-5
    resolver: object = OpResolverType.BUILTIN_REF

    def content(self):
        builder = flatbuffers.Builder(1024)
        builder.Finish(self.table.Pack(builder), b"TFL3")
        return bytes(builder.Output())


class Graph:
    def __init__(self, model):
        self.model, self.number = model, len(model.table.subgraphs)
        self.table = make(schema.SubGraphT, tensors=[], inputs=[], outputs=[], operators=[])
        model.table.subgraphs.append(self.table)
        self.draws = []  # for each input, a function from the run's number to its values

    def pick(self, *choices):
        return choices[self.model.rng.integers(len(choices))]

    def flip(self):
        return self.pick(False, True)

    def between(self, low, high):
        return int(self.model.rng.integers(low, high + 1))

    def shape(self, low=0, high=4):
        rank = self.between(low, high)
        return [self.pick(1, 2, 3, 4, 5, *([17] if rank < 3 else [])) for _ in range(rank)]

    def scale(self, typical):
        """Within a factor of about three."""
        scale = typical * 3 ** self.model.rng.uniform(-1, 1)
        if self.model.has_round_scales:  # these make for ties
            decade = 10 ** np.floor(np.log10(scale))
            decimal = max(n for n in (1, 2, 3, 4, 5, 8) if n <= max(1, scale / decade)) * decade
            scale = self.pick(decimal, decimal, 2 ** round(np.log2(scale)))
        return float(np.float32(scale))

    def quantization(self, kind, reach=4.0):
        """The scale and zero point of values up to about `reach`."""
        if not kind.startswith("q"):
            return {}
        low, high = limits(kind[1:])
        middle = (low + high + 1) // 2
        zero = self.pick(low, high, middle, *[self.between(low, high)] * 4) if high < 256 else 0
        return {"scale": self.scale(2 * reach / (high - low)), "zero": zero}

    def values(self, kind, shape, run=0, span=None, special=True):
        """Run 0 has ordinary values, run 1 few distinct ones, and run 2 also extreme ones."""
        rng, element = self.model.rng, kind.lstrip("q")
        low, high = span or limits(element)
        if is_float(element):
            values = rng.uniform(low, high, shape) if span else rng.normal(0, 2, shape)
            edges = SPECIAL if special and not span else []
            values = np.round(values * 2) / 2 if run == 1 and special else values
        else:
            near = (max(low, -4), min(high, 4)) if run == 1 and low <= 0 <= high else (low, high)
            values = rng.integers(*near, shape, DTYPES[element] if high > 1 else int, endpoint=True)
            edges = np.array([low, high, max(low, min(0, high))], values.dtype)
        if run == 2 and len(edges):
            values = np.where(rng.random(shape) < 0.3, rng.choice(edges, shape), values)
        return to_array(values, element)

    def tensor(self, kind, shape=(), scale=None, zero=0, axis=0, **fields):
        index = len(self.table.tensors)
        fields = {"name": f"t{index}", "shape": list(shape), "type": type_code(kind)} | fields
        table = make(schema.TensorT, **fields)
        if scale is not None:
            scales = np.atleast_1d(scale)
            table.quantization = make(
                schema.QuantizationParametersT,
                scale=scales.astype(np.float32),
                zeroPoint=np.broadcast_to(zero, scales.shape).astype(np.int64),
                quantizedDimension=axis,
            )
        self.table.tensors.append(table)
        return Tensor(index, kind, list(shape), scale, zero)

    def like(self, x, shape=None):
        return self.tensor(x.kind, x.shape if shape is None else shape, x.scale, x.zero)

    def result(self, kind, reach=4.0, shape=()):
        """LiteRT works out its shape."""
        return self.tensor(kind, shape, **self.quantization(kind, reach))

    def feed(self, x, draw):
        self.table.inputs.append(x.index)
        runs = [to_array(draw(run), x.kind.lstrip("q")) for run in range(3)]
        self.draws.append(runs)
        return x

    def input(self, kind, shape, span=None, special=True, **fields):
        x = self.tensor(kind, shape, **(fields or self.quantization(kind)))
        return self.feed(x, lambda run: self.values(kind, shape, run, span, special))

    def constant(self, values, kind="i32", **fields):
        element = kind.lstrip("q")
        values = to_array(values, "i8" if element in ("i2", "i4") else element)
        data = np.frombuffer(values.tobytes(), np.uint8)
        if element in ("i2", "i4"):
            bits = np.unpackbits(data[:, None], axis=1, count=int(element[1]), bitorder="little")
            data = np.packbits(bits, bitorder="little")
        self.model.table.buffers.append(make(schema.BufferT, data=data))
        fields = {"shape": values.shape, "buffer": len(self.model.table.buffers) - 1} | fields
        return self.tensor(kind, **fields)

    def operand(self, kind, shape, span=None, special=True, **fields):
        """An input or a constant."""
        if self.flip():
            return self.input(kind, shape, span, special, **fields)
        values = self.values(kind, shape, self.between(0, 2), span, special)
        return self.constant(values, kind, **(fields or self.quantization(kind)))

    def op(self, name, inputs, outputs, /, options=None, extra=None, **fields):
        """`options` names the options' table, which has `fields`. `extra` is for the operator's."""
        code = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM)
        codes = self.model.table.operatorCodes
        codes.append(make(schema.OperatorCodeT, deprecatedBuiltinCode=min(code, 127)))
        codes[-1].builtinCode = code if code >= 127 or len(codes) % 2 else 0
        codes[-1].version = 2 if name == "BROADCAST_TO" else 1
        codes[-1].customCode = name if code == schema.BuiltinOperator.CUSTOM else None
        results = outputs if isinstance(outputs, list) else [outputs]
        table = make(
            schema.OperatorT,
            opcodeIndex=len(codes) - 1,
            inputs=[x.index if x else -1 for x in inputs],
            outputs=[y.index for y in results],
            **(extra or {}),
        )
        if options:
            made = make(getattr(schema, f"{options}OptionsT"), **fields)
            if number := getattr(schema.BuiltinOptions, f"{options}Options", 0):
                table.builtinOptionsType, table.builtinOptions = number, made
            else:
                table.builtinOptions2Type = getattr(schema.BuiltinOptions2, f"{options}Options")
                table.builtinOptions2 = made
        self.table.operators.append(table)
        return outputs

    def give(self, outputs):
        results = outputs if isinstance(outputs, list) else [outputs]
        self.table.outputs += [y.index for y in results]
        return self.number

    def clamping(self):
        """A fused activation."""
        return {"fusedActivationFunction": self.pick(0, 0, 1, 2, 3)}

    def broadcast_pair(self):
        shape = self.shape()
        other = [self.pick(size, size, 1) for size in shape][self.between(0, len(shape)) :]
        return self.pick((shape, shape), (shape, other), (other, shape))

    def axis(self, rank):
        return self.between(-rank, rank - 1)
