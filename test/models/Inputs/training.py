"""Checks on the parts of training: training.py CHECK ARGUMENT..."""

import sys
from pathlib import Path

import fit
import flips
import numpy as np
import train_size
from policy import Policy
from rollout import COLUMN, FEATURES, advisor_of, heuristic, roll_out


def write(weights):
    print(Policy.load(Path(weights)).inliner_tosa(train_size.BANNER), end="")


def compile_under(weights, bitcode, output):
    roll_out(Path(bitcode), advisor_of(Policy.load(Path(weights))), Path(output))


def attribution(bitcode):
    """Flips that are made together are each found to be worth what they are worth alone."""
    base = roll_out(Path(bitcode), heuristic)
    identities, first_calls = flips.Identities(), {}
    for query, (_, callee) in zip(base.queries, base.calls, strict=True):
        first_calls.setdefault(callee, identities.next(query))

    def flipped(plan):
        flipper = flips.Flipper(heuristic, plan)
        return roll_out(Path(bitcode), flipper), flipper.flipped

    together, marks = flipped(set(first_calls.values()))
    samples = list(flips.attribute(base, together, marks, {}))
    callees = [callee for (_, callee), mark in zip(together.calls, marks, strict=True) if mark]
    for callee, identity in sorted(first_calls.items()):
        saved = sum(s for (_, s), name in zip(samples, callees, strict=True) if name == callee)
        alone, marks = flipped({identity})
        smaller = sum(base.sizes.values()) - sum(alone.sizes.values())
        assert saved == smaller * alone.advice[marks.index(True)], (callee, saved, smaller)
        print(callee, "saves" if saved > 0 else "costs", "over", callees.count(callee))


def fitting():
    """The policy follows the bytes, not the majority."""
    rng = np.random.default_rng(0)
    queries = np.zeros((4000, len(FEATURES)), np.int64)
    users = queries[:, COLUMN["callee_users"]] = rng.integers(1, 4, len(queries))
    rare_loss = np.where(users == 2, -200, -10)
    stakes = np.where(rng.random(len(queries)) < 0.8, 10.0, rare_loss)
    fit.STEPS = 400
    advise = advisor_of(fit.fit(queries, stakes, rng))
    print("inlines at", *(n for n in (1, 2, 3) if advise(queries[users == n][0]) > 0))


globals()[sys.argv[1]](*sys.argv[2:])
