"""Makes the policies that ship, with `mlgoc train` on the packages of packages.txt."""

import argparse
import os
import subprocess
from pathlib import Path

from corpus import TARGETS, WORK, packages
from mlgoc.train.decisions import DECISIONS

ROUNDS = {"inlining": 21, "priority": 70, "eviction": 70}


def databases(decision: str) -> list[Path]:
    if decision == "inlining":
        # With LTO there is less to learn, so half of the packages will do.
        return [
            package.database(target, lto, is_wide=target == "x86-64" and not lto)
            for target in TARGETS
            for lto in (False, True)
            for package in packages(target)[:: 1 + lto]
        ]
    # Register allocation is the same with LTO, and has less to decide in C++'s small functions.
    chosen = [(each, t) for t in TARGETS for each in packages(t) if each.language == "c"]
    chosen += [(each, "x86-64") for each in packages("x86-64") if each.language == "c++"][::3]
    return [package.database(target, False) for package, target in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run train", description=__doc__)
    parser.add_argument("--decision", choices=ROUNDS, action="append", help="default: all")
    parser.add_argument("-o", dest="folder", type=Path, default=Path(__file__).parent)
    parser.add_argument("-j", dest="jobs", default=str(os.cpu_count()))
    arguments = parser.parse_args()
    for decision in arguments.decision or ROUNDS:
        command = [os.environ["MLGOC"], "train", *map(str, databases(decision)), "--general"]
        command += ["--from=llvm", f"--decision={decision}", f"--rounds={ROUNDS[decision]}"]
        if decision == "eviction":
            command.append(f"--from={arguments.folder / 'priority.mlir'}")
        output = arguments.folder / f"{DECISIONS[decision].shipped}.mlir"
        command += [f"--work={WORK}", "-j", arguments.jobs, "-o", str(output)]
        if status := subprocess.run(command).returncode:
            raise SystemExit(status)


if __name__ == "__main__":
    main()
