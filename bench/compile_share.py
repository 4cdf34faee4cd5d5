"""Measures the share of clang's time that the policies take, on the SQLite amalgamation."""

import argparse
import os
import re
import resource
from pathlib import Path

from bench.programs import CLANG, add_policy_options, policy_flags, sqlite_amalgamation
from bench.workspace import Failure, run

ADVISORS = {
    "mlgo-model": "inlining",
    "regalloc-mlgo-model": "eviction",
    "regalloc-priority-mlgo-model": "priority",
}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_once(source: Path, flags: list[str]) -> tuple[float, str]:
    """clang's CPU time, and what it printed."""
    start = children_seconds()
    output = run(CLANG, *flags, "-c", source, "-o", os.devnull).stderr
    return children_seconds() - start, output


def cost(option: str, output: str) -> tuple[int, float]:
    """The queries and seconds that -mlgo-stats gives for one advisor."""
    rows = re.findall(rf"^-{option}=.*: (\d+) queries in (\d+) ns$", output, re.MULTILINE)
    return sum(int(row[0]) for row in rows), sum(int(row[1]) for row in rows) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.compile_share", description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    add_policy_options(parser)
    options = parser.parse_args()
    source, plain = sqlite_amalgamation(), [f"-O{options.level}"]
    advised = [*plain, *policy_flags(options), "-mllvm", "-mlgo-stats"]

    stock_runs, runs = [], []
    for _ in range(options.runs):
        stock_runs.append(compile_once(source, plain)[0])
        runs.append(compile_once(source, advised))
    total = min(seconds for seconds, _ in runs)
    print(f"{plain[0]}: {total:.2f} s of CPU with the policies, {min(stock_runs):.2f} s without\n")
    print("| advisor | queries | time | per query | share |\n|---|--:|--:|--:|--:|")
    for option, title in ADVISORS.items():
        queries, seconds = min(cost(option, output) for _, output in runs)
        if queries:
            print(
                f"| {title} | {queries:,} | {seconds * 1e3:.1f} ms "
                f"| {seconds / queries * 1e6:.2f} µs | {seconds / total:.3%} |"
            )


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        raise SystemExit(failure) from None
