"""Learns a policy for the register allocator, by an evolution strategy.

Allocation touches one function at a time. So each function gets its own random change to the
weights, and one build measures as many changes as the program has functions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from .builder import Builder, Product, Setup
from .linear import LinearPolicy, first_row, step_sizes
from .plugin import Entry
from .project import BITCODE, Program
from .sizes import Sizes
from .tosa_writer import Array

# Pairs of builds in a round.
PAIRS = 4
# In units of a term's step size: how far noise alone moves a weight in the first updates.
PACE = 0.3
# Chance moves a function's size in proportion to that size, so a large one's savings are divided by
# this power of it. They would otherwise be all that counts.
DAMPING = 0.6
# The outliner makes a function's size depend on the others.
ALONE = "-enable-machine-outliner=never"

Rows = dict[int, Array]  # by `function_id`


@dataclass
class AllocationState:
    history: dict[int, list[Array]]  # by target: its row after each update
    best: dict[int, tuple[float, Array]] = field(default_factory=dict)  # by function: size and row
    energy: dict[int, list[float]] = field(default_factory=dict)  # by target: of each update
    measurements: int = 0


@dataclass
class Prepared:
    """A program, compiled as far as the policy has no say."""

    program: Program
    objects: list[Product]
    sizes: Sizes  # under the starting policy

    def key(self, function: int) -> int:
        return function ^ self.program.target

    def functions(self) -> list[int]:
        """Functions that the linker folds must stay alike, so they all keep the target's row."""
        return sorted(self.sizes.functions.keys() - self.sizes.shared)


class AllocationLearner:
    def __init__(
        self,
        builder: Builder,
        programs: Sequence[Program],
        others: Sequence[Entry],
        start: LinearPolicy,
        is_general: bool,
        seed: int,
        folder: Path,
    ) -> None:
        self._builder, self._start, self._is_general, self._seed = builder, start, is_general, seed
        self._steps = step_sizes(start.decision)
        path = folder / "start.mlir"
        path.write_text(start.to_tosa(""))
        setup = builder.setup([*others, Entry("start", path, start.decision, True)]).plus(ALONE)
        self._prepared = builder.jobs.map(
            lambda pair: self._prepare(pair[1], setup, folder / str(pair[0])), enumerate(programs)
        )

        functions = {p.key(each) for p in self._prepared for each in p.functions()}
        self._blank = dict.fromkeys(functions, np.zeros_like(self._steps))
        path.write_text(replace(start, remembered=self._blank).to_tosa("", takes_weights=True))
        self._setup = builder.setup([*others, Entry("trial", path, start.decision, True)]).plus(
            ALONE
        )

        rows = {each.target: start.by_target[each.target] for each in programs}
        self.state = AllocationState(
            {target: [row if row[0] else first_row(start.decision)] for target, row in rows.items()}
        )
        for prepared in self._prepared:
            usual = rows[prepared.program.target]
            tried = {
                each: start.remembered.get(prepared.key(each), usual)
                for each in prepared.functions()
            }
            self._note(tried, prepared.sizes)

    def _prepare(self, program: Program, setup: Setup, folder: Path) -> Prepared:
        folder.mkdir()

        def optimise(index: int) -> Product:
            flags = BITCODE if program.units[index].lto == "none" else ()
            return self._builder.compile(program, index, setup, folder, *flags)

        objects = self._builder.jobs.map(optimise, range(len(program.units)))
        program = replace(program, bitcode=tuple(each.path for each in objects))
        return Prepared(program, objects, self._finish(program, objects, setup))

    def _finish(self, program: Program, objects: list[Product], setup: Setup) -> Sizes:
        def generate(index: int) -> Product:
            if program.units[index].lto != "none":
                return objects[index]
            return self._builder.compile(
                program, index, setup, folder, "-Xclang=-disable-llvm-passes"
            )

        with self._builder.scratch() as folder:
            finished = self._builder.jobs.map(generate, range(len(objects)))
            return self._builder.link(program, finished, setup, folder)[0]

    def _build(self, prepared: Prepared, rows: Mapping[int, Array]) -> Sizes:
        keyed = {prepared.key(function): row for function, row in rows.items()}
        policy = LinearPolicy(self._start.decision, self._by_target(), self._blank | keyed)
        with self._builder.scratch() as folder:
            policy.table().tofile(folder / "weights")
            setup = self._setup.plus(f"-mlgo-weights={folder / 'weights'}")
            return self._finish(prepared.program, prepared.objects, setup)

    def _by_target(self) -> Array:
        """The mean of the later updates, which has less noise than the last."""
        table = self._start.by_target.copy()
        for target, rows in self.state.history.items():
            table[target] = np.mean(rows[len(rows) // 2 :], axis=0)
        return table

    def _note(self, rows: Rows, sizes: Sizes) -> None:
        if self._is_general:
            return
        for function, row in rows.items():
            size = sizes.functions.get(function, np.inf) if function not in sizes.shared else np.inf
            if size < self.state.best.get(function, (np.inf, row))[0]:
                self.state.best[function] = size, row

    def _update(self, target: int, changes: Array, savings: Array) -> None:
        if savings.any():
            limit = np.quantile(abs(savings[savings != 0]), 0.95, method="higher")
            savings = np.clip(savings, -limit, limit)
            history, energy = self.state.history[target], self.state.energy.setdefault(target, [])
            # A program that has more to tell moves the weights further.
            energy.append(float(savings @ savings))
            pace = PACE / np.sqrt((1 + len(history) / 40) * np.mean(energy))
            step = pace * self._steps * (savings @ changes)
            history.append((history[-1] + step).astype(np.float32))

    def _pair(
        self, prepared: Prepared, is_local: bool, rng: np.random.Generator
    ) -> tuple[Array, list[tuple[Rows, Sizes]]]:
        """Builds with a change to each function's weights, and with the opposite one."""
        functions = prepared.functions()
        centres = np.tile(self.state.history[prepared.program.target][-1], (len(functions), 1))
        changes = rng.normal(size=centres.shape)
        if is_local:
            changes *= np.exp(rng.uniform(-1, 1.5, (len(functions), 1)))
            for index, function in enumerate(functions):
                if (row := self.state.best[function][1])[0]:
                    centres[index] = row
        sides = [
            dict(zip(functions, centres + sign * self._steps * changes, strict=True))
            for sign in (1, -1)
        ]
        return changes, self._builder.jobs.map(
            lambda rows: (rows, self._build(prepared, rows)), sides
        )

    def round(self, number: int) -> dict[str, int]:
        """Returns, for each program that took part, about what its size would be now."""
        rng = np.random.default_rng([self._seed, number])
        order = np.random.default_rng(self._seed).permutation(len(self._prepared))
        turns = range(number * PAIRS, (number + 1) * PAIRS)
        # On the project itself, most pairs search around each function's own best row.
        work = [
            (self._prepared[order[turn % len(order)]], not self._is_general and rng.random() < 0.7)
            for turn in turns
        ]
        results = self._builder.jobs.map(
            lambda job: self._pair(*job[0], job[1]), zip(work, rng.spawn(PAIRS), strict=True)
        )
        totals = {}
        for (prepared, is_local), (changes, sides) in zip(work, results, strict=True):
            functions, start = prepared.functions(), prepared.sizes.functions
            up, down = (
                np.array([sizes.functions.get(each, np.nan) for each in functions])
                for _, sizes in sides
            )
            self.state.measurements += 2 * len(functions)
            for side in sides:
                self._note(*side)
            if functions and not is_local:
                savings = np.nan_to_num((down - up) / (down + up + 1) ** DAMPING)
                self._update(prepared.program.target, changes, savings)
            now = (
                (up + down) / 2 if self._is_general else [self.state.best[f][0] for f in functions]
            )
            saved = np.nansum(np.array([start[each] for each in functions]) - now)
            totals[prepared.program.name] = -round(saved)
        return totals

    def policy(self) -> LinearPolicy:
        table, remembered = self._by_target(), {}
        for prepared in [] if self._is_general else self._prepared:
            row = table[prepared.program.target]
            sizes = self._build(prepared, dict.fromkeys(prepared.functions(), row)).functions
            for function in prepared.functions():
                if self.state.best[function][0] < sizes.get(function, 0):
                    remembered[prepared.key(function)] = self.state.best[function][1]
        return LinearPolicy(self._start.decision, table, remembered)
