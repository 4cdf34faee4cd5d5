"""A header, built around bridge.c and loaded into this process."""

import ctypes
import os
import shlex
import shutil
import tempfile
from contextlib import suppress
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from .build import Error, header_name, run_tool
from .cache import Entry
from .progress import progress
from .tensors import Array, Quantization, Tensor

BRIDGE = Path(__file__).with_name("bridge.c")
NO_COMPILER = "install a C compiler, or set CC to one"


class CTensor(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("rank", c_int),
        ("shape", POINTER(c_int64)),
        ("offset", c_size_t),
        ("size", c_size_t),
    )


class CModel(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("size", c_size_t),
        ("input_count", c_int),
        ("inputs", POINTER(CTensor)),
        ("output_count", c_int),
        ("outputs", POINTER(CTensor)),
        ("init", ctypes.CFUNCTYPE(None, c_void_p)),
        ("run", c_void_p),
    )


class CTensorDetails(ctypes.Structure):
    _fields_ = (
        ("scale_count", c_size_t),
        ("scales", POINTER(c_float)),
        ("zero_points", POINTER(c_int32)),
        ("axis", c_int),
        ("ties_to_even", c_int),
        ("open_axis", c_int),
    )


class CDetails(ctypes.Structure):
    _fields_ = (
        ("max_rows", c_int64),
        ("run_rows", ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t)),
        ("overwrites_inputs", c_int),
        ("inputs", POINTER(CTensorDetails)),
        ("outputs", POINTER(CTensorDetails)),
    )


class CFacts(ctypes.Structure):
    _fields_ = (
        ("model", POINTER(CModel)),
        ("details", POINTER(CDetails)),
        ("state_offset", c_size_t),
        ("state_size", c_size_t),
    )


def _compiler_identity(command: list[str]) -> bytes:
    """Its macros tell the version, the target, and what -march=native comes to."""
    macros = run_tool([*command, "-w", "-dM", "-E", "-xc", os.devnull], NO_COMPILER)
    program = shutil.which(command[0])
    return repr((command, program and os.stat(program).st_mtime_ns)).encode() + macros


def _load(header: bytes, flags: tuple[str, ...]) -> ctypes.CDLL:
    name = header_name(header)
    has_state = b"\n  } state;\n" in header.partition(f"\n}} {name}_t;".encode())[0]
    command = [
        *shlex.split(os.environ.get("CC") or "cc"),
        *("-O2", *shlex.split(os.environ.get("CFLAGS", "")), *flags),
        *("-fPIC", "-fvisibility=default", "-D_DEFAULT_SOURCE"),
        f"-DBRIDGE_DESCRIBE={name}_describe",
        *[f"-DBRIDGE_WITH_STATE={name}_t"] * has_state,
    ]
    entry = Entry(header, BRIDGE.read_bytes(), _compiler_identity(command))
    if kept := entry.find():
        with suppress(OSError):
            return ctypes.CDLL(str(kept))
    with (
        progress(f"compiling {name}'s C"),
        tempfile.TemporaryDirectory(prefix="mlgoc-", ignore_cleanup_errors=True) as directory,
    ):
        library = Path(directory, "model.so")
        Path(directory, "model.inc").write_bytes(header)
        run_tool(
            [*command, "-shared", "-I", directory, str(BRIDGE), "-o", str(library)], NO_COMPILER
        )
        entry.keep(library)
        try:
            return ctypes.CDLL(str(library))
        except OSError as error:
            raise Error(f"cannot load what '{command[0]}' built: {error}") from None


def _tensor(described: Any, details: Any) -> Tensor:
    quantization = None
    if details and (count := details.scale_count):
        quantization = Quantization(
            tuple(details.scales[:count]),
            tuple(details.zero_points[:count]),
            details.axis,
            bool(details.ties_to_even),
        )
    return Tensor(
        described.name.decode(errors="surrogateescape"),
        described.type.decode(),
        tuple(described.shape[: described.rank]),
        quantization,
        details.open_axis if details and details.open_axis >= 0 else None,
    )


def _by_name(described: list[Any], details: Any) -> dict[str, Tensor]:
    tensors: dict[str, Tensor] = {}
    for index, each in enumerate(described):
        tensor = _tensor(each, details[index] if details else None)
        if tensors.setdefault(tensor.name, tensor) is not tensor:
            raise Error(
                f"two tensors are named '{tensor.name}', so they cannot be told apart by name"
            )
    return tensors


class Library:
    """Built with $CC and $CFLAGS, and then `flags`. An instance is an array of bytes."""

    def __init__(self, header: bytes, *flags: str) -> None:
        code = _load(header, flags)
        self.loop, self.trace = code.bridge_loop, code.bridge_trace
        self.loop.argtypes = (c_void_p, c_void_p, c_size_t, c_size_t, c_size_t)
        self.loop.restype = c_double
        self.trace.argtypes = (c_void_p, c_void_p, c_int)

        facts = CFacts()
        code.bridge_facts(ctypes.byref(facts))
        self._model = model = facts.model.contents
        details = facts.details.contents if facts.details else None
        inputs, outputs = model.inputs[: model.input_count], model.outputs[: model.output_count]
        self.inputs = _by_name(inputs, details and details.inputs)
        self.outputs = _by_name(outputs, details and details.outputs)
        self._places = [slice(each.offset, each.offset + each.size) for each in inputs + outputs]
        self.instance_bytes: int = model.size
        self.state = slice(facts.state_offset, facts.state_offset + facts.state_size)
        self.max_rows: int | None = details and (details.max_rows or None)
        self.run_rows: Any = details and details.run_rows

    def new_instance(self) -> Array:
        alignment = 64
        memory = np.zeros(self.instance_bytes + alignment, np.uint8)
        instance = memory[-memory.ctypes.data % alignment :]
        self._model.init(instance.ctypes.data)
        return instance

    def views(self, instance: Array) -> list[Array]:
        """The inputs and then the outputs, where they lie."""
        tensors = [*self.inputs.values(), *self.outputs.values()]
        return [
            instance[place].view(tensor.dtype).reshape(tensor.shape)
            for tensor, place in zip(tensors, self._places, strict=True)
        ]
