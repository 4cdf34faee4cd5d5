"""Processors that are not at hand: instructions counted under qemu, and cycles by llvm-mca."""

import re
from dataclasses import dataclass
from functools import partial

from bench.contestants import mlgoc
from bench.emulated import Row, check, model_object, program_for, rows_for
from bench.problem import Model
from bench.report import Results, figure, percent, table
from bench.settings import Settings
from bench.suites.models import corpus_models
from bench.trace import Instruction, cycles, inner_loops, trace

MODELS = [
    "ad01_int8",
    "kws_ref_model",
    "vww_96_int8",
    "pretrainedResnet_quant",
    "vww_96_float",
    "pretrainedResnet",
]
# The multiply-adds of an instruction, in bytes or in floats.
PRODUCTS = {"smmla": 32, "sdot": 16, "sadalp": 8, "fmla": 4, r"vfmadd\w+ps": 8}


@dataclass(frozen=True)
class Core:
    name: str
    triple: str
    emulated: str  # a processor of qemu's with the same instructions
    peaks: dict[str, int]  # multiply-adds a cycle


CORES = [
    Core("cortex-a72", "aarch64", "cortex-a72", {}),
    Core("neoverse-n1", "aarch64", "neoverse-n1", {"f32": 8, "int8": 32}),
    Core("neoverse-v2", "aarch64", "max", {"f32": 16, "int8": 128}),
    Core("skylake", "x86_64", "max", {"f32": 16}),
]


def _products(loop: list[Instruction]) -> int:
    return sum(
        count
        for each in loop
        for name, count in PRODUCTS.items()
        if re.match(rf"{name}\s", each.text)
    )


@dataclass(frozen=True)
class Measure:
    instructions: int
    busiest: float = 0  # the share of peak of the loop that does most products
    overall: float = 0  # and of all loops together


def _sums_products(loop: list[Instruction]) -> bool:
    """Depthwise layers have no such loop, and Winograd's transforms also subtract."""
    is_transform = any(re.match(r"fadd|fsub|vaddps|vsubps", each.text) for each in loop)
    function = loop[0].function
    return (
        _products(loop) > 0
        and "depthwise" not in function
        and not ("winograd" in function and is_transform)
    )


def _measure(settings: Settings, model: Model, core: Core, compiler: str) -> Measure:
    gcc = f"{core.triple}-linux-gnu-gcc"
    header = mlgoc.header(settings, model.file, f"--target={core.triple.replace('_', '-')}")
    command = [gcc] if compiler == "gcc" else [compiler, f"--target={core.triple}-linux-gnu"]
    program = program_for(model_object(header, *command, "-O2"), gcc, "-static")
    output, instructions = trace([f"qemu-{core.triple}", "-cpu", core.emulated], program)
    check(int(output.split()[0]), settings, model)
    total = sum(each.count for each in instructions)
    if model.arithmetic not in core.peaks:
        return Measure(total)
    loops = list(filter(_sums_products, inner_loops(instructions)))
    done = [loop[-1].count * _products(loop) for loop in loops]
    possible = [
        loop[-1].count * taken * core.peaks[model.arithmetic]
        for loop, taken in zip(loops, cycles(loops, core.triple, core.name), strict=True)
    ]
    return Measure(total, max(done) / possible[done.index(max(done))], sum(done) / sum(possible))


def _row(settings: Settings, counts: dict[str, Row], model: Model) -> Row:
    shares = {"busiest loop / all": model.name}
    counts[model.name] = {
        "millions": model.name,
        "multiply-adds": figure(model.multiply_adds / 1e6),
    }
    for core in CORES:
        if core.triple != "aarch64" and model.arithmetic not in core.peaks:
            continue
        found = {cc: _measure(settings, model, core, cc) for cc in settings.compilers}
        counts[model.name][core.name] = figure(max(m.instructions for m in found.values()) / 1e6)
        for cc, m in found.items():
            if m.overall:
                shares[f"{core.name}, {cc}"] = f"{percent(m.busiest)} / {percent(m.overall)}"
    return shares


def run(settings: Settings) -> Results:
    models = [model for model in corpus_models(settings) if model.name in MODELS]
    counts: dict[str, Row] = {}
    shares = rows_for(settings, models, partial(_row, settings, counts), settings.jobs)
    if not shares:
        return Results({})
    counted = table([counts[model.name] for model in models])
    return Results({"inner loops": table(shares), "instructions": counted}, is_timed=False)
