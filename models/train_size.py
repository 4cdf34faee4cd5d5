"""Trains size.mlir by policy iteration, from LLVM's heuristic. See docs/size-policy.md.

Each round measures flipped decisions of the last policy, and fits the next to all that has been
measured. Rounds are kept, so a run that was stopped goes on where it was.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from corpus import WORK, Package, in_parallel, packages
from fit import fit
from flips import explore
from policy import Policy
from rollout import COLUMN, FEATURES, advisor_of, function_sizes, roll_out
from text_size import text_size
from tosa_writer import Array

from bench.programs import CLANG

SEED = 7
ROUNDS = 5
# What a measurement counts for, each round after the policy that it was made under.
AGEING = 0.7
# No one decision may outweigh more bytes than this.
HIGHEST_STAKE = 600
# Where LLVM's heuristic inlines it is seldom wrong, so there inlining is credited with these bytes.
HEAD_START = 5
BANNER = "An inlining policy for -Oz. See docs/size-policy.md.\nWritten by train_size.py."


def stock_objects(package: Package) -> list[Path]:
    for bitcode in package.bitcode():
        if not bitcode.with_suffix(".o").exists():
            command = [CLANG, "-Oz", "-w", "-c", bitcode.name]
            subprocess.run(command, cwd=bitcode.parent, check=True)
    return [bitcode.with_suffix(".o") for bitcode in package.bitcode()]


def function_weights(package: Package) -> dict[str, float]:
    """A linker keeps one copy of a C++ inline function, so the copies' bytes count for less."""
    copies = Counter(name for path in stock_objects(package) for name in function_sizes(path))
    return {name: (1 + 1 / count) / 2 for name, count in copies.items() if name.startswith("_Z")}


def measure(policy: Policy | None, turn: int, package: Package) -> Array:
    """A row for each measured decision: the features, then the bytes that inlining saved."""
    path = WORK / f"round-{turn}" / f"{package.name}.npy"
    if not path.exists():
        advise, weights = advisor_of(policy), function_weights(package)
        rows = [
            [*query, saved]
            for bitcode in package.bitcode()
            for query, saved in explore(
                bitcode, roll_out(bitcode, advise), advise, weights, f"{SEED} {turn} {bitcode.name}"
            )
        ]
        path.parent.mkdir(exist_ok=True)
        np.save(path, np.array(rows, np.float64).reshape(-1, len(FEATURES) + 1))
    return np.asarray(np.load(path))


def ratio(policy: Policy, package: Package) -> float:
    """The size of the package's code under the policy, over that from plain clang."""
    with tempfile.TemporaryDirectory() as scratch:
        objects = [Path(scratch, path.name) for path in stock_objects(package)]
        for bitcode, output in zip(package.bitcode(), objects, strict=True):
            roll_out(bitcode, advisor_of(policy), output)
        return text_size(objects).objects / text_size(stock_objects(package)).objects


def validate(policy: Policy) -> float:
    validation = packages("validation")
    ratios = in_parallel(partial(ratio, policy), validation)
    changes = [f"{each.name} {r - 1:+.1%}" for each, r in zip(validation, ratios, strict=True)]
    print(f"  validation {geometric_mean(ratios) - 1:+.2%}:", ", ".join(changes), flush=True)
    return geometric_mean(ratios)


def stakes_of(package: Package, rows: Array) -> Array:
    """A byte matters more to a small package."""
    size = text_size(stock_objects(package)).objects
    saved = rows[:, -1] + HEAD_START * rows[:, COLUMN["inlining_default"]]
    return np.asarray(np.clip(saved, -HIGHEST_STAKE, HIGHEST_STAKE) / np.sqrt(size))


def train(rounds: int) -> Policy:
    """The policy of the round that does best on the validation packages."""
    training = packages("training")
    queries, stakes = np.zeros((0, len(FEATURES)), np.int64), np.zeros(0)
    policy: Policy | None = None
    candidates = []
    for turn in range(rounds):
        measured = in_parallel(partial(measure, policy, turn), training)
        queries = np.concatenate([queries, *(rows[:, :-1].astype(np.int64) for rows in measured)])
        stakes = np.concatenate([AGEING * stakes, *map(stakes_of, training, measured)])
        print(f"round {turn}: {len(stakes):,} measured decisions", flush=True)
        checkpoint = WORK / f"round-{turn}" / "policy.npz"
        if not checkpoint.exists():
            fit(queries, stakes, np.random.default_rng([SEED, turn])).save(checkpoint)
        policy = Policy.load(checkpoint)
        candidates.append((validate(policy), policy))
    return min(candidates, key=lambda candidate: candidate[0])[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run train_size", description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="default: %(default)s")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent, metavar="DIRECTORY")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    policy = train(options.rounds)
    policy.save(options.output / "size.npz")
    (options.output / "size.mlir").write_text(policy.inliner_tosa(BANNER))


if __name__ == "__main__":
    main()
