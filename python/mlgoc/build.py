"""From a model to a header, and from a header to a loaded library."""

import ctypes
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypedDict


class Error(Exception):
    """A model could not be converted, compiled or compared. The message is for the user."""


class Options(TypedDict, total=False):
    """mlgoc's options of the same names."""

    name: str
    entry: str
    shapes: Mapping[str, Sequence[int]]
    optimize: Literal["speed", "size"]
    arithmetic: Literal["fused", "unfused"]
    disable: Sequence[str]
    output_tensors: Sequence[str]
    state: Mapping[str, str]
    """For each output, the input that it feeds."""
    input_values: Mapping[str, float]


@contextmanager
def needing(packages: str) -> Iterator[None]:
    """Goes around the imports of what is optional."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Error(
            f"{sys.executable} has no module '{error.name}'; "
            f"install it with `pip install {packages}`"
        ) from None


def run_tool(command: Sequence[str], remedy: str) -> bytes:
    # The Python that has this package, and the programs beside it, need no activating.
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    try:
        done = subprocess.run(command, capture_output=True, env=os.environ | {"PATH": path})
    except OSError as error:
        raise Error(f"cannot run '{command[0]}': {error.strerror}; {remedy}") from None
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace").strip()
        raise Error(message or f"'{command[0]}' failed with status {done.returncode}")
    return done.stdout


def extension(path: Path) -> str:
    return path.suffix.lower()


def is_header(model: Path) -> bool:
    return extension(model) in (".h", ".inc")


def _flags(options: Options) -> Iterator[str]:
    for key, value in options.items():
        flag = f"--{key.removesuffix('s').replace('_', '-')}"
        if isinstance(value, Mapping):
            yield from (f"{flag}={name}={_spelled(setting)}" for name, setting in value.items())
        elif isinstance(value, Iterable) and not isinstance(value, str):
            yield from (f"{flag}={each}" for each in value)
        elif value is not None:
            yield f"{flag}={value}"


def _spelled(setting: object) -> str:
    if isinstance(setting, Iterable) and not isinstance(setting, str):
        return "x".join(map(str, setting))
    return str(int(setting) if isinstance(setting, bool) else setting)


def make_header(model: Path, options: Options) -> bytes:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
    if is_header(model):
        if options:
            raise Error(f"{model} is compiled already, so it takes no {' or '.join(options)}")
        return model.read_bytes()
    command = [os.environ.get("MLGOC", "mlgoc"), *_flags(options), "-o", "-", "--", str(model)]
    return run_tool(command, "put mlgoc on PATH, or set MLGOC to it")


def header_name(header: bytes) -> str:
    banner = re.search(rb"The model (\w+), compiled by mlgoc", header)
    if not banner:
        raise Error("this header lacks the comment that mlgoc starts one with")
    return banner[1].decode()


def load_library(header: bytes, *flags: str) -> ctypes.CDLL:
    """Builds bridge.c around the header with $CC and $CFLAGS, and then `flags`."""
    with tempfile.TemporaryDirectory(prefix="mlgoc-") as directory:
        library = Path(directory, "model.so")
        Path(directory, "model.inc").write_bytes(header)
        command = [
            *shlex.split(os.environ.get("CC") or "cc"),
            *("-O2", *shlex.split(os.environ.get("CFLAGS", "")), *flags),
            *("-shared", "-fPIC", "-fvisibility=default", "-D_DEFAULT_SOURCE"),
            *("-I", directory, f"-DBRIDGE_DESCRIBE={header_name(header)}_describe"),
            *(str(Path(__file__).with_name("bridge.c")), "-o", str(library)),
        ]
        run_tool(command, "install a C compiler, or set CC to one")
        return ctypes.CDLL(str(library))
