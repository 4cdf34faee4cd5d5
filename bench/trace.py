"""Counts what a program executes under qemu-user, and asks llvm-mca how long its loops take."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.workspace import file_of, llvm_tool, run

BRANCH = re.compile(r"(b|bl|b\.\w+|cbn?z|tbn?z|j\w+|call\w*|ret\w*)(\s|$)")


@dataclass(frozen=True)
class Instruction:
    address: int
    function: str
    text: str
    count: int


def trace(emulator: Sequence[str], program: Path) -> tuple[str, list[Instruction]]:
    """What a static program prints, and each instruction of the model's own functions."""
    blocks: dict[int, list[int]] = {}
    entries: Counter[int] = Counter()
    with tempfile.NamedTemporaryFile("r") as log:
        output = run(*emulator, "-d", "in_asm,exec,nochain", "-D", log.name, program).stdout
        block: list[int] = []
        for line in log:
            if line.startswith("Trace"):
                entries[int(line.split("/")[1], 16)] += 1
            elif line.startswith("IN:"):
                block = []
            elif line.startswith("0x"):
                block.append(int(line.split(":")[0], 16))
                blocks[block[0]] = block
    counts: Counter[int] = Counter()
    for start, times in entries.items():
        counts.update(dict.fromkeys(blocks[start], times))

    listing = run(llvm_tool("llvm-objdump"), "-d", "--no-show-raw-insn", program).stdout
    instructions, function = [], ""
    for line in listing.splitlines():
        if found := re.fullmatch(r"\w+ <(.*)>:", line):
            function = found[1]
        elif function.startswith(("m_", "model_run")) and (
            found := re.match(r" *(\w+):\s+(.*)", line)
        ):
            address = int(found[1], 16)
            instructions.append(Instruction(address, function, found[2], counts[address]))
    return output, instructions


def inner_loops(instructions: list[Instruction]) -> Iterator[list[Instruction]]:
    """Those that ran, and have no branch but the one at their end."""
    straight: list[Instruction] = []
    for instruction in instructions:
        straight.append(instruction)
        if not BRANCH.match(instruction.text):
            continue
        target = re.search(r"0x(\w+) <", instruction.text)
        addresses = [each.address for each in straight]
        if instruction.count and target and int(target[1], 16) in addresses:
            yield straight[addresses.index(int(target[1], 16)) :]
        straight = []


def cycles(loops: Sequence[list[Instruction]], triple: str, cpu: str) -> list[float]:
    """For one turn of each."""
    turns = 100
    lines = ["top:"]
    for loop in loops:
        lines += [
            "# LLVM-MCA-BEGIN",
            *(re.sub(r"0x\w+ <.*", "top", each.text) for each in loop),
            "# LLVM-MCA-END",
        ]
    comment = "//" if triple == "aarch64" else "#"
    source = file_of(
        "loops.s", "\n".join(lines).replace("# LLVM-MCA", f"{comment} LLVM-MCA") + "\n"
    )
    options = (
        f"-mtriple={triple}",
        f"-mcpu={cpu}",
        f"-iterations={turns}",
        "-all-views=0",
        "-summary-view",
    )
    report = run(llvm_tool("llvm-mca"), *options, source).stdout
    return [int(total) / turns for total in re.findall(r"Total Cycles: +(\d+)", report)]
