"""Seeded programs of variables, loops and branches give the same bits when copies are skipped."""

import sys
from pathlib import Path

import numpy as np
from graph import Graph, Value
from harness import Program, differences, lower
from targets import TCC

SHAPE = (1, 4, 5)
TYPE = Value("", SHAPE, "i32").type
VARIABLES = 3


class Stateful(Graph):
    def __init__(self, seed):
        super().__init__()
        self.rng = np.random.default_rng(seed)

    def pick(self, values):
        """Mostly a recent one, so that chains are long."""
        return values[-1 - min(self.rng.geometric(0.4) - 1, len(values) - 1)]

    def step(self, values, depth):
        a, b = self.pick(values), self.pick(values)
        variable = f'"v{self.rng.integers(VARIABLES)}"'
        kind = self.rng.integers(11 if depth else 9)
        if kind < 2:
            return [self.binary(("add", "bitwise_xor")[kind], a, b)]
        if kind == 2:
            return [self.binary("sub", self.reverse(a, self.rng.integers(1, 3)), b)]
        if kind == 3:
            parts = [self.slice(a, (0, 1, 0), (1, 3, 5)), self.slice(b, (0, 0, 0), (1, 1, 5))]
            return [self.concat(parts, 1)]
        if kind == 4:
            rows = self.const([self.rng.permutation(4)[:2]], "i32")
            update = self.slice(b, (0, 1, 0), (1, 2, 5))
            return [self.op("scatter", [a, rows, update], SHAPE, "i32")]
        if kind < 7:
            return [self.op("variable_read", [], SHAPE, "i32", **{'"name"': variable})]
        if kind < 9:
            self.lines.append(
                f'"tosa.variable_write"({a.name}) {{name = {variable}}} : ({TYPE}) -> ()'
            )
            return []
        return (self.loop if kind == 9 else self.branch)(values, depth - 1)

    def block(self, values, depth, count):
        values = list(values)
        for _ in range(self.rng.integers(1, 7)):
            values += self.step(values, depth)
        return [self.pick(values) for _ in range(count)]

    def region(self, like, body):
        """`body` takes arguments of the types of `like`, and gives what is yielded."""
        arguments = [
            Value(f"%a{len(self.lines)}_{i}", x.shape, x.element) for i, x in enumerate(like)
        ]
        self.lines.append("{ ^bb0(" + ", ".join(f"{x.name}: {x.type}" for x in arguments) + "):")
        self.lines.append(f'"tosa.yield"{self.signature(body(arguments))} -> () }}')

    @staticmethod
    def signature(values, between=""):
        names, types = (", ".join(getattr(x, key) for x in values) for key in ("name", "type"))
        return f"({names}){between} : ({types})"

    def compound(self, name, operands, like, regions):
        stem = f"%r{len(self.lines)}"
        start, end = self.signature(operands, "|").split("|")
        self.lines.append(f'{stem}:{len(like)} = "tosa.{name}"{start} (')
        for index, (arguments, body) in enumerate(regions):
            self.lines.append("," * index)
            self.region(arguments, body)
        self.lines.append(f"){end} -> ({', '.join(x.type for x in like)})")
        return [Value(f"{stem}#{i}", x.shape, x.element) for i, x in enumerate(like)]

    def loop(self, values, depth):
        carried = [self.const([0], "i32"), *(self.pick(values) for _ in range(3))]

        def goes_on(arguments):
            return [self.binary("greater", self.const([3], "i32"), arguments[0])]

        def body(arguments):
            following = self.block(values + arguments[1:], depth, 3)
            return [self.binary("add", arguments[0], self.const([1], "i32")), *following]

        return self.compound("while_loop", carried, carried, [(carried, goes_on), (carried, body)])[
            1:
        ]

    def branch(self, values, depth):
        first = self.slice(self.pick(values), (0, 0, 0), (1, 1, 1))
        test = self.binary("greater", first, self.splat(0, first))
        side = ([], lambda _: self.block(values, depth, 2))
        return self.compound("cond_if", [test], values[:1] * 2, [side, side])


def program(seed):
    graph = Stateful(seed)
    values = [graph.input(SHAPE, "i32")]
    for _ in range(3):
        values += graph.block(values, 2, 2)
    variables = "".join(f"tosa.variable @v{i} : {TYPE}\n" for i in range(VARIABLES))
    return variables + graph.mlir(*values[-3:])


def main():
    scratch, seeds = Path(sys.argv[1]), range(int(sys.argv[2]))
    inputs = np.random.default_rng(0).integers(-(2**20), 2**20, (4, 1, *SHAPE))
    fast = [lower(program(seed), scratch / f"fast{seed}.h") for seed in seeds]
    plain = [
        lower(program(seed), scratch / f"plain{seed}.h", "--disable=skip-copies") for seed in seeds
    ]
    results = [Program(headers, TCC).run([inputs] * len(seeds)) for headers in (fast, plain)]
    for seed, *pair in zip(seeds, *results, strict=True):
        assert not (difference := next(differences(*pair), None)), f"seed {seed}: {difference}"
    steps = [sum(h.read_text().count("_mlgo_trace(") for h in each) for each in (fast, plain)]
    assert steps[0] < 0.8 * steps[1], f"too few copies were skipped: {steps}"


main()
