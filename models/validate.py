"""Measures policies on the validation packages, which are there to choose among them."""

import argparse
from statistics import geometric_mean

from corpus import new_builder, packages
from mlgoc.train.builder import Setup
from mlgoc.train.decisions import DECISIONS
from mlgoc.train.plugin import read_entry
from mlgoc.train.report import change


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run validate", description=__doc__)
    parser.add_argument("policies", nargs="*", help="default: those that ship")
    parser.add_argument("--lto", action="store_true")
    arguments = parser.parse_args()
    builder = new_builder()
    entries = [read_entry(word) for word in arguments.policies]
    setup = builder.setup(entries or [builder.kit.shipped(each) for each in DECISIONS.values()])
    ratios = []
    for package in packages("validation"):
        program = package.program(builder, "x86-64", arguments.lto, is_wide=not arguments.lto)
        ratios.append(builder.size(program, setup) / builder.size(program, Setup()))
        print(f"{package.name:14} {change(ratios[-1])}", flush=True)
    print(f"geometric mean {change(geometric_mean(ratios))}")


if __name__ == "__main__":
    main()
