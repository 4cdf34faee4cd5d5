"""Ways to compile and run a generated header."""

import platform
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from boards import ARM_GCC, BOARDS

SUPPORT = Path(__file__).resolve().parent
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")

# The flags of /proc/cpuinfo that each of x86-64's paths needs.
AVX512_FLAGS = {"avx512f", "avx512bw", "avx512dq", "avx512vl"}
X86_PATHS = {
    "SSE2": {"sse2"},
    "AVX2": {"avx2", "fma"},
    "AVX_VNNI": {"avx2", "fma", "avx_vnni"},
    "AVX512": AVX512_FLAGS,
    "AVX512_VNNI": AVX512_FLAGS | {"avx512_vnni"},
}


@dataclass(frozen=True)
class Target:
    command: tuple
    emulator: tuple = ()
    big_endian: bool = False
    options: tuple = ()  # mlgoc's
    linker: tuple = ()  # if `command` only compiles

    def __str__(self):
        return " ".join(word for word in (*self.options, *self.command) if word not in WARNINGS)

    def flags(self, *flags):
        return replace(self, command=(*self.command, *flags))

    def lowered(self, *options):
        return replace(self, options=(*self.options, *options))

    def running(self, program, *arguments):
        """The command that runs a program that was built for this."""
        if self.emulator[:1] == ("qemu-system-arm",):
            return (*self.emulator, "-kernel", program, "-append", " ".join(arguments))
        return (*self.emulator, program, *arguments)

    def isa(self, name):
        return self.flags(f"-DMLGO_ISA=MLGO_ISA_{name}")

    def sanitized(self):
        return self.flags(
            "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"
        )


GCC = Target(("gcc", "-std=c99", *WARNINGS))
CLANG = Target(("clang-22", "-std=c99", *WARNINGS))
GXX = Target(("g++", "-xc++", "-std=c++17", *WARNINGS))
CLANGXX = Target(("clang++-22", "-xc++", "-std=c++17", *WARNINGS))
TCC = Target(("tcc", "-Wall", "-Werror"))
AARCH64 = Target(("aarch64-linux-gnu-gcc", "-static", *WARNINGS), ("qemu-aarch64",))
S390X = Target(("s390x-linux-gnu-gcc", "-static", *WARNINGS), ("qemu-s390x",), big_endian=True)
CLANG_AARCH64 = replace(AARCH64, command=CLANG.command).flags(
    "--target=aarch64-linux-gnu", "-static"
)
WASM = Target(
    (
        *CLANG.command,
        "--target=wasm32-wasip1",
        "-isystem",
        "/usr/include/wasm32-wasi",
        "-L/usr/lib/wasm32-wasi",
        "-B/usr/lib/wasm32-wasi",
    ),
    (Path(sys.prefix).with_name("test") / "bin" / "python", SUPPORT / "wasi.py"),
    options=("--target=wasm32",),
)


def cortex(core, clang=False):
    compiler = (ARM_GCC, "-std=c99", *WARNINGS)
    if clang:
        compiler = (
            *CLANG.command,
            "--target=arm-none-eabi",
            "-isystem",
            "/usr/include/newlib",
            "-fshort-enums",
        )
    board, options = BOARDS[core], (f"--target=cortex-{core}",)
    return Target(
        (*compiler, *board.cpu_flags), board.emulator, options=options, linker=board.linker
    )


# Bochs's first processor for each path, so that an instruction from a later one is a fault.
BOCHS_CPUS = {"AVX512": "corei7_skylake_x", "AVX512_VNNI": "corei7_icelake_u"}


def with_processor(target, isa):
    """The target on a processor that has one of x86-64's paths: this one, if it does."""
    if isa in native_isas():
        return target
    if isa == "AVX_VNNI":
        trapping = target.flags("-include", str(SUPPORT / "avx_vnni.h"))
        return replace(trapping, linker=("gcc", SUPPORT / "avx_vnni.c"))
    emulator = (sys.executable, SUPPORT / "bochs.py", BOCHS_CPUS[isa])
    return replace(target, emulator=emulator).flags("-static")


def other_paths(clang=False):
    """A target for each path that this processor may lack, and each way to pack for it."""
    native, arm = (CLANG, CLANG_AARCH64) if clang else (GCC, AARCH64)
    paths = {name: arm.isa(name) for name in ("NEON", "NEON_DOT", "NEON_I8MM")}
    paths |= {f"aarch64-{name}": path.lowered("--target=aarch64") for name, path in paths.items()}
    paths |= {"DSP": cortex("m4", clang), "HELIUM": cortex("m55", clang), "SIMD128": WASM}
    paths["scalar"] = native.lowered("--target=scalar")
    for name in newer_isas():
        paths[name] = with_processor(native.isa(name), name)
        if "VNNI" in name:
            paths[f"x86-64-{name}"] = paths[name].lowered("--target=x86-64")
    return paths


def find_path(name, clang=False):
    return other_paths(clang).get(name) or (CLANG if clang else GCC).isa(name)


def native_isas():
    """The instruction-set paths that this CPU can run, narrowest first."""
    if platform.machine() == "aarch64":
        return ["PLAIN", "NEON"]
    flags = set(Path("/proc/cpuinfo").read_text().split())
    return ["PLAIN", *(name for name, needs in X86_PATHS.items() if needs <= flags)]


def newer_isas():
    """The paths after AVX2 that can run here, if only under emulation."""
    native = native_isas()
    return ["AVX_VNNI"] * ("AVX2" in native) + list(BOCHS_CPUS) * ("SSE2" in native)


def flags_in_turn(turn, chosen=None):
    """Only an optimising build specialises the kernels, as the one that ships does, but it takes
    several times as long to compile. So every third has -O2, unless flags are chosen."""
    return chosen.split() if chosen else ["-O0" if turn % 3 else "-O2"]
