"""Runs models on a simulated AVR, whose int has 16 bits, and compares the bits with the host's."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from harness import ToolError, call
from same_bits import lower_models
from targets import WARNINGS

DIGEST = Path(__file__).with_name("Inputs") / "digest.c"
CHIP = "atmega1284p"
MOST_BYTES = 12000  # of constants and tensors; the chip has 16 KiB


def fits(header):
    text = header.read_text()
    sizes = re.findall(r"^   (?:constants|scratch): (\d+) bytes", text, re.MULTILINE)
    tensors = re.findall(
        r"offset_of\(\w+, [\w.]+\), (\d+)},$", text[text.index("_tensors[]") :], re.MULTILINE
    )
    return sum(map(int, sizes + tensors)) <= MOST_BYTES


def digests(header):
    lines = f'#include "{header.name}"\n#define BRIDGE_DESCRIBE {header.stem}_describe\n'
    header.with_name("model.inc").write_text(lines)
    source = ("-I", header.parent, DIGEST)
    program = header.with_suffix(".elf")
    call("avr-gcc", f"-mmcu={CHIP}", "-std=gnu99", "-Os", *WARNINGS, *source, "-o", program)
    done = subprocess.run(
        ["simavr", "-m", CHIP, program], capture_output=True, check=True, timeout=100
    )
    outputs = (done.stdout + done.stderr, call("tcc", *source[:2], "-run", DIGEST))
    return [re.search(rb"#([0-9a-f]{8})", output)[1] for output in outputs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--models", default="", metavar="REGEX")
    options = parser.parse_intermixed_args()

    headers = lower_models(options.scratch, 1, "--optimize=size", only=options.models)
    same = 0
    for header in filter(fits, headers):
        try:
            on_chip, on_host = digests(header)
        except ToolError as error:
            on_chip, on_host = error, None
        same += on_chip == on_host
        if on_chip != on_host:
            print(f"WRONG: {header.stem}: {on_chip}", flush=True)
    print(f"{same} models as on the host")
    return same != sum(map(fits, headers))


if __name__ == "__main__":
    sys.exit(main())
