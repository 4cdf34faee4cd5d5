"""From a model to a header."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Literal, TypedDict

from .progress import progress


class Error(Exception):
    """A model could not be converted, compiled or compared. The message is for the user."""


class Options(TypedDict, total=False):
    """mlgoc's options of the same names."""

    name: str
    target: str
    entry: str
    shapes: Mapping[str, Sequence[int | Literal["N"]]]
    max_rows: int
    optimize: Literal["speed", "size"]
    arithmetic: Literal["fused", "unfused"]
    convolution: Literal["fast", "direct"]
    scratch: Literal["internal", "external"]
    reuse_input: bool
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
    return extension(model) in (".h", ".inc", ".c")


def largest_shapes(options: Options) -> dict[str, list[int]]:
    """`shapes`, with an open dimension at its maximum."""
    return {
        name: [options.get("max_rows", 1) if size == "N" else int(size) for size in shape]
        for name, shape in options.get("shapes", {}).items()
    }


def _flags(options: Options) -> Iterator[str]:
    for key, value in options.items():
        flag = f"--{(key if key == 'max_rows' else key.removesuffix('s')).replace('_', '-')}"
        if isinstance(value, bool):
            yield from [flag] * value
        elif isinstance(value, Mapping):
            yield from (f"{flag}={name}={_spelled(setting)}" for name, setting in value.items())
        elif isinstance(value, Iterable) and not isinstance(value, str):
            yield from (f"{flag}={each}" for each in value)
        elif value is not None:
            yield f"{flag}={value}"


def _spelled(setting: object) -> str:
    if isinstance(setting, Iterable) and not isinstance(setting, str):
        return "x".join(map(str, setting))
    return str(int(setting) if isinstance(setting, bool) else setting)


def find_compiler() -> str:
    """$MLGOC, else the one that pip installed with this package, else the one on PATH."""
    if chosen := os.environ.get("MLGOC"):
        return chosen
    site = Path(__file__).parents[1]
    for installed in metadata.distributions(name="mlgoc", path=[str(site)]):
        for file in installed.files or ():
            # With --target, pip moves the files after it has recorded their places.
            for path in (site / file, site / "bin" / file.name):
                if file.name in ("mlgoc", "mlgoc.exe") and path.is_file():
                    return str(path)
    return "mlgoc"


def make_header(model: Path, options: Options) -> bytes:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
    if is_header(model):
        if options:
            raise Error(f"{model} is compiled already, so it takes no {' or '.join(options)}")
        header = model.read_bytes()
        if f"{header_name(header)}_describe(void) {{".encode() not in header:
            raise Error(f"{model} only declares the model; pass the .c file that goes with it")
        return header
    command = [find_compiler(), *_flags(options), "-o", "-", "--", str(model)]
    with progress(f"compiling {model.name}"):
        return run_tool(command, "put mlgoc on PATH, or set MLGOC to it")


def header_name(header: bytes) -> str:
    banner = re.search(rb"The model (\w+), compiled by mlgoc", header)
    if not banner:
        raise Error("this header lacks the comment that mlgoc starts one with")
    return banner[1].decode()
