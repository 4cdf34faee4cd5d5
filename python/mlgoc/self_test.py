"""Writes a C file that runs a model on stored inputs, and compares every bit of its outputs."""

import textwrap
from pathlib import Path
from string import Template

import numpy as np

from .build import Error
from .model import Model
from .tensors import Array, Arrays, count_rows


def _words(name: str, rows: Array) -> str:
    """Words of the elements' own size are exact for floats, and right in either byte order."""
    words = rows.view(f"u{rows.itemsize}").ravel().tolist() or [0]
    lines = textwrap.fill(" ".join(f"{word:#x}," for word in words), 100, break_on_hyphens=False)
    return f"static const uint{8 * rows.itemsize}_t {name}[] = {{\n{lines}\n}};\n"


def write_self_test(model: Model, header: str, inputs: Arrays, outputs: Arrays, origin: str) -> str:
    if not header.isprintable() or any(mark in header for mark in ('"', "\\", "??")):
        raise Error(f"C cannot include a file named {header!r}")
    count = count_rows(inputs)
    columns = [inputs[name] for name in model.inputs] + [outputs[name] for name in model.outputs]
    arrays, entries = [], []
    for n, rows in enumerate(columns):
        name = f"{model.name}_self_test_data{n}"
        arrays.append(_words(name, np.ascontiguousarray(rows)))
        size = rows[:1].nbytes
        entries.append(f"    {{{name}, {size}, {size if len(rows) == count else 0}}},\n")
    has_scratch = f"}} {model.name}_scratch_t;".encode() in model.header
    scratch = f"{model.name}_self_test_scratch"
    return Template(Path(__file__).with_name("self_test.c.in").read_text()).substitute(
        name=model.name,
        header=header,
        origin=origin,
        rows=count,
        input_count=len(model.inputs),
        output_count=len(model.outputs),
        arrays="".join(arrays),
        scratch=f"static {model.name}_scratch_t {scratch};\n" if has_scratch else "",
        scratch_argument=f", &{scratch}" if has_scratch else "",
        entries="".join(entries),
    )
