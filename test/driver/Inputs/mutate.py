"""Feeds mlgoc damaged models and command lines. It must compile them or refuse them cleanly.

usage: mutate.py SCRATCH_DIRECTORY COUNT MODEL... [--seed N]
A MODEL is MLIR text, ONNX or a .tflite, or a directory of them. Inputs that fail are
left in the directory.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from fields import FORMATS, damage_fields

TOKEN = re.compile(rb'"[^"\n]*"|[%@#!]?[A-Za-z_][\w.]*|%\d+|-?\d+(?:\.\d+)?|\S')
NUMBERS = b"0 1 2 3 -1 7 64 255 65536 2147483647 -2147483648 9223372036854775807".split()
ELEMENTS = b"i1 i4 i8 ui8 i16 i32 i48 i64 i128 f16 bf16 f32 f64 index f8E4M3FN".split()
ELEMENT = rb"(?<=[x<])(?:u?i|b?f)\d+(?=>)"
PIPELINE = (
    b"builtin.module(func.func(tosa-to-linalg),arith-expand{a=b c},"
    b"wrap-emitc-func-in-class{class-name-format=Model},"
    b"mlgo-add-reflection-map{included-field-attrs=tf_saved_model.index_path})"
)


def damage_bytes(rng, data):
    at = rng.randrange(len(data))
    other = rng.randrange(len(data))
    return rng.choice(
        [
            data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :],
            data[:at] + rng.randbytes(1) + data[at + 1 :],
            data[:at] + data[other : other + 8] + data[at + 8 :],
            data[:at] + data[at + rng.randint(1, 8) :] if rng.random() < 0.5 else data[:at],
        ]
    )


def replace_match(rng, text, pattern, choices=None, everywhere=False):
    """Replaces one match, or all that are spelled like it, by a choice or by another match."""
    matches = list(re.finditer(pattern, text))
    if not matches:
        return text
    old = rng.choice(matches)
    new = rng.choice(choices or [match[0] for match in matches])
    if everywhere:
        return re.sub(pattern, lambda match: new if match[0] == old[0] else match[0], text)
    return text[: old.start()] + new + text[old.end() :]


def damage_text(rng, text):
    """Mostly changes that still parse, so that they reach the passes."""
    pattern, choices, everywhere = rng.choice(
        [
            (TOKEN, None, False),
            (rb"tosa\.\w+", None, False),
            (rb"%\w+", None, False),
            (rb"(?<=[ \[<])-?\d+(?=[,\]> ])", NUMBERS, False),
            (rb"(?<=[<x])\d+(?=x)", [*NUMBERS, b"?"], True),
            (ELEMENT, ELEMENTS, True),
            (rb"tensor<[^<>]*>", None, False),
            (rb"tensor<[^<>]*>", None, True),
            (rb"(?<=tensor<)(?:\d+x)+", [b"", b"*x", b"?x", b"0x", b"1x1x"], True),
        ]
    )
    return replace_match(rng, text, pattern, choices, everywhere)


@cache
def text_and_bytecode(path):
    # Locations would put this checkout's path in the bytecode, and so change every mutation.
    bytecode = subprocess.check_output(["mlir-opt", "--strip-debuginfo", "--emit-bytecode", path])
    return re.sub(rb"//.*", b"", path.read_bytes()), bytecode


def make_case(rng, path):
    """Returns the model's bytes, more options, and the exit statuses that are in order."""
    kind = rng.random()
    if path.suffix in FORMATS:
        data = path.read_bytes()
        data = damage_bytes(rng, data) if kind < 0.2 else damage_fields(rng, path.suffix, data)
        return data, [], (0, 1)
    text, bytecode = text_and_bytecode(path)
    if kind < 0.1:
        option, value = rng.choice(
            [(b"--pass-pipeline=", PIPELINE), (b"--shape=", b"arg0=1x49x10")]
        )
        return text, [option + damage_bytes(rng, value).replace(b"\0", b"")], (0, 1, 2)
    if kind < 0.4:
        return damage_bytes(rng, bytecode), [], (0, 1)
    return (damage_bytes if kind < 0.5 else damage_text)(rng, text), [], (0, 1)


def judge(model, options, statuses):
    """Returns the exit status, and what is wrong with the run if anything is."""
    header = model.with_name("out.h")
    header.write_text("old")
    command = ["mlgoc", model, "-o", header, *options]
    try:
        done = subprocess.run(command, capture_output=True, timeout=120, check=False)
    except subprocess.TimeoutExpired:
        return None, "hangs"
    status, messages = done.returncode, done.stderr.decode(errors="replace")
    # Only MLIR's own parser has the excuse of crashing.
    faults = "internal error|Sanitizer|runtime error" + "|MLIR crashed" * (model.suffix in FORMATS)
    if status not in statuses or re.search(faults, messages):
        return status, f"exit status {status}: {messages[:500]}"
    if status == 1 and not re.search(rf"^{re.escape(str(model))}\S* error: ", messages, re.M):
        return status, f"no error names the file: {messages[:500]}"
    if (header.read_bytes() == b"old") != (status != 0):
        return status, "the output does not match the exit status"
    if status == 0 and not options:
        check = ["gcc", "-std=c99", "-fsyntax-only", "-DMLGO_ISA=MLGO_ISA_PLAIN", "-xc", header]
        if errors := subprocess.run(check, capture_output=True, check=False).stderr:
            return status, f"broken C: {errors.decode(errors='replace')[:500]}"
    return status, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    seeds = [
        seed
        for path in arguments.models
        for seed in (sorted(path.iterdir()) if path.is_dir() else [path])
        if seed.suffix in (".mlir", *FORMATS)
    ]
    outcomes = Counter()
    for index in range(arguments.count):
        rng = random.Random(f"{arguments.seed}/{index}")
        seed = rng.choice(seeds)
        data, options, statuses = make_case(rng, seed)
        model = arguments.directory / f"case{index}{seed.suffix}"
        model.write_bytes(data)
        status, problem = judge(model, options, statuses)
        outcomes["failed" if problem else "refused" if status else "compiled"] += 1
        if problem:
            print(model, *options, problem, flush=True)
        else:
            model.unlink()
    print(dict(outcomes))
    return outcomes["failed"] > 0 or not (outcomes["compiled"] and outcomes["refused"])


if __name__ == "__main__":
    sys.exit(main())
