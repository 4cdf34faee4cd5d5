"""Writes one TOSA function as MLIR text, an operator at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Shape = tuple[int, ...]
Array = NDArray[Any]

ELEMENT_TYPES = {"int8": "i8", "int32": "i32", "int64": "i64", "float32": "f32"}


@dataclass(frozen=True)
class Value:
    """An SSA value: a tensor, or a `!tosa.shape` if `element` is "shape"."""

    name: str
    shape: Shape
    element: str

    @property
    def type(self) -> str:
        if self.element == "shape":
            return f"!tosa.shape<{self.shape[0]}>"
        return f"tensor<{'x'.join([*map(str, self.shape), self.element])}>"


def _quoted(text: str) -> str:
    plain = set(range(0x20, 0x7F)) - set(b'"\\')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:02X}" for b in text.encode()) + '"'


def _named(value: Value, name: str) -> str:
    return f"{value.type} {{tf_saved_model.index_path = [{_quoted(name)}]}}"


def read_parameters(text: str) -> dict[str, Array]:
    """The constants of a function's text that `Function.parameter` made."""
    dtypes = {element: np.dtype(name).newbyteorder("<") for name, element in ELEMENT_TYPES.items()}
    pattern = r'(%\d+) = "tosa.const"\(\) <{values = dense<"0x(\w*)"> : tensor<([\dx]+)x(\w+)>'
    constants = {
        name: np.frombuffer(bytes.fromhex(digits), dtypes[element]).reshape(
            [int(extent) for extent in shape.split("x")]
        )
        for name, digits, shape, element in re.findall(pattern, text)
    }
    return {name: constants[at] for name, at in re.findall(r"// parameter (\w+) is (%\d+)", text)}


class Function:
    """`@main`, under construction."""

    def __init__(self) -> None:
        self._arguments: list[str] = []
        self._body: list[str] = []
        self._shared: dict[str, Value] = {}

    def input(self, name: str, shape: Shape, element: str) -> Value:
        value = Value(f"%arg{len(self._arguments)}", shape, element)
        self._arguments.append(f"{value.name}: {_named(value, name)}")
        return value

    def _define(self, text: str, shape: Shape, element: str) -> Value:
        """Appends `text`, which lacks its result type, unless an equal operation is there."""
        value = Value(f"%{len(self._shared)}", shape, element)
        line = f"{text} -> {value.type}"
        if line not in self._shared:
            self._shared[line] = value
            self._body.append(f"{value.name} = {line}")
        return self._shared[line]

    def comment(self, text: str) -> None:
        self._body += [f"// {line}" for line in text.splitlines()]

    def op(
        self, name: str, operands: Sequence[Value], shape: Shape, element: str, attributes: str = ""
    ) -> Value:
        names = ", ".join(operand.name for operand in operands)
        types = ", ".join(operand.type for operand in operands)
        braces = f" {{{attributes}}}" if attributes else ""
        return self._define(f"tosa.{name} {names}{braces} : ({types})", shape, element)

    def constant(self, array: Array) -> Value:
        """A constant, in hexadecimal so that every bit survives."""
        value = Value("", array.shape, ELEMENT_TYPES[array.dtype.name])
        digits = array.astype(array.dtype.newbyteorder("<")).tobytes().hex().upper()
        text = f'"tosa.const"() <{{values = dense<"0x{digits}"> : {value.type}}}> : ()'
        return self._define(text, value.shape, value.element)

    def parameter(self, name: str, array: Array) -> Value:
        """A constant that training can read back, to go on from this policy."""
        value = self.constant(array)
        self.comment(f"parameter {name} is {value.name}")
        return value

    def scalar(self, number: float, like: Value) -> Value:
        """A constant that broadcasts against `like`."""
        dtype = next(name for name, element in ELEMENT_TYPES.items() if element == like.element)
        return self.constant(np.full((1,) * len(like.shape), number, dtype))

    def reshape(self, value: Value, shape: Shape) -> Value:
        if shape == value.shape:
            return value
        values = f"dense<{list(shape)}> : tensor<{len(shape)}xindex>"
        extents = self._define(
            f"tosa.const_shape {{values = {values}}} : ()", (len(shape),), "shape"
        )
        return self.op("reshape", [value, extents], shape, value.element)

    def cast(self, value: Value, element: str) -> Value:
        return self.op("cast", [value], value.shape, element)

    def compare(self, name: str, left: Value, right: Value) -> Value:
        return self.op(name, [left, right], np.broadcast_shapes(left.shape, right.shape), "i1")

    def binary(self, name: str, left: Value, right: Value | float) -> Value:
        right = right if isinstance(right, Value) else self.scalar(right, left)
        return self.op(
            name, [left, right], np.broadcast_shapes(left.shape, right.shape), left.element
        )

    def unary(self, name: str, value: Value) -> Value:
        return self.op(name, [value], value.shape, value.element)

    def select(self, condition: Value, yes: Value, no: Value) -> Value:
        shape = np.broadcast_shapes(condition.shape, yes.shape, no.shape)
        return self.op("select", [condition, yes, no], shape, yes.element)

    def is_positive(self, value: Value) -> Value:
        return self.compare("greater", value, self.scalar(0, value))

    def row(self, table: Value, index: Value) -> Value:
        """The row of a matrix that an i32 of one element picks, as a matrix."""
        operands = [self.reshape(table, (1, *table.shape)), self.reshape(index, (1, 1))]
        row = self.op("gather", operands, (1, 1, table.shape[1]), table.element)
        return self.reshape(row, (1, table.shape[1]))

    def clamped_index(self, index: Value, count: int) -> Value:
        """An i64 that comes from outside, as an i32 below `count`."""
        return self.cast(self.binary("minimum", self.binary("maximum", index, 0), count - 1), "i32")

    def look_up(self, table: Value, index: Value) -> Value:
        return self.row(table, self.clamped_index(index, table.shape[0]))

    def find(self, keys: Value, key: Value) -> tuple[Value, Value]:
        """Where a 1x1 key is in a sorted row, and whether it is. mlgoc makes this a search."""
        count = self.sum_last(self.cast(self.compare("greater_equal", key, keys), "i32"))
        index = self.binary("maximum", self.binary("sub", count, 1), 0)
        nearest = self.row(self.reshape(keys, (keys.shape[1], 1)), index)
        return index, self.compare("equal", nearest, key)

    def multiply(self, left: Value, right: Value | float) -> Value:
        right = right if isinstance(right, Value) else self.scalar(right, left)
        operands = [left, right, self.constant(np.zeros(1, np.int8))]
        return self.op("mul", operands, np.broadcast_shapes(left.shape, right.shape), left.element)

    def relu(self, value: Value) -> Value:
        bounds = "max_val = 3.40282347E+38 : f32, min_val = 0.0 : f32"
        return self.op("clamp", [value], value.shape, "f32", bounds)

    def sum_last(self, value: Value) -> Value:
        axis = f"axis = {len(value.shape) - 1} : i32"
        return self.op("reduce_sum", [value], (*value.shape[:-1], 1), value.element, axis)

    def argmax_last(self, value: Value) -> Value:
        axis = f"axis = {len(value.shape) - 1} : i32"
        return self.op("argmax", [value], value.shape[:-1], "i64", axis)

    def concat_last(self, values: Sequence[Value]) -> Value:
        first = values[0]
        shape = (*first.shape[:-1], sum(value.shape[-1] for value in values))
        return self.op("concat", values, shape, first.element, f"axis = {len(shape) - 1} : i32")

    def dense(self, value: Value, weights: Array, bias: Array, name: str = "") -> Value:
        """`value @ weights + bias` on a matrix, as the 1x1 convolution that converters write."""
        rows, (inputs, outputs) = value.shape[0], weights.shape
        zero_point = self.constant(np.zeros(1, np.float32))
        arrays = {"weights": weights.T.reshape(outputs, 1, 1, inputs), "bias": bias}
        operands = [self.reshape(value, (rows, 1, 1, inputs))]
        for part, array in arrays.items():
            array = array.astype(np.float32)
            operands.append(
                self.parameter(f"{name}_{part}", array) if name else self.constant(array)
            )
        operands += [zero_point, zero_point]
        attributes = (
            "acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, "
            "stride = array<i64: 1, 1>"
        )
        result = self.op("conv2d", operands, (rows, 1, 1, outputs), "f32", attributes)
        return self.reshape(result, (rows, outputs))

    def text(self, result_name: str, result: Value, banner: str) -> str:
        lines = [f"// {line}" for line in banner.splitlines()]
        lines.append("func.func @main(")
        lines.append(",\n".join(f"    {argument}" for argument in self._arguments) + ")")
        lines.append(f"    -> ({_named(result, result_name)}) {{")
        lines += [f"  {line}" for line in self._body]
        lines += [f"  return {result.name} : {result.type}", "}", ""]
        return "\n".join(lines)
