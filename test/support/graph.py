"""Writes TOSA MLIR. Each method adds one operator and works out its result's type.

g = Graph()
x = g.input((2, 3), "f32")
text = g.mlir(g.binary("add", x, g.const([[1, 2, 3]], "f32")))
"""

from dataclasses import dataclass

import numpy as np
from elements import bits, is_float, to_array

COMPARISONS = ("equal", "greater", "greater_equal")


@dataclass(frozen=True)
class Value:
    name: str
    shape: tuple
    element: str

    @property
    def type(self):
        if self.element == "shape":
            return f"!tosa.shape<{self.shape[0]}>"
        return "tensor<" + "".join(f"{size}x" for size in self.shape) + self.element + ">"


def scalar_attribute(value, element):
    array = to_array(value, element)
    if is_float(element):
        return f"0x{int(bits(array)):0{2 * array.itemsize}X} : {element}"
    return f"{int(array)} : {element}"


def array_attribute(values, element="i64"):
    return (
        f"array<{element}: {', '.join(map(str, values))}>" if len(values) else f"array<{element}>"
    )


def dense_attribute(array, element):
    if not array.size:
        return "dense<>"
    if element in ("i1", "i4", "i48"):  # their hexadecimal form is not NumPy's layout
        return f"dense<{str(array.tolist()).lower()}>"
    return f'dense<"0x{array.tobytes().hex()}">'


def with_size(shape, axis, size):
    return (*shape[:axis], size, *shape[axis + 1 :])


def window_count(size, before, after, kernel, stride, dilation=1):
    return (size + before + after - (kernel - 1) * dilation - 1) // stride + 1


def accumulator(element):
    return "f32" if is_float(element) else {"i8": "i32", "i16": "i48"}[element]


class Graph:
    def __init__(self):
        self.inputs = []
        self.lines = []

    def mlir(self, *results):
        arguments = ", ".join(f"{value.name}: {value.type}" for value in self.inputs)
        names = ", ".join(value.name for value in results)
        types = ", ".join(value.type for value in results)
        body = "".join(f"  {line}\n" for line in self.lines)
        return (
            f"func.func @main({arguments}) -> ({types}) {{\n{body}  return {names} : {types}\n}}\n"
        )

    def input(self, shape, element):
        self.inputs.append(Value(f"%arg{len(self.inputs)}", tuple(map(int, shape)), element))
        return self.inputs[-1]

    def op(self, name, operands, shape, element, **attributes):
        """Any operator. Attributes are MLIR text; those that are None are left out."""
        result = Value(f"%{len(self.lines)}", tuple(map(int, shape)), element)
        names = ", ".join(value.name for value in operands)
        types = ", ".join(value.type for value in operands)
        fields = ", ".join(f"{key} = {text}" for key, text in attributes.items() if text)
        self.lines.append(
            f'{result.name} = "tosa.{name}"({names}) {{{fields}}} : ({types}) -> {result.type}'
        )
        return result

    def const(self, values, element):
        array = to_array(values, element)
        text = f"{dense_attribute(array, element)} : {Value('', array.shape, element).type}"
        return self.op("const", [], array.shape, element, values=text)

    def splat(self, value, like):
        """A one-element constant that broadcasts against `like`."""
        return self.const(np.full((1,) * len(like.shape), value), like.element)

    def shape(self, sizes):
        sizes = [int(size) for size in sizes]
        text = f"dense<{sizes or ''}> : tensor<{len(sizes)}xindex>"
        return self.op("const_shape", [], [len(sizes)], "shape", values=text)

    # Elementwise

    def unary(self, name, x):
        zero_points = [self.const([0], x.element)] * 2 if name == "negate" else []
        return self.op(name, [x, *zero_points], x.shape, x.element)

    def binary(self, name, a, b, nan_mode=None, shift=0, rounds=False):
        return self.op(
            name,
            [a, b, self.const([shift], "i8")] if name == "mul" else [a, b],
            np.broadcast_shapes(a.shape, b.shape),
            "i1" if name in COMPARISONS else a.element,
            nan_mode=nan_mode and f"#tosa.nan_mode<{nan_mode}>",
            round=str(rounds).lower() if name == "arithmetic_right_shift" else None,
        )

    def select(self, condition, a, b):
        shape = np.broadcast_shapes(condition.shape, a.shape, b.shape)
        return self.op("select", [condition, a, b], shape, a.element)

    def cast(self, x, element):
        return self.op("cast", [x], x.shape, element)

    def clamp(self, x, least, greatest, nan_mode="PROPAGATE"):
        return self.op(
            "clamp",
            [x],
            x.shape,
            x.element,
            min_val=scalar_attribute(least, x.element),
            max_val=scalar_attribute(greatest, x.element),
            nan_mode=f"#tosa.nan_mode<{nan_mode}>",
        )

    def table(self, x, entries):
        element = "i8" if x.element == "i8" else "i32"
        return self.op("table", [x, self.const(entries, x.element)], x.shape, element)

    def rescale(self, x, element, multipliers, shifts, zero_points=(0, 0), rounding="SINGLE_ROUND"):
        scale32 = x.element != "i48"
        constants = [
            self.const(multipliers, "i32" if scale32 else "i16"),
            self.const(shifts, "i8"),
            self.const([zero_points[0]], x.element),
            self.const([zero_points[1]], element),
        ]
        return self.op(
            "rescale",
            [x, *constants],
            x.shape,
            element,
            scale32=str(scale32).lower(),
            rounding_mode=f"#tosa.rounding_mode<{rounding}>",
            per_channel=str(len(multipliers) > 1).lower(),
            input_unsigned="false",
            output_unsigned="false",
        )

    # Reductions

    def reduce(self, name, x, axis, nan_mode=None):
        shape = with_size(x.shape, axis, 1)
        mode = nan_mode and f"#tosa.nan_mode<{nan_mode}>"
        return self.op(f"reduce_{name}", [x], shape, x.element, axis=f"{axis} : i32", nan_mode=mode)

    def argmax(self, x, axis, element="i32", nan_mode="PROPAGATE"):
        shape = x.shape[:axis] + x.shape[axis + 1 :]
        mode = f"#tosa.nan_mode<{nan_mode}>"
        return self.op("argmax", [x], shape, element, axis=f"{axis} : i32", nan_mode=mode)

    # Layout

    def reshape(self, x, shape):
        return self.op("reshape", [x, self.shape(shape)], shape, x.element)

    def transpose(self, x, order):
        shape = [x.shape[axis] for axis in order]
        return self.op("transpose", [x], shape, x.element, perms=array_attribute(order, "i32"))

    def reverse(self, x, axis):
        return self.op("reverse", [x], x.shape, x.element, axis=f"{axis} : i32")

    def slice(self, x, start, size):
        return self.op("slice", [x, self.shape(start), self.shape(size)], size, x.element)

    def tile(self, x, multiples):
        return self.op(
            "tile", [x, self.shape(multiples)], np.multiply(x.shape, multiples), x.element
        )

    def pad(self, x, padding, value=0):
        """`padding` has a (before, after) pair for each axis."""
        operands = [x, self.shape(np.ravel(padding)), self.const([value], x.element)]
        return self.op("pad", operands, x.shape + np.sum(padding, axis=1), x.element)

    def concat(self, parts, axis):
        shape = with_size(parts[0].shape, axis, sum(part.shape[axis] for part in parts))
        return self.op("concat", parts, shape, parts[0].element, axis=f"{axis} : i32")

    def gather(self, values, indices):
        return self.op(
            "gather", [values, indices], (*indices.shape, values.shape[2]), values.element
        )

    def resize(self, x, mode, scale, offset, border):
        """`scale` is (y numerator, y denominator, x numerator, x denominator)."""
        area = [
            ((x.shape[1 + i] - 1) * scale[2 * i] - offset[i] + border[i]) // scale[2 * i + 1] + 1
            for i in range(2)
        ]
        widens = mode == "BILINEAR" and not is_float(x.element)
        return self.op(
            "resize",
            [x, self.shape(scale), self.shape(offset), self.shape(border)],
            (x.shape[0], *area, x.shape[3]),
            accumulator(x.element) if widens else x.element,
            mode=f"#tosa.resize_mode<{mode}>",
        )

    # Products and windows. `pad` is (top, bottom, left, right).

    def _zero_points(self, a, b, values):
        return [self.const([values[0]], a.element), self.const([values[1]], b.element)]

    def matmul(self, a, b, zero_points=(0, 0)):
        operands = [a, b, *self._zero_points(a, b, zero_points)]
        return self.op("matmul", operands, (*a.shape[:2], b.shape[2]), accumulator(a.element))

    def conv2d(self, x, weights, bias, **geometry):
        return self._convolve("conv2d", x, weights, bias, weights.shape[:3], **geometry)

    def depthwise_conv2d(self, x, weights, bias, **geometry):
        height, width, channels, multiplier = weights.shape
        sizes = (channels * multiplier, height, width)
        return self._convolve("depthwise_conv2d", x, weights, bias, sizes, **geometry)

    def _convolve(
        self,
        name,
        x,
        weights,
        bias,
        sizes,
        pad=(0,) * 4,
        stride=(1, 1),
        dilation=(1, 1),
        zero_points=(0, 0),
    ):
        channels, *kernel = sizes
        area = map(window_count, x.shape[1:3], pad[::2], pad[1::2], kernel, stride, dilation)
        return self.op(
            name,
            [x, weights, bias, *self._zero_points(x, weights, zero_points)],
            (x.shape[0], *area, channels),
            bias.element,
            pad=array_attribute(pad),
            stride=array_attribute(stride),
            dilation=array_attribute(dilation),
            acc_type=accumulator(x.element),
        )

    def transpose_conv2d(self, x, weights, bias, pad=(0,) * 4, stride=(1, 1), zero_points=(0, 0)):
        area = [
            (x.shape[1 + i] - 1) * stride[i] + pad[2 * i] + pad[2 * i + 1] + weights.shape[1 + i]
            for i in range(2)
        ]
        return self.op(
            "transpose_conv2d",
            [x, weights, bias, *self._zero_points(x, weights, zero_points)],
            (x.shape[0], *area, weights.shape[0]),
            bias.element,
            out_pad=array_attribute(pad),
            stride=array_attribute(stride),
            acc_type=accumulator(x.element),
        )

    def max_pool2d(self, x, kernel, pad=(0,) * 4, stride=(1, 1), nan_mode="PROPAGATE"):
        mode = f"#tosa.nan_mode<{nan_mode}>"
        return self._pool("max_pool2d", [x], kernel, pad, stride, nan_mode=mode)

    def avg_pool2d(self, x, kernel, pad=(0,) * 4, stride=(1, 1), zero_points=(0, 0)):
        operands = [x, *self._zero_points(x, x, zero_points)]
        total = "f32" if is_float(x.element) else "i32"
        return self._pool("avg_pool2d", operands, kernel, pad, stride, acc_type=total)

    def _pool(self, name, operands, kernel, pad, stride, **attributes):
        x = operands[0]
        area = map(window_count, x.shape[1:3], pad[::2], pad[1::2], kernel, stride)
        return self.op(
            name,
            operands,
            (x.shape[0], *area, x.shape[3]),
            x.element,
            kernel=array_attribute(kernel),
            pad=array_attribute(pad),
            stride=array_attribute(stride),
            **attributes,
        )
