"""Runs a static x86-64 Linux program on one of Bochs's processors, since qemu's lack AVX-512.

The program has its arguments, memory and the three standard files, and nothing else: bochs.S stands
in for the system.
"""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# The memory holds the firmware's words, the stack, the program, its input, the heap and the output.
# More of it makes Bochs slow to start.
IMAGE, STACK, OUTPUT, MEMORY_END = 1 << 20, (4 << 20) - 4096, 192 << 20, 256 << 20
PT_LOAD, PF_X, AT_PAGESZ, AT_RANDOM = 1, 1, 6, 25
# EVEX vpextrw to memory: the opcode, the address, a displacement of one byte and the lane.
SHORT_VPEXTRW = re.compile(
    rb"(\x62[\x03\x13\x23\x33\x43\x53\x63\x73\x83\x93\xa3\xb3\xc3\xd3\xe3\xf3][\x7d\xfd]\x08\x15)"
    rb"([\x44\x4c\x54\x5c\x64\x6c\x74\x7c].|[\x40-\x7f])(.)(.)",
    re.DOTALL,
)

CONFIGURATION = """
cpu: model={cpu}, reset_on_triple_fault=0, ips=1000000000
memory: guest={megabytes}, host={megabytes}
romimage: file=rom
optramimage1: file=image, address={image:#x}
magic_break: enabled=1
display_library: term
sound: driver=dummy
plugin_ctrl: speaker=0, serial=0, parallel=0, gameport=0
log: log
panic: action=fatal
info: action=ignore, cpu0=report
"""


def jump(source, target):
    return struct.pack("<Bi", 0xE9, target - (source + 5))


def avoid_short_vpextrw(memory, start, end):
    """Bochs 2.7 forgets to double that instruction's short displacement. So each one in this code
    becomes a jump to a copy that has a long one."""
    for found in list(SHORT_VPEXTRW.finditer(bytes(memory), start, end)):
        opcode, address, displacement, lane = found.groups()
        doubled = struct.pack("<i", 2 * int.from_bytes(displacement, signed=True))
        memory[found.start() : found.start() + 5] = jump(found.start(), len(memory))
        memory += opcode + bytes([address[0] + 0x40]) + address[1:] + doubled + lane
        memory += jump(len(memory), found.end())


def memory_image(elf, arguments, stdin):
    memory = bytearray()

    def place(address, data):
        memory.extend(bytes(max(0, address - len(memory))))
        memory[address : address + len(data)] = data

    def append(data):
        memory.extend(data)
        return len(memory) - len(data)

    def words(*values):
        return struct.pack(f"<{len(values)}Q", *values)

    entry, table, row_size, rows = struct.unpack_from("<24xQQ14xHH", elf)
    code = []
    for row in range(table, table + rows * row_size, row_size):
        kind, flags, offset, address, stored, size = struct.unpack_from("<IIQQ8xQQ", elf, row)
        if kind == PT_LOAD:
            if address <= STACK:
                sys.exit("bochs.py: link the program with -static")
            place(address, elf[offset : offset + stored].ljust(size, b"\0"))
            if flags & PF_X:
                code.append((address, address + size))
    for bounds in code:
        avoid_short_vpextrw(memory, *bounds)
    argv = [append(os.fsencode(word) + b"\0") for word in arguments]
    place(STACK, words(len(argv), *argv, 0, 0, AT_PAGESZ, 4096, AT_RANDOM, entry, 0, 0))
    start, end = append(stdin), len(memory)
    if end >= OUTPUT:
        sys.exit("bochs.py: the program and its input do not fit in the memory")
    place(IMAGE, words(entry, STACK, start, end, (end + 4095) & -4096, OUTPUT))
    return memory[IMAGE:]


def build_firmware(rom, saved_registers):
    names = {
        "IMAGE": IMAGE,
        "OUTPUT": OUTPUT,
        "MEMORY_END": MEMORY_END,
        "SAVED_REGISTERS": saved_registers,
    }
    command = [
        "x86_64-linux-gnu-gcc",
        "-nostdlib",
        "-static",
        "-Wl,--oformat=binary,--build-id=none,-e0",
    ]
    command += [f"-D{name}={value}" for name, value in names.items()]
    subprocess.run([*command, Path(__file__).with_suffix(".S"), "-o", rom], check=True)


def run_machine(folder, cpu):
    """What the firmware wrote."""
    settings = CONFIGURATION.format(cpu=cpu, megabytes=MEMORY_END >> 20, image=IMAGE)
    (folder / "bochsrc").write_text(settings)
    done = subprocess.run(
        ["bochs", "-f", "bochsrc"],
        input=f'continue\nwritemem "output" {OUTPUT:#x} rax\nquit\n'.encode(),
        cwd=folder,
        env=os.environ | {"TERM": "vt100"},
        capture_output=True,
        check=False,
    )
    if b"Magic breakpoint" not in done.stdout:
        log = (folder / "log").read_text() if (folder / "log").exists() else ""
        clues = dict.fromkeys(re.findall(r"^\d+[ep]\[.*?\] (.*)|(RIP=\w+)", log, re.M))
        told = "\n".join(map("".join, clues)) or done.stderr.decode(errors="replace")
        sys.exit(f"bochs.py: the program did not reach its exit\n{told}")
    return (folder / "output").read_bytes()


def replay(output):
    """Does the program's writes, and returns its exit status."""
    at = 0
    while True:
        file, size = struct.unpack_from("<II", output, at)
        if file == 0:
            return size
        at += 8 + size
        (sys.stdout if file == 1 else sys.stderr).buffer.write(output[at - size : at])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-zmm", action="store_true", help="as a system that leaves AVX-512 off")
    parser.add_argument("cpu", help="one of `bochs --help cpu`, from Haswell on")
    parser.add_argument("program", type=Path)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    stdin = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    image = memory_image(options.program.read_bytes(), [options.program, *options.arguments], stdin)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "image").write_bytes(image)
        build_firmware(folder / "rom", 0x07 if options.no_zmm else 0xE7)
        return replay(run_machine(folder, options.cpu))


if __name__ == "__main__":
    sys.exit(main())
