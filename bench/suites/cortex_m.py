"""Instructions, flash and RAM on Cortex-M4 and M55, counted under qemu."""

import sys
from dataclasses import dataclass
from functools import partial

from bench.contestants import mlgoc
from bench.emulated import Row, check, model_object, program_for, rows_for
from bench.problem import Model
from bench.report import Results, bullet, figure, quotient, table, times
from bench.settings import Settings
from bench.suites.models import corpus_models
from bench.workspace import ROOT, make
from bench.workspace import run as run_command

sys.path.append(str(ROOT / "test" / "support"))
from boards import ARM_GCC, BOARDS

# Millions of instructions. No package has its source, so it is not built here.
CMSIS_NN = {
    ("m4", "kws_ref_model"): 7.83,
    ("m4", "vww_96_int8"): 24.8,
    ("m55", "kws_ref_model"): 1.78,
    ("m55", "vww_96_int8"): 6.42,
}


@dataclass(frozen=True)
class Build:
    millions: float
    flash: int
    ram: int


def measure(settings: Settings, model: Model, core: str, mode: str) -> Build:
    board = BOARDS[core]
    gcc = (ARM_GCC, *board.cpu_flags)
    header = mlgoc.header(settings, model.file, f"--target=cortex-{core}", f"--optimize={mode}")
    code = model_object(header, *gcc, "-Os" if mode == "size" else "-O2")
    program = program_for(code, *board.linker)
    answer = run_command(*board.emulator, "-icount", "shift=0", "-kernel", program).stdout
    digest, instructions = map(int, answer.split())
    check(digest, settings, model, ["--convolution=direct"] if mode == "size" else [])
    alone = make("a.out", *gcc, "-nostdlib", "-emodel_run", code, "-lgcc")
    text, data, bss = map(int, run_command("arm-none-eabi-size", alone).stdout.split()[6:9])
    return Build(instructions / 1e6, text + data, data + bss)


def _row(settings: Settings, core: str, gains: dict[tuple[str, str], float], model: Model) -> Row:
    fast, small = (measure(settings, model, core, mode) for mode in ("speed", "size"))
    peer = CMSIS_NN.get((core, model.name))
    if peer:
        gains[core, model.name] = peer / fast.millions
    return {
        f"Cortex-{core.upper()}": model.name,
        "million instructions": figure(fast.millions),
        "CMSIS-NN": figure(peer),
        "fewer by": times(quotient(peer, fast.millions)),
        "flash": f"{fast.flash:,}",
        "RAM": f"{fast.ram:,}",
        "size mode: instructions": times(small.millions / fast.millions),
        "its flash": f"{small.flash:,}",
    }


def run(settings: Settings) -> Results:
    models = [model for model in corpus_models(settings) if model.quantized]
    gains: dict[tuple[str, str], float] = {}
    blocks = {
        f"cortex-{core}": table(rows)
        for core in BOARDS
        if (rows := rows_for(settings, models, partial(_row, settings, core, gains), settings.jobs))
    }
    headline = bullet(
        f"- On Cortex-M4 and M55, **{figure(min(gains.values(), default=0))} to "
        f"{times(max(gains.values(), default=0))}** fewer instructions than CMSIS-NN on "
        "MLPerf Tiny's keyword spotter and person detector, counted under qemu."
    )
    return Results(blocks, headlines={"cortex-m": headline} if gains else {}, is_timed=False)
