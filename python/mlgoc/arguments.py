"""The command line of commands.py."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path


def _parse_shape(text: str) -> tuple[str, list[int | str]]:
    name, _, sizes = text.rpartition("=")
    if not name or not re.fullmatch("([0-9]+|N)(x([0-9]+|N))*", sizes):
        raise ArgumentTypeError(f"write an input and its shape, as in audio=1x49x10, not '{text}'")
    return name, [size if size == "N" else int(size) for size in sizes.split("x")]


def _parse_state(text: str) -> tuple[str, str]:
    output, _, name = text.rpartition("=")
    if not output or not name:
        raise ArgumentTypeError(f"write an output and an input, as in next_h=h, not '{text}'")
    return output, name


def _parse_value(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    for kind in (int, float) if name else ():
        with suppress(ValueError):
            return name, kind(number)
    raise ArgumentTypeError(f"write an input and a number, as in sr=16000, not '{text}'")


def _at_least(kind: Callable[[str], float], least: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) < math.inf:
            raise ArgumentTypeError(f"must be a finite number, and at least {least}")
        return kind(text)

    return number


def _add_common(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="any file that mlgoc reads, or a header from it")
    add("--inputs", type=Path, metavar="FILE", help="an .npz with rows for each input, by name")
    add("--zero-missing", action="store_true", help="leave inputs zero if the file lacks them")
    add("--rows", type=_at_least(int, 1), help="of random inputs (default: by their size)")
    add("--seed", type=_at_least(int, 0), default=0, help="of random inputs (default: 0)")

    add = parser.add_argument_group("as for mlgoc itself").add_argument
    add("--name")
    add("--target")
    add("--max-rows", type=_at_least(int, 1), metavar="N")
    add("--entry", metavar="FUNCTION")
    add("--optimize", choices=("speed", "size"))
    add("--arithmetic", choices=("fused", "unfused"))
    add("--convolution", choices=("fast", "direct"))
    add("--scratch", choices=("internal", "external"))
    add("--reuse-input", action="store_true")

    add = partial(add, action="append", default=[])
    add("--disable", metavar="REWRITE,...")
    add("--shape", type=_parse_shape, dest="shapes", metavar="IN=1x8")
    add("--output-tensor", dest="output_tensors", metavar="NAME")
    add("--state", type=_parse_state, metavar="OUTPUT=INPUT")
    add("--input-value", type=_parse_value, dest="input_values", metavar="INPUT=NUMBER")


def _add_reference(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        type=Path,
        metavar="FILE",
        help="expected outputs as .npz or .npy, or a .tflite, .onnx or .pt2 (default: MODEL)",
    )
    parser.add_argument(
        "--tolerance",
        type=_at_least(float, 0),
        metavar="T",
        help="floats may be off by T * (1 + |expected|), integers by T (default: 1e-4 for f32, "
        "0 for integers, and what rounding explains)",
    )


def parse_arguments(words: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="mlgoc")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        _add_common(subparser)
        return subparser

    _add_reference(command("check", "Compares a model's outputs with expected ones."))

    add = command("time", "Times a model on this machine, built with $CC and $CFLAGS.").add_argument
    add("--steps", action="store_true", help="also time each step")
    add("--seconds", type=_at_least(float, 0), default=1, help="how long to time (default: 1)")

    self_test = command("self-test", "Writes a C file that tests a model on its target.")
    _add_reference(self_test)
    self_test.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    self_test.add_argument("--header", help="what the file includes (default: NAME.h)")
    return parser.parse_args(words)
