"""qemu's Cortex-M boards, for the tests and for bench/suites/cortex_m.py."""

from dataclasses import dataclass
from pathlib import Path

ARM_GCC = "arm-none-eabi-gcc"


@dataclass(frozen=True)
class Board:
    core: str
    machine: str
    memory: int  # where it has room for a program

    @property
    def cpu_flags(self) -> tuple[str, ...]:
        return f"-mcpu=cortex-{self.core}", "-mfloat-abi=hard"

    @property
    def linker(self) -> tuple[str | Path, ...]:
        start = Path(__file__).resolve().with_name("cortex_m.c")
        placing = f"-Wl,--section-start=.vectors=0,-Ttext-segment={self.memory:#x},-z,noexecstack"
        return ARM_GCC, *self.cpu_flags, "--specs=rdimon.specs", start, placing

    @property
    def emulator(self) -> tuple[str, ...]:
        bare = ("-nodefaults", "-display", "none", "-semihosting")
        return "qemu-system-arm", "-M", self.machine, *bare


BOARDS = {
    board.core: board
    for board in (Board("m4", "mps2-an386", 0x21000000), Board("m55", "mps3-an547", 0x60000000))
}
