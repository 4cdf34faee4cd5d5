"""Checks on the parts of training: parts.py CHECK ARGUMENT..."""

import os
import re
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from mlgoc import commands
from mlgoc.train import flips, inlining, project
from mlgoc.train.builder import Builder
from mlgoc.train.fit import QUICK, THOROUGH, fit
from mlgoc.train.jobs import Jobs
from mlgoc.train.network import COLUMN, FEATURES, InliningPolicy
from mlgoc.train.plugin import Kit
from mlgoc.train.session import is_gain
from mlgoc.train.sizes import function_id


def attribution(database, *callees):
    """Flips that are made together are each found to be worth what they are worth alone."""
    jobs, work = Jobs(1), Path.cwd()
    builder = Builder(project.Toolchain.find("clang", jobs), Kit.find(None), jobs, work)
    program = project.load_program(
        Path(database), re.compile(""), [], work, builder.toolchain, jobs
    )
    plugin = builder.setup([]).plugin

    def build(plan):
        setup = inlining.Setup(plugin, (), inlining.advisor(InliningPolicy(), plan, {}))
        with builder.scratch() as folder:
            objects = builder.compile_all(program, setup, folder)
            return flips.Run(*builder.link(program, objects, setup, folder))

    base = build({})
    firsts = [base.column("callee_id").tolist().index(function_id(name)) for name in callees]
    plan = {int(base.column("call_key")[index]): not base.answers[index] for index in firsts}
    for name, outcome in zip(callees, flips.attribute(base, build(plan), plan), strict=True):
        alone = build({outcome.key: outcome.answer})
        smaller = sum(base.sizes.functions.values()) - sum(alone.sizes.functions.values())
        # The last entry of an unwind table is padded, and so are sections.
        assert abs(outcome.saved - smaller) <= 4, (name, outcome.saved, smaller)
        assert abs(base.sizes.total - alone.sizes.total - smaller) <= 8, name
        print(name, "saves" if (outcome.saved > 0) == outcome.answer else "costs")


def fitting():
    """The policy follows the bytes, not the majority."""
    rng = np.random.default_rng(0)
    features = np.zeros((2000, len(FEATURES)), np.int64)
    users = features[:, COLUMN["callee_uses_left"]] = rng.integers(1, 4, len(features))
    stakes = np.where(rng.random(len(features)) < 0.8, 10.0, np.where(users == 2, -200, -10))
    answers = set()
    for recipe in QUICK, replace(THOROUGH, members=2):
        policy = fit(InliningPolicy(), features, stakes, np.ones(len(stakes)), rng, recipe)
        answers.add(tuple(np.unique(users[replace(policy, scope={(0, 0)}).scores(features) > 0])))
    (answer,) = answers
    print("inlines at", *answer)


def verdicts():
    """A gain that one program's loss nearly undoes is none for other code."""
    mixed, steady = [0.99, 0.99, 1.012], [0.997, 0.998, 0.996]
    assert is_gain(mixed, False) and not is_gain(mixed, True)
    assert is_gain(steady, True) and is_gain([0.99], True)
    assert not is_gain([0.9995] * 3, True) and not is_gain([1.0], False)


def refusals(path):
    """Runs each line as a command, all in this process, since starting Python takes long."""
    for line in Path(path).read_text().splitlines():
        sys.argv = ["mlgoc", *shlex.split(os.path.expandvars(line))]
        assert commands.main() == 1, line


def flags(database):
    for unit in project.read_units(Path(database), re.compile("")):
        print(unit.source.name, unit.lto, *unit.flags[: -len(project.ADDED)])


globals()[sys.argv[1]](*sys.argv[2:])
