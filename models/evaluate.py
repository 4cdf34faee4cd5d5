"""Builds, tests and compares the held-out programs, with and without the size policies."""

import argparse
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from corpus import TARGETS, WORK, Package, new_builder, packages
from mlgoc.train.builder import Builder, Setup
from mlgoc.train.files import digest
from mlgoc.train.jobs import cpu_seconds
from mlgoc.train.project import Program
from mlgoc.train.report import change
from mlgoc.train.sizes import read_only_bytes
from trials import TESTS, Trial, require

from bench.compile_share import children_seconds
from bench.programs import CLANG, PLUGIN

EMULATORS = {
    "x86-64": [],
    "aarch64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    "thumb": ["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
}
LINK = ["-Oz", "-fuse-ld=lld", "-Wl,--gc-sections,--icf=all,--threads=1", "-lm"]


@dataclass
class Result:
    size: int
    seconds: float  # of CPU time, from bitcode to the linked program
    output: str  # a digest of its test's


def build(
    builder: Builder, package: Package, program: Program, target: str, flags: list[str], path: Path
) -> Result:
    with builder.scratch() as folder:
        start = cpu_seconds()
        objects = builder.compile_all(program, Setup(), folder, *flags)
        flags = [*flags, *TARGETS[target], *LINK, *["-flto"] * (program.lto != "none")]
        flags += ["--driver-mode=g++"] * (package.language == "c++")
        builder.jobs.run([CLANG, *(each.path for each in objects), *flags, "-o", path])
        seconds = cpu_seconds() - start
    with builder.scratch() as folder:
        output = TESTS[package.name](Trial([*EMULATORS[target], path], package.tree, folder))
    return Result(read_only_bytes(path, builder.toolchain, builder.jobs), seconds, digest(output))


def instructions(builder: Builder, package: Package, path: Path) -> int:
    """In the program's test, its libraries included."""
    with builder.scratch() as folder:
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        counter.append(f"--cachegrind-out-file={folder}/count.%p")
        TESTS[package.name](Trial([*counter, path], package.tree, folder))
        texts = (each.read_text() for each in folder.glob("count.*"))
        return sum(int(text.rpartition("summary:")[2]) for text in texts)


def ratio_of_least(pairs: Iterable[Sequence[float]]) -> float:
    before, after = map(min, zip(*pairs, strict=True))
    return float(after / before)


def seconds(builder: Builder, package: Package, path: Path) -> float:
    """The CPU time of the program's test."""
    with builder.scratch() as folder:
        start = children_seconds()
        TESTS[package.name](Trial([path], package.tree, folder))
        return children_seconds() - start


def compare(
    builder: Builder, package: Package, target: str, lto: bool, arguments: argparse.Namespace
) -> dict[str, float]:
    """The bytes under plain -Oz, and the ratio of each thing measured."""
    program = package.program(builder, target, lto)
    require(not program.left_out, "\n".join(program.left_out))
    config = arguments.config.with_stem(arguments.config.stem + "-lld" * lto).absolute()
    policies = [*sorted(config.parent.glob("*.so")), *sorted(config.parent.glob("*.cfg"))]
    sides = {
        WORK / f"{digest(program.fingerprint(), flags, *parts)}.program": flags
        for flags, parts in (([], []), ([f"--config={config}"], policies))
    }

    def result(path: Path, run: int) -> Result:
        record = path.with_suffix(f".{run}.result")
        if not record.exists():
            made = build(builder, package, program, target, sides[path], path)
            record.write_text(json.dumps(asdict(made)))
        return Result(**json.loads(record.read_text()))

    builds = [[result(path, run) for path in sides] for run in range(arguments.builds)]
    plain, ours = builds[0]
    require(plain.output == ours.output, f"{package.name} printed something else")
    row = {"bytes": plain.size, "size": ours.size / plain.size}
    row["compile time"] = ratio_of_least([each.seconds for each in pair] for pair in builds)
    if arguments.runs and not EMULATORS[target]:
        pairs = ([seconds(builder, package, path) for path in sides] for _ in range(arguments.runs))
        row["run time"] = ratio_of_least(pairs)
    if arguments.instructions and not EMULATORS[target]:
        before, after = (instructions(builder, package, path) for path in sides)
        row["instructions run"] = after / before
    return row


def print_table(builder: Builder, target: str, lto: bool, arguments: argparse.Namespace) -> None:
    print(f"\n{target}, {'with' if lto else 'without'} LTO", flush=True)
    groups: dict[str, list[dict[str, float]]] = {"c": [], "c++": [], "all": []}
    for package in packages("held-out"):
        if package.name in arguments.skip:
            continue
        row = compare(builder, package, target, lto, arguments)
        size = row.pop("bytes")
        groups[package.language].append(row)
        groups["all"].append(row)
        changes = ", ".join(f"{name} {change(ratio)}" for name, ratio in row.items())
        print(f"  {package.name:12} {size:9,} bytes: {changes}", flush=True)
    for group, rows in filter(lambda pair: pair[1], groups.items()):
        means = (f"{name} {change(geometric_mean(row[name] for row in rows))}" for name in rows[0])
        print(f"  {group:12}  geometric mean: {', '.join(means)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run evaluate", description=__doc__)
    parser.add_argument("--target", choices=TARGETS, action="append", help="default: all")
    parser.add_argument(
        "--config", type=Path, default=PLUGIN.with_name("size.cfg"), help="default: that of build/"
    )
    parser.add_argument("--skip", choices=TESTS, action="append", default=[], help="a program")
    parser.add_argument("--builds", type=int, default=1, help="time this many of each, in turn")
    parser.add_argument(
        "--runs", type=int, default=0, help="time each test this many times, in turn"
    )
    parser.add_argument("--instructions", action="store_true", help="count them, with valgrind")
    arguments = parser.parse_args()
    builder = new_builder()
    for target in arguments.target or TARGETS:
        for lto in False, True:
            print_table(builder, target, lto, arguments)


if __name__ == "__main__":
    main()
