"""Makes the policies that ship, with `mlgoc train` on the packages of packages.txt."""

import argparse
import os
import subprocess
from pathlib import Path

from corpus import TARGETS, WORK, packages
from mlgoc.train.decisions import DECISIONS

ROUNDS = {"inlining": 12, "priority": 35, "eviction": 14}


def databases(decision: str) -> list[Path]:
    if decision == "inlining":
        return [
            each.database(each.use, lto) for each in packages(*TARGETS) for lto in (False, True)
        ]
    # Register allocation is the same with LTO, and has little to decide in C++'s small functions.
    # On AArch64, an instruction's size does not depend on its registers.
    chosen = packages("x86-64", "thumb")
    return [each.database(each.use, False) for each in chosen if each.language == "c"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run train", description=__doc__)
    parser.add_argument("--decision", choices=ROUNDS, action="append", help="default: all")
    parser.add_argument("-o", dest="folder", type=Path, default=Path(__file__).parent)
    parser.add_argument("-j", dest="jobs", default=str(os.cpu_count()))
    arguments = parser.parse_args()
    for decision in arguments.decision or ROUNDS:
        command = [
            os.environ["MLGOC"],
            "train",
            *map(str, databases(decision)),
            "--general",
            "--from=llvm",
        ]
        command += [f"--decision={decision}", f"--rounds={ROUNDS[decision]}", f"--work={WORK}"]
        output = arguments.folder / f"{DECISIONS[decision].shipped}.mlir"
        subprocess.run([*command, "-j", arguments.jobs, "-o", output], check=True)


if __name__ == "__main__":
    main()
