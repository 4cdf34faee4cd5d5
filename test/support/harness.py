"""Lowers models with mlgoc, compiles them into one program, and runs them on NumPy arrays.

header = lower(text_or_path, directory / "m.h")
program = Program([header], GCC.flags("-O2"))
[[outputs]] = program.run([[inputs]])  # for each model, for each run, a list of arrays
"""

import hashlib
import math
import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from elements import DTYPES, bits, first_difference, to_array

HOST = Path(__file__).with_name("host.c")
UNOPTIMISED = "--disable=all"
UNFUSED = "--arithmetic=unfused"
RESET = "reset"  # in place of a run's inputs: go on with a new instance


class ToolError(Exception):
    pass


def call(*command, stdin=b""):
    """Returns the command's output. Raises ToolError with its messages if it fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, check=False)
    if done.returncode:
        messages = done.stderr.decode(errors="replace")[:3000]
        raise ToolError(f"{' '.join(words)}: exit {done.returncode}\n{messages}")
    return done.stdout


def lower(model, header, *options):
    """Compiles MLIR text, or the file at a Path, to `header`, whose stem names the model."""
    header.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(model, str):
        header.with_suffix(".mlir").write_text(model)
        model = header.with_suffix(".mlir")
    call("mlgoc", model, "-o", header, "--name", header.stem, *options)
    return header


def build(target, program, *arguments):
    if target.linker:
        call(*target.command, *arguments, "-c", "-o", program.with_suffix(".o"))
        call(*target.linker, program.with_suffix(".o"), "-o", program)
    else:
        call(*target.command, *arguments, "-o", program)
    return program


@dataclass(frozen=True)
class Tensor:
    name: str
    element: str
    shape: tuple


@dataclass(frozen=True)
class Signature:
    inputs: list
    outputs: list


def parse_signature(line):
    tensors = {"in": [], "out": []}
    for field in line.split():
        role, name, element, *shape = field.split(",")
        tensors[role].append(Tensor(bytes.fromhex(name).decode(), element, tuple(map(int, shape))))
    return Signature(tensors["in"], tensors["out"])


@contextmanager
def kept(program, target, headers):
    """Copies a program from an earlier test of this CI run, if one built it from the same text, and
    says whether it did. Otherwise keeps what the block builds."""
    if "MLGO_TEST_PROGRAMS" not in os.environ:
        yield False
        return
    key = hashlib.sha256(repr(target).encode())
    for header in headers:
        key.update(header.read_bytes())
    copy = Path(os.environ["MLGO_TEST_PROGRAMS"], key.hexdigest())
    if copy.exists():
        shutil.copy(copy, program)
        yield True
    else:
        yield False
        os.replace(shutil.copy(program, f"{copy}.{os.getpid()}"), copy)


class Program:
    """Headers compiled together with host.c, in a directory beside the first of them."""

    def __init__(self, headers, target):
        self.target = target
        key = hashlib.sha1(repr((headers, target)).encode()).hexdigest()[:8]
        directory = headers[0].parent / f"host-{key}"
        directory.mkdir(exist_ok=True)
        includes = "".join(f'#include "{header.resolve()}"\n' for header in headers)
        describers = ", ".join(f"{header.stem}_describe" for header in headers)
        (directory / "models.inc").write_text(
            f"{includes}#define DESCRIBE_FUNCTIONS {describers}\n"
        )
        self.program = directory / "host"
        with kept(self.program, target, headers) as is_built:
            if not is_built:
                build(target, self.program, "-I", directory, HOST)
        lines = call(*target.running(self.program, "describe")).decode().splitlines()
        self.signatures = [parse_signature(line) for line in lines]

    def run(self, runs_by_model):
        """A model's runs share an instance. A run is a list of inputs, or a dict by name in which
        absent inputs are zero. An input may be flat, or one value for all its elements."""
        requests = []
        for index, (signature, runs) in enumerate(zip(self.signatures, runs_by_model, strict=True)):
            is_new = True
            for inputs in runs:
                if inputs is not RESET:
                    requests.append(bytes([index >> 8, index & 255, is_new]))
                    requests += self._encode(signature.inputs, inputs)
                is_new = inputs is RESET
        replies = memoryview(call(*self.target.running(self.program), stdin=b"".join(requests)))

        def decode(tensor):
            nonlocal replies
            array = np.frombuffer(replies, DTYPES[tensor.element], math.prod(tensor.shape))
            replies = replies[array.nbytes :]
            return self._swap_order(array).reshape(tensor.shape)

        return [
            [[decode(out) for out in signature.outputs] for run in runs if run is not RESET]
            for signature, runs in zip(self.signatures, runs_by_model, strict=True)
        ]

    def _encode(self, tensors, inputs):
        if isinstance(inputs, dict):
            inputs = [inputs.get(tensor.name, 0) for tensor in tensors]
        for tensor, values in zip(tensors, inputs, strict=True):
            flat = to_array(values, tensor.element).ravel()
            if flat.size != math.prod(tensor.shape):
                flat = np.broadcast_to(flat, math.prod(tensor.shape))
            yield self._swap_order(flat).tobytes()

    def _swap_order(self, array):
        return bits(array).byteswap().view(array.dtype) if self.target.big_endian else array


def differences(actual_runs, expected_runs):
    """Describes each output of one model's runs whose bits are not the expected ones."""
    for run, (actual, expected) in enumerate(zip(actual_runs, expected_runs, strict=True)):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            if difference := first_difference(*pair):
                yield f"run {run}, output {index}: {difference}"
