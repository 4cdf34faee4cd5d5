"""A random graph under construction, with the means to draw inputs that suit it."""

import numpy as np
from elements import is_float, limits, random_values
from graph import Graph

# Below, at and above the widths of vectors and tiles.
WIDTHS = [1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 20, 24, 31, 32, 33, 40, 47, 48, 49, 63, 64, 65]
WIDTHS += [80, 95, 96, 97, 127, 128, 129]

TRANSCENDENTAL = ["exp", "log", "rsqrt", "reciprocal", "sigmoid", "tanh", "erf", "sin", "cos"]
BITWISE = ["bitwise_and", "bitwise_or", "bitwise_xor"]
SHIFTS = ["arithmetic_right_shift", "logical_left_shift", "logical_right_shift"]
ROUNDINGS = ["SINGLE_ROUND", "DOUBLE_ROUND", "INEXACT_ROUND"]


class Draft(Graph):
    def __init__(self, rng):
        super().__init__()
        self.rng = rng
        self.results = []
        self.draws = {}  # for an input's name, a function from the share of edge values to an array
        self.is_uniform = False  # operands and rescales are the same for every element
        self.is_approximate = False  # right results may be far from the reference model's

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def between(self, least, greatest):
        return int(self.rng.integers(least, greatest + 1))

    def width(self, greatest=129):
        return self.pick(*(width for width in WIDTHS if width <= greatest))

    def nan_mode(self):
        return self.pick("PROPAGATE", "PROPAGATE", "IGNORE")

    def draw_inputs(self, edges):
        return [
            self.draws[x.name](edges)
            if x.name in self.draws
            else random_values(self.rng, x.shape, x.element, edges)
            for x in self.inputs
        ]

    def also_return(self, value, probability=0.08):
        """Sometimes gives the value a second user, which a rewrite must not forget."""
        if self.chance(probability):
            self.results.append(value)
        return value

    def parameter(self, shape, element):
        """Weights: as a rule a constant of ordinary values, sometimes with edges, or an input."""
        if self.chance(0.05):
            return self.input(shape, element)
        edges = self.pick(*[0.0] * 8, 0.02, 0.5)
        self.is_approximate |= edges > 0 and is_float(element)  # a sum's order decides overflow
        values = random_values(self.rng, shape, element, edges)
        return self.const(values >> 18 if element == "i32" else values, element)

    def operand_for(self, x):
        """A constant or an input that broadcasts against x."""
        if self.is_uniform:
            return self.parameter([1] * len(x.shape), x.element)
        shape = [self.pick(1, 1, size) for size in x.shape]
        return (
            self.input(shape, x.element) if self.chance(0.1) else self.parameter(shape, x.element)
        )

    def commuted(self, name, a, b, **attributes):
        return self.binary(name, *self.pick((a, b), (b, a)), **attributes)

    def activate(self, x):
        """ReLU in each spelling, one of its relatives, or nothing."""
        least, greatest = limits(x.element)
        floor = self.pick(0, 0, -0.0, -1) if is_float(x.element) else self.between(least, 20)
        kind = self.pick("clamp", "clamp", "maximum", "both", "none")
        if x.element == "i8" and self.chance(0.8):  # the profiles have no int8 maximum
            kind = self.pick("clamp", "none")
        if kind == "clamp":
            ceiling = self.pick(greatest, 26, np.inf if is_float(x.element) else greatest)
            return self.clamp(x, floor, ceiling, self.nan_mode())
        if kind != "none":
            x = self.commuted("maximum", x, self.splat(floor, x), nan_mode=self.nan_mode())
        if kind == "both":
            x = self.commuted("minimum", x, self.splat(6, x), nan_mode=self.nan_mode())
        return x

    def requantize(self, x, element, shift, per_channel=0.6):
        """A rescale by about 2^(30 - shift), or now and then by an extreme."""
        count = x.shape[-1] if x.shape and self.chance(per_channel) and not self.is_uniform else 1
        multipliers = self.rng.integers(2**30, 2**31, count)
        shifts = shift + self.rng.integers(0, 3, count)
        if self.chance(0.2):  # powers of two make ties common
            multipliers[:] = 2**30
        if self.chance(0.15):
            multipliers[0], shifts[-1] = self.pick(0, 1, 2**31 - 1), self.pick(2, 30, 31, 32, 62)
        zero_points = [self.zero_point(x.element), self.zero_point(element)]
        rounding = self.pick(*ROUNDINGS)
        return self.rescale(x, element, multipliers, shifts, zero_points, rounding)

    def quantized_sum(self, a, b):
        """The sum or difference of two int8 tensors, as converters write it."""
        addends = [self.also_return(self.requantize(x, "i32", 11, 0.1), 0.03) for x in (a, b)]
        return self.requantize(
            self.commuted(self.pick("add", "add", "sub"), *addends), "i8", 50, 0.1
        )

    def zero_point(self, element):
        return self.pick(0, -128, 127, self.between(-128, 127)) if element == "i8" else 0

    def elementwise(self, x):
        """One random elementwise step."""
        if x.element == "i1":
            if self.chance(0.5):
                return self.cast(x, self.pick("i8", "i32", "f32"))
            name = self.pick("logical_and", "logical_or", "logical_xor")
            return self.commuted(name, self.unary("logical_not", x), self.operand_for(x))
        other = self.pick(lambda: x, lambda: self.operand_for(x), lambda: self.operand_for(x))
        kind = self.pick("arithmetic", "arithmetic", "own", "own", "activate", "select", "cast")
        if kind == "arithmetic" and x.element not in ("i8", "i16"):
            return self.commuted(self.pick("add", "sub", "mul"), x, other())
        if kind == "activate":
            return self.activate(x)
        if kind == "select":
            test = self.commuted(self.pick("equal", "greater", "greater_equal"), x, other())
            return self.select(test, x, self.operand_for(x))
        if kind == "cast":
            elements = {"f32", "i32", self.pick("i8", "i16", "i64", "f16", "bf16")} - {x.element}
            return self.cast(x, self.pick(*sorted(elements)))
        return self._float_step(x) if is_float(x.element) else self._integer_step(x, other)

    def _float_step(self, x):
        if self.chance(0.6):
            return self.unary(self.pick("abs", "ceil", "floor", "negate"), x)
        self.is_approximate = True
        name = self.pick("pow", *TRANSCENDENTAL)
        return self.binary(name, x, self.operand_for(x)) if name == "pow" else self.unary(name, x)

    def _integer_step(self, x, other):
        own = {"i8": ["table", "rescale"], "i16": ["rescale"], "i32": ["rescale", "clz", "intdiv"]}
        name = self.pick("negate", "bitwise_not", *BITWISE, *SHIFTS, *own.get(x.element, []) * 2)
        if name == "table":
            return self.table(x, random_values(self.rng, 256, "i8"))
        if name == "rescale":
            return self.requantize(x, self.pick("i8", "i16", "i32"), 31)
        if name in SHIFTS:
            return self.binary(name, x, self.splat(self.between(0, 7), x), rounds=self.chance(0.5))
        if name in ("intdiv", *BITWISE):
            return self.binary(name, x, other())
        return self.unary(name, x)

    def chain(self, x, longest):
        for _ in range(self.between(0, longest)):
            x = self.also_return(self.elementwise(x), 0.04)
        return x

    def converted(self, x, element):
        return x if x.element == element else self.cast(x, element)
