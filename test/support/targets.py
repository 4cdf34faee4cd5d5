"""Ways to compile and run a generated header."""

import platform
from dataclasses import dataclass, replace
from pathlib import Path

WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")

# The flags of /proc/cpuinfo that each of x86-64's paths needs.
AVX512_FLAGS = {"avx512f", "avx512bw", "avx512dq", "avx512vl"}
X86_PATHS = {
    "SSE2": {"sse2"},
    "AVX2": {"avx2", "fma"},
    "AVX512": AVX512_FLAGS,
    "AVX512_VNNI": AVX512_FLAGS | {"avx512_vnni"},
}


@dataclass(frozen=True)
class Target:
    command: tuple
    emulator: tuple = ()
    big_endian: bool = False

    def __str__(self):
        return " ".join(word for word in self.command if word not in WARNINGS)

    def flags(self, *flags):
        return replace(self, command=(*self.command, *flags))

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


def native_isas():
    """The instruction-set paths that this CPU can run, narrowest first."""
    if platform.machine() == "aarch64":
        return ["PLAIN", "NEON"]
    flags = set(Path("/proc/cpuinfo").read_text().split())
    return ["PLAIN", *(name for name, needs in X86_PATHS.items() if needs <= flags)]


def flags_in_turn(turn, chosen=None):
    """Only an optimising build specialises the kernels, as the one that ships does, but it takes
    several times as long to compile. So every third has -O2, unless flags are chosen."""
    return chosen.split() if chosen else ["-O0" if turn % 3 else "-O2"]
