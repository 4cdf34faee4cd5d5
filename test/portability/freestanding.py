"""Checks that headers link with no library, not even the compiler's own."""

import argparse
import sys
from pathlib import Path

from harness import ToolError, call
from same_bits import lower_models
from targets import AARCH64, CLANG, GCC, Target

CORTEX_M = Target(("arm-none-eabi-gcc", "-ffreestanding", "-nostdlib"))
# Cortex-M has no instructions for some arithmetic, which is what libgcc is for.
TARGETS = {
    **{f"gcc-O{level}": (GCC.flags(f"-O{level}"), []) for level in "012s"},
    **{f"clang-O{level}": (CLANG.flags(f"-O{level}"), []) for level in "012s"},
    **{f"aarch64-O{level}": (AARCH64.flags(f"-O{level}"), []) for level in "02"},
    **{
        f"{core}-O{level}": (CORTEX_M.flags(f"-mcpu=cortex-{core}", f"-O{level}"), ["-lgcc"])
        for core in ("m0", "m4")
        for level in "2s"
    },
    **{
        f"m4f-O{level}": (
            CORTEX_M.flags("-mcpu=cortex-m4", "-mfloat-abi=hard", f"-O{level}"),
            ["-lgcc"],
        )
        for level in "0s"
    },
    **{
        f"m55-O{level}": (
            CORTEX_M.flags("-mcpu=cortex-m55", "-mfloat-abi=hard", f"-O{level}"),
            ["-lgcc"],
        )
        for level in "0s"
    },
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--optimize", choices=["speed", "size"], default="speed")
    parser.add_argument("--models", default="", metavar="REGEX")
    options = parser.parse_intermixed_args()

    headers = lower_models(options.scratch, 1, f"--optimize={options.optimize}", options.models)
    source = options.scratch / "all.c"
    source.write_text(
        "".join(f'#include "{header.name}"\n' for header in headers)
        + "const mlgo_model *volatile model;\nvoid _start(void) {\n"
        + "".join(f"  model = {header.stem}_describe();\n" for header in headers)
        + "}\n"
    )
    failures = 0
    for name in options.targets:
        target, libraries = TARGETS[name]
        try:
            call(
                *target.command,
                "-static",
                "-nostdlib",
                source,
                *libraries,
                "-o",
                source.with_suffix(""),
            )
            print(f"{name}: {len(headers)} models link alone", flush=True)
        except ToolError as error:
            print(f"{name}: {error}", flush=True)
            failures += 1
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
