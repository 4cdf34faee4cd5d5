"""The size of objects' code."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TextSize:
    objects: int  # every .text section of every object
    merged: int  # with one copy of each C++ inline function and template, as a linker keeps


def text_size(objects: Sequence[Path]) -> TextSize:
    table = subprocess.check_output(["size", "-A", *objects], text=True)
    rows = [row.split() for row in table.splitlines() if row.startswith(".text")]
    shared = {row[0]: int(row[1]) for row in reversed(rows) if "._Z" in row[0]}
    own = sum(int(row[1]) for row in rows if row[0] not in shared)
    return TextSize(sum(int(row[1]) for row in rows), own + sum(shared.values()))
