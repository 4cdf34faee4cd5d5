"""What this processor is, and how much arithmetic one of its cores can do."""

from functools import cache
from pathlib import Path

from bench.workspace import HARNESS, make, run

# mlgoc's instruction sets, and the flag in /proc/cpuinfo that each needs.
ISA_FLAGS = {"AVX512": "avx512bw", "AVX2": "avx2", "SSE2": "sse2", "PLAIN": "fpu"}


@cache
def cpu_fact(wanted: str) -> str:
    facts = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    return next(value.strip() for key, _, value in facts if key.strip() == wanted)


def has(flag: str) -> bool:
    return flag in cpu_fact("flags").split()


def isas() -> list[str]:
    return [isa for isa, flag in ISA_FLAGS.items() if has(flag)]


def peak(arithmetic: str, avx2_only: bool) -> float:
    """Multiply-adds per nanosecond, now: the clock speed drifts with the machine's load."""
    wide = not avx2_only and has("avx512f" if arithmetic == "f32" else "avx512_vnni")
    program = make("peak", "gcc", "-O2", "-o", "peak", HARNESS / "peak.c", "-lm")
    return float(run(program, arithmetic, "avx512" if wide else "avx2").stdout)


def name() -> str:
    """With the widest instruction set that mlgoc has a path for."""
    widest = "AVX-512" if has("avx512bw") else "AVX2" if has("avx2") else "SSE2"
    model = f"family {cpu_fact('cpu family')}, model {cpu_fact('model')}"
    return f"{cpu_fact('model name')} ({model}) with {widest}"
