"""Measures what single inlining decisions are worth, many in each compilation.

A module is compiled under a policy, and again with some decisions flipped, chosen so that they
reach different functions. The change in those functions' sizes is each flip's own doing.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np
from rollout import COLUMN, FEATURES, Advisor, Rollout, roll_out
from tosa_writer import Array

TRIES = 6
# Another compilation must bring one flip for each so many bytes of code.
BYTES_PER_FLIP = 2000

# A query is recognised in another compilation by the features that distant flips leave alone,
# and by how many queries with the same ones came before it.
LOCAL = np.array([COLUMN[name] for name in FEATURES if name not in ("node_count", "edge_count")])
OF_CALLEE = np.array(
    [COLUMN[name] for name in ("callee_basic_block_count", "callee_users", "cost_estimate")]
)
Identity = tuple[bytes, int]

# A query's features, and the bytes that inlining saved.
Sample = tuple[Array, float]


class Identities:
    def __init__(self) -> None:
        self._seen: Counter[bytes] = Counter()

    def next(self, query: Array) -> Identity:
        features = query[LOCAL].tobytes()
        self._seen[features] += 1
        return features, self._seen[features]


class Flipper:
    """An advisor that contradicts another on the planned queries."""

    def __init__(self, advise: Advisor, plan: set[Identity]) -> None:
        self._advise, self._plan, self._identities = advise, plan, Identities()
        self._refusals: Counter[bytes] = Counter()
        self.flipped: list[bool] = []

    def __call__(self, query: Array) -> float:
        inline = self._advise(query) > 0
        flip = self._identities.next(query) in self._plan
        # A policy that refused one call would refuse the callee's others, which look the same.
        callee = query[OF_CALLEE].tobytes()
        if inline and flip:
            self._refusals[callee] = query[COLUMN["callee_users"]] - 1
        elif inline and self._refusals[callee]:
            self._refusals[callee] -= 1
            flip = True
        self.flipped.append(flip)
        return 1.0 if inline != flip else -1.0


def inlined(rollout: Rollout) -> list[tuple[str, str]]:
    return [call for call, advice in zip(rollout.calls, rollout.advice, strict=True) if advice > 0]


def graph_of(edges: Iterable[tuple[str, str]]) -> defaultdict[str, set[str]]:
    graph = defaultdict(set)
    for start, end in edges:
        graph[start].add(end)
    return graph


def reachable(graph: Mapping[str, set[str]], starts: Iterable[str]) -> set[str]:
    reached = set(starts)
    frontier = set(reached)
    while frontier:
        frontier = {end for start in frontier for end in graph[start]} - reached
        reached |= frontier
    return reached


def plans(base: Rollout, rng: random.Random) -> Iterator[set[Identity]]:
    """Sets of flips that should not meet. Doubtful decisions come first, and none comes twice."""
    hosts = graph_of((callee, caller) for caller, callee in inlined(base))
    identities = Identities()
    candidates = []
    for query, advice, (caller, callee) in zip(base.queries, base.advice, base.calls, strict=True):
        reach = reachable(hosts, [callee] if advice > 0 else [caller])
        if query[COLUMN["callee_users"]] <= 3:
            reach.add(callee)
        # A callee's calls are much alike, so they share its turn.
        doubt = (math.exp(-abs(advice) / 2) + 0.01) / math.sqrt(query[COLUMN["callee_users"]])
        candidates.append((rng.expovariate(doubt), identities.next(query), reach))
    waiting = [candidate[1:] for candidate in sorted(candidates) if candidate[0] < 40]
    while waiting:
        plan: set[Identity] = set()
        taken: set[str] = set()
        for identity, reach in waiting:
            if taken.isdisjoint(reach):
                plan.add(identity)
                taken |= reach
        yield plan
        waiting = [candidate for candidate in waiting if candidate[0] not in plan]


def attribute(
    base: Rollout, other: Rollout, flipped: list[bool], weights: Mapping[str, float]
) -> Iterator[Sample]:
    """The worth of each flip whose effects met no other's. `weights` discounts some functions."""
    before, after = Counter(inlined(base)), Counter(inlined(other))
    hosts = graph_of((callee, caller) for caller, callee in before + after)
    changed = reachable(hosts, (caller for caller, _ in (before - after) + (after - before)))
    links = [(callee, caller) for callee in changed for caller in hosts[callee]]
    links += [
        (callee, caller)
        for caller, callee in base.calls + other.calls
        if caller in changed and (callee in base.sizes) != (callee in other.sizes)
    ]
    neighbours = graph_of(links + [(end, start) for start, end in links])

    flips = np.flatnonzero(flipped).tolist()
    while flips:
        region = reachable(neighbours, [other.calls[flips[0]][0]])
        here = [index for index in flips if other.calls[index][0] in region]
        flips = [index for index in flips if other.calls[index][0] not in region]
        if len({(other.calls[index][1], other.advice[index]) for index in here}) == 1:
            saved = math.fsum(
                weights.get(name, 1) * (base.sizes.get(name, 0) - other.sizes.get(name, 0))
                for name in region
            )
            for index in here:
                yield other.queries[index], saved * other.advice[index] / len(here)


def explore(
    bitcode: Path, base: Rollout, advise: Advisor, weights: Mapping[str, float], seed: str
) -> Iterator[Sample]:
    """What a few more compilations teach about `base`, the module's rollout under `advise`."""
    if not base.calls:
        return
    for plan in islice(plans(base, random.Random(seed)), TRIES):
        if len(plan) < 1 + sum(base.sizes.values()) / BYTES_PER_FLIP:
            return
        flipper = Flipper(advise, plan)
        other = roll_out(bitcode, flipper)
        if other.calls:
            yield from attribute(base, other, flipper.flipped, weights)
