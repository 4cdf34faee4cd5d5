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

MODELS = ["ad01_int8", "kws_ref_model", "vww_96_int8", "pretrainedResnet_quant", "vww_96_float", "pretrainedResnet"]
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
    return sum(count for each in loop for name, count in PRODUCTS.items() if re.match(rf"{name}\s", each.text))


def _measure(settings: Settings, model: Model, core: Core, compiler: str) -> tuple[int, float | None]:
    """The instructions of a run, and the share of peak of its layers' inner loops."""
    gcc = f"{core.triple}-linux-gnu-gcc"
    header = mlgoc.header(settings, model.tflite, f"--target={core.triple.replace('_', '-')}")
    command = [gcc] if compiler == "gcc" else [compiler, f"--target={core.triple}-linux-gnu"]
    program = program_for(model_object(header, *command, "-O2"), gcc, "-static")
    output, instructions = trace([f"qemu-{core.triple}", "-cpu", core.emulated], program)
    check(int(output.split()[0]), settings, model)
    total = sum(each.count for each in instructions)
    if model.arithmetic not in core.peaks:
        return total, None
    loops = [loop for loop in inner_loops(instructions) if _products(loop) and "depthwise" not in loop[0].function]
    taken = cycles(loops, core.triple, core.name)
    spent = sum(loop[0].count * each for loop, each in zip(loops, taken, strict=True))
    done = sum(loop[0].count * _products(loop) for loop in loops)
    return total, done / spent / core.peaks[model.arithmetic]


def _row(settings: Settings, counts: dict[str, Row], model: Model) -> Row:
    shares = {"share of peak": model.name}
    counts[model.name] = {"million instructions": model.name, "million multiply-adds": figure(model.multiply_adds / 1e6)}
    for core in CORES:
        if core.triple == "aarch64" or model.arithmetic in core.peaks:
            found = {cc: _measure(settings, model, core, cc) for cc in settings.compilers}
            counts[model.name][core.name] = figure(max(total for total, _ in found.values()) / 1e6)
            shares |= {f"{core.name}, {cc}": percent(share) for cc, (_, share) in found.items()}
    return shares


def run(settings: Settings) -> Results:
    models = [model for model in corpus_models(settings) if model.name in MODELS]
    counts: dict[str, Row] = {}
    shares = rows_for(settings, models, partial(_row, settings, counts), settings.jobs)
    if not shares:
        return Results({})
    counted = table([counts[model.name] for model in models])
    return Results({"inner loops": table(shares), "instructions": counted}, is_timed=False)
