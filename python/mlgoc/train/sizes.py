"""What a linked program takes in read-only bytes, and what each function takes of that."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .jobs import Jobs
from .project import Toolchain

# In lld's map: an input section, and the symbols in it.
SECTION = re.compile(
    r"^ *([0-9a-f]+) +[0-9a-f]+ +([0-9a-f]+) +\d+ {9}\S.*:\((.*)\)\n"
    r"((?: *\w+ +\w+ +\w+ +\d+ {17}.*\n)*)",
    re.MULTILINE,
)
# Exception tables and jump tables are in sections that are named after their function.
TABLE = re.compile(r"\.(?:gcc_except_table|rodata|ARM\.extab\.text)\.(?:unlikely\.|startup\.)?(.+)")
FRAME = re.compile(r"^\w+ (\w+) \w+ FDE cie=\w+ pc=(\w+)", re.MULTILINE)
# A function's row in .eh_frame_hdr or .ARM.exidx.
INDEX_BYTES = 8


@cache
def function_id(name: str) -> int:
    """As the plugin's features `caller_id`, `callee_id` and `function_id` have it."""
    stem = name.partition(".")[0].encode(errors="surrogateescape")
    return int.from_bytes(
        hashlib.md5(stem, usedforsecurity=False).digest()[:8], "little", signed=True
    )


@dataclass
class Sizes:
    total: int
    functions: dict[int, float]  # by id. Functions at one address share its bytes.
    shared: set[int]  # those that do


def read_only_bytes(program: Path, toolchain: Toolchain, jobs: Jobs) -> int:
    return int(jobs.run([toolchain.folder / "llvm-size", program]).splitlines()[1].split()[0])


def measure(program: Path, link_map: Path, toolchain: Toolchain, jobs: Jobs) -> Sizes:
    text = link_map.read_text(errors="surrogateescape")
    dump = jobs.run([toolchain.folder / "llvm-dwarfdump", "--eh-frame", program])
    frames = {int(at, 16): int(size, 16) + 4 + INDEX_BYTES for size, at in FRAME.findall(dump)}
    index_bytes = INDEX_BYTES if " .ARM.exidx\n" in text else 0

    functions: defaultdict[int, float] = defaultdict(float)
    shared, tables = set(), []
    for address, size, section, symbols in SECTION.findall(text):
        if table := TABLE.fullmatch(section):
            tables.append((function_id(table[1]), int(size, 16)))
        elif section.startswith(".text."):
            names = {line.split(None, 4)[-1] for line in symbols.splitlines()}
            ids = {function_id(name) for name in names if not name.startswith(("$", "."))}
            taken = int(size, 16) + frames.get(int(address, 16), index_bytes)
            for each in ids:
                functions[each] += taken / len(ids)
            shared |= ids if len(ids) > 1 else set()
    for each, size in tables:
        if each in functions:
            functions[each] += size
    return Sizes(read_only_bytes(program, toolchain, jobs), dict(functions), shared)
