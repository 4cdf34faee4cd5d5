"""How the cost of a build grows with the weights and with the graph."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bench.contestants import mlgoc
from bench.problem import Array
from bench.report import Results, figure, seconds, table
from bench.settings import Settings
from bench.workspace import Cost, Failure, cost


class Chain:
    """TOSA text in which each operator takes the result of the one before."""

    def __init__(self, width: int) -> None:
        self.width, self.type = width, f"tensor<1x1x1x{width}xf32>"
        self.random = np.random.default_rng(0)
        self.lines: list[str] = []
        self.last, self.operators = "%input", 0
        self.zero = self.constant(np.zeros(1))

    def define(self, operation: str) -> str:
        self.lines.append(f"  %{len(self.lines)} = {operation}")
        return f"%{len(self.lines) - 1}"

    def constant(self, values: Array) -> tuple[str, str]:
        type_ = f"tensor<{'x'.join(map(str, values.shape))}xf32>"
        dense = f'dense<"0x{values.astype("<f4").tobytes().hex()}"> : {type_}'
        return self.define(f'"tosa.const"() <{{values = {dense}}}> : () -> {type_}'), type_

    def weights(self, *shape: int) -> tuple[str, str]:
        return self.constant(self.random.normal(0, self.width**-0.5, shape))

    def apply(self, operator: str, *others: tuple[str, str], attributes: str = "") -> None:
        names, types = map(", ".join, zip((self.last, self.type), *others, strict=True))
        self.last = self.define(f"tosa.{operator} {names} {attributes} : ({types}) -> {self.type}")
        self.operators += 1

    def dense_layer(self) -> None:
        kernel, bias = self.weights(self.width, 1, 1, self.width), self.weights(self.width)
        window = (
            "{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, "
            "stride = array<i64: 1, 1>}"
        )
        self.apply("conv2d", kernel, bias, self.zero, self.zero, attributes=window)
        self.apply("clamp", attributes="{min_val = 0.0 : f32, max_val = 6.0 : f32}")

    def text(self) -> str:
        opening = f"func.func @main(%input: {self.type}) -> {self.type} {{"
        return "\n".join([opening, *self.lines, f"  return {self.last} : {self.type}", "}\n"])


def heavy_model(megabytes: int) -> str:
    chain = Chain(width=500)  # a megabyte of weights a layer
    for _ in range(megabytes):
        chain.dense_layer()
    return chain.text()


def long_model(operators: int) -> str:
    """Residual blocks. Constants do not count as operators."""
    chain = Chain(width=16)
    while chain.operators < operators:
        shortcut = (chain.last, chain.type)
        chain.dense_layer()
        chain.apply("sub", chain.weights(1, 1, 1, chain.width))
        chain.apply("add", shortcut)
        chain.apply("tanh")
    return chain.text()


def wide_model(values: int) -> str:
    """Each value of a chain is needed again on the way back, so all are live at once."""
    chain, kept = Chain(width=16), []
    for _ in range(values):
        chain.apply("reverse", attributes="{axis = 3 : i32}")
        chain.apply("tanh")
        kept.append((chain.last, chain.type))
    for value in reversed(kept):
        chain.apply("reverse", attributes="{axis = 3 : i32}")
        chain.apply("add", value)
    return chain.text()


def transcendental_model(operators: int) -> str:
    chain = Chain(width=1003)
    for name in chain.random.choice(["tanh", "exp"], operators):
        chain.apply(name)
    return chain.text()


# The name, the model, and whether to compile its header too.
CASES: list[tuple[str, Callable[[], str], bool]] = [
    ("weights_5MB", partial(heavy_model, 5), True),
    ("weights_50MB", partial(heavy_model, 50), True),
    ("operators_2000", partial(long_model, 2_000), False),
    ("operators_20000", partial(long_model, 20_000), False),
    ("live_values_2000", partial(wide_model, 2_000), False),
    ("live_values_20000", partial(wide_model, 20_000), False),
    ("tanh_and_exp_200", partial(transcendental_model, 200), True),
]


def run(settings: Settings) -> Results:
    rows = [_row(settings, *case) for case in CASES if settings.wants(case[0])]
    return Results({"scale": table(rows)} if rows else {})


def _row(settings: Settings, name: str, model: Callable[[], str], compiles: bool) -> dict[str, str]:
    def describe(spent: Cost) -> str:
        return f"{seconds(spent.seconds)}, {figure(spent.peak_bytes / 1e6)} MB"

    print(f"{name} ...", file=sys.stderr, flush=True)
    row = {"model": name}
    with TemporaryDirectory() as temporary:
        at = Path(temporary)
        (at / "model.mlir").write_text(model())
        try:
            command = mlgoc.lower_command(settings, at / "model.mlir")
            row["mlgoc"] = describe(cost(*command, directory=at))
            for cc in settings.compilers if compiles else []:
                words = mlgoc.compile_words(at / mlgoc.HEADER)
                row[f"then {cc}"] = describe(cost(cc, "-c", *words, directory=at))
        except Failure as failure:
            settings.note_failure(name, failure, ours=True)
    return row
