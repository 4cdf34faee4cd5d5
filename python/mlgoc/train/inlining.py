"""Learns what to inline, by policy iteration on measured flips."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .builder import Builder, Product, Setup
from .channel import Advisor
from .decisions import PHASES
from .fit import QUICK, THOROUGH, Recipe, fit
from .flips import Outcome, Plan, Run, attribute, is_final, plans
from .network import COLUMN, InliningPolicy
from .project import Program
from .tosa_writer import Array

# Builds of each program in a round, beside the one without flips.
TRIALS, GENERAL_TRIALS = 8, 4
# A general round ends with a fit, so it takes enough programs to be worth one.
GENERAL_PROGRAMS = 4
# What the plugin allows a trained policy, which it cannot know the channel to be.
ROOM = "-ml-advisor-size-increase-threshold=20"
FOR_SIZE, KEY, USUAL = (COLUMN[n] for n in ("is_caller_for_size", "call_key", "inlining_default"))


@dataclass
class Samples:
    features: Array
    stakes: Array  # the bytes that inlining saves


@dataclass
class InliningState:
    policy: InliningPolicy
    samples: list[Samples] = field(default_factory=list)  # of each round
    tries: Counter[int] = field(default_factory=Counter)  # by `call_key`
    measurements: int = 0


def _samples(outcomes: Sequence[Outcome]) -> Samples:
    stakes = [(each.saved if each.answer else -each.saved) * each.shares for each in outcomes]
    return Samples(np.concatenate([each.features for each in outcomes]), np.concatenate(stakes))


def advisor(policy: InliningPolicy, plan: Plan, known: dict[bytes, float]) -> Advisor:
    """`known` holds the scores that have been worked out for the policy's network."""
    forced = {**policy.remembered, **plan}

    def advise(features: Array) -> tuple[float, bool]:
        if not features[FOR_SIZE]:
            return 0, bool(features[USUAL])
        inputs = features[:FOR_SIZE].tobytes()
        if (score := known.get(inputs)) is None:
            score = known[inputs] = float(policy.scores(features))
        return score, forced.get(int(features[KEY]), score > 0)

    return advise


class InliningLearner:
    def __init__(
        self,
        builder: Builder,
        programs: Sequence[Program],
        others: Setup,
        start: InliningPolicy,
        is_general: bool,
        seed: int,
    ) -> None:
        self._builder, self._programs, self._setup = builder, programs, others.plus(ROOM)
        self._start, self._is_general, self._seed = start, is_general, seed
        self.state = InliningState(replace(start, remembered={}) if is_general else start)

    def _build(self, program: Program, policy: InliningPolicy) -> Run:
        return self._explore(program, policy, 0, np.random.default_rng(0))[0]

    def _explore(
        self, program: Program, policy: InliningPolicy, trials: int, rng: np.random.Generator
    ) -> tuple[Run, list[Outcome], list[int]]:
        """Builds under the policy, and then with flips. Also returns the keys that were tried."""
        builder, known = self._builder, dict[bytes, float]()

        def trial(plan: Plan) -> list[Outcome]:
            flipped = replace(self._setup, advise=advisor(policy, plan, known))

            def compile_if_reached(index: int) -> Product:
                keys = (module["features"][:, KEY].tolist() for module in objects[index].queries)
                if all(plan.keys().isdisjoint(each) for each in keys):
                    return objects[index]
                return builder.compile(program, index, flipped, folder)

            with builder.scratch() as folder:
                again = builder.jobs.map(compile_if_reached, range(len(objects)))
                return list(
                    attribute(base, Run(*builder.link(program, again, flipped, folder)), plan)
                )

        with builder.scratch() as first:
            setup = replace(self._setup, advise=advisor(policy, {}, known))
            objects = builder.compile_all(program, setup, first)
            base = Run(*builder.link(program, objects, setup, first))
            planned = plans(base, trials, self.state.tries, self._is_general, rng) if trials else []
            outcomes = [each for found in builder.jobs.map(trial, planned) for each in found]
        return base, outcomes, [key for plan in planned for key in plan]

    def _fitted(self, rng: np.random.Generator, recipe: Recipe = QUICK) -> InliningPolicy:
        policy, samples = self.state.policy, self.state.samples
        if not any(each.stakes.any() for each in samples):
            return policy
        features = np.concatenate([each.features for each in samples])
        stakes = np.concatenate([each.stakes for each in samples])
        # What was measured under earlier policies counts for less.
        ages = np.linspace(1, 0.4, len(samples))[::-1]
        weights = np.repeat(ages, [len(each.stakes) for each in samples])
        scope = {(each.target, PHASES[each.lto][-1]) for each in self._programs}
        fitted = fit(self._start, features, stakes, weights, rng, recipe)
        return replace(fitted, scope=policy.scope | scope, remembered=policy.remembered)

    def _with_gains(self, outcomes: list[Outcome], share: float) -> InliningPolicy:
        """The policy, remembering the best of the flips that paid and that do not meet."""
        gains = sorted((each for each in outcomes if each.saved > 0), key=lambda each: -each.saved)
        remembered, taken = dict(self.state.policy.remembered), set[int]()
        for outcome in gains[: math.ceil(len(gains) * share)]:
            if taken.isdisjoint(outcome.region):
                remembered[outcome.key] = outcome.answer
                taken |= outcome.region
            else:
                self.state.tries[outcome.key] -= 1
        return replace(self.state.policy, remembered=remembered)

    def _adopt_if_smaller(self, policy: InliningPolicy, sizes: list[int]) -> bool:
        """Keeps `sizes` those of the state's policy."""
        runs = self._builder.jobs.map(lambda each: self._build(each, policy), self._programs)
        totals = [run.sizes.total for run in runs]
        is_smaller = math.prod(totals) < math.prod(sizes)
        if is_smaller:
            self.state.policy, sizes[:] = policy, totals
        return is_smaller

    def _programs_of(self, number: int) -> list[Program]:
        count = len(self._programs)
        if not self._is_general or count <= GENERAL_PROGRAMS:
            return list(self._programs)
        order = np.random.default_rng(self._seed).permutation(count)
        turns = range(number * GENERAL_PROGRAMS, (number + 1) * GENERAL_PROGRAMS)
        return [self._programs[order[turn % count]] for turn in turns]

    def round(self, number: int) -> dict[str, int]:
        """Returns the latest size of each program that took part."""
        state, programs = self.state, self._programs_of(number)
        rng = np.random.default_rng([self._seed, number])
        trials = GENERAL_TRIALS if self._is_general else TRIALS
        results = self._builder.jobs.map(
            lambda pair: self._explore(pair[0], state.policy, trials, pair[1]),
            zip(programs, rng.spawn(len(programs)), strict=True),
        )
        sizes = [base.sizes.total for base, _, _ in results]
        outcomes = [outcome for _, found, _ in results for outcome in found]
        state.measurements += len(outcomes)
        final = [each for each in outcomes if is_final(each.features[0])]
        state.samples += [_samples(final)] if final else []
        state.tries.update(key for _, _, tried in results for key in tried)
        if self._is_general:
            state.policy = self._fitted(rng)
        else:
            # A new network upsets what is remembered, so it is tried less and less often.
            is_refitted = (number + 1).bit_count() == 1
            is_new = is_refitted and self._adopt_if_smaller(self._fitted(rng), sizes)
            for share in 1, 0.3:
                policy = self._with_gains(outcomes, share)
                if policy.remembered == state.policy.remembered:
                    break
                if self._adopt_if_smaller(policy, sizes) or is_new:
                    break
        return {program.name: size for program, size in zip(programs, sizes, strict=True)}

    def policy(self) -> InliningPolicy:
        """Training is bold, to find things out. On code that it has not seen, caution pays."""
        if not self._is_general:
            return self.state.policy
        return replace(self._fitted(np.random.default_rng(self._seed), THOROUGH), is_cautious=True)
