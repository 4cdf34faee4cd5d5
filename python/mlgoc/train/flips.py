"""Measures what single inlining decisions are worth, many in each build.

A program is built under a policy, and again with some decisions flipped, chosen so that they
reach different functions. The change in those functions' linked sizes is each flip's own doing.
A flip is for a `call_key`, so it holds in every file of the program.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from .channel import QUERY
from .decisions import PHASES
from .network import COLUMN, column
from .sizes import Sizes
from .tosa_writer import Array

Plan = dict[int, bool]  # the answer for each `call_key`
Graph = defaultdict[int, set[int]]

# Copying more instructions than this never pays, and takes long to compile.
MOST_COPIED = 600


class Run:
    """A build of a program, with every query to the policy."""

    def __init__(self, sizes: Sizes, modules: list[Array]) -> None:
        queries = np.concatenate([np.zeros(0, QUERY), *modules])
        self.sizes = sizes
        self.features, self.scores, self.answers = (queries[name] for name in QUERY.names or ())
        self.modules = np.repeat(np.arange(len(modules)), [len(each) for each in modules])
        callers, callees = (self.column(name).tolist() for name in ("caller_id", "callee_id"))
        self.calls: list[tuple[int, int]] = list(zip(callers, callees, strict=True))
        self.inlined = Counter(self.calls[index] for index in np.flatnonzero(self.answers))
        self.by_key: defaultdict[int, list[int]] = defaultdict(list)
        keys = self.column("call_key").tolist()
        for index in np.flatnonzero(self.column("is_caller_for_size")).tolist():
            self.by_key[keys[index]].append(index)

    def column(self, name: str) -> Array:
        return column(self.features, name)


@dataclass
class Outcome:
    key: int
    answer: bool
    saved: float  # bytes
    region: set[int]  # the functions that it reached
    features: Array  # of the queries that it turned on
    shares: Array  # of each of them in `saved`


def is_final(features: Array) -> bool:
    """Before an LTO link, a call that is left can still be inlined later, when more is known.

    A network that decides there does harm, so only measured answers differ from LLVM's.
    """
    return any(column(features, "lto_phase") == phases[-1] for phases in PHASES.values())


def _graph(edges: Iterable[tuple[int, int]]) -> Graph:
    graph: Graph = defaultdict(set)
    for start, end in edges:
        graph[start].add(end)
    return graph


def _reachable(graph: Graph, starts: Iterable[int]) -> set[int]:
    reached = set(starts)
    frontier = set(reached)
    while frontier:
        frontier = {end for start in frontier for end in graph[start]} - reached
        reached |= frontier
    return reached


def plans(
    base: Run, count: int, tries: Mapping[int, int], only_final: bool, rng: np.random.Generator
) -> list[Plan]:
    """Sets of flips that should not meet. Doubtful decisions come first, and the less tried."""
    hosts = _graph((callee, caller) for caller, callee in base.inlined)
    costs = base.column("cost_estimate") // 5
    candidates = []
    for key, indices in base.by_key.items():
        chosen = indices[rng.integers(len(indices))]
        if only_final and not is_final(base.features[chosen]):
            continue
        answer = not base.answers[chosen]
        turned = [index for index in indices if base.answers[index] != answer]
        uses = base.features[chosen, COLUMN["callee_uses_left"]]
        if answer and uses > 1 and costs[chosen] * len(turned) > MOST_COPIED:
            continue
        reach = _reachable(hosts, (base.calls[index][0] for index in turned))
        emitted = reach & base.sizes.functions.keys()
        if emitted:
            doubt = (math.exp(-abs(base.scores[chosen])) + 0.02) / math.sqrt(len(emitted))
            turn = rng.exponential(1 / doubt) * 10.0 ** min(tries.get(key, 0), 100)
            candidates.append((turn, key, answer, emitted | {base.calls[chosen][1]}))

    result: list[tuple[Plan, set[int]]] = [({}, set()) for _ in range(count)]
    for _, key, answer, reach in sorted(candidates):
        for plan, taken in result:
            if taken.isdisjoint(reach):
                plan[key] = answer
                taken |= reach
                break
    return [plan for plan, _ in result if plan]


def _regions(base: Run, other: Run) -> Graph:
    """Joins the functions whose sizes may have changed for one cause."""
    before, after = base.inlined, other.inlined
    hosts = _graph((callee, caller) for caller, callee in before + after)
    changed = _reachable(hosts, (caller for caller, _ in (before - after) + (after - before)))
    links = [(callee, caller) for callee in changed for caller in hosts[callee]]
    came_or_went = base.sizes.functions.keys() ^ other.sizes.functions.keys()
    links += [
        (callee, caller)
        for caller, callee in {*base.calls, *other.calls}
        if caller in changed and callee in came_or_went
    ]
    return _graph(links + [(end, start) for start, end in links])


def _deciding(run: Run, indices: list[int]) -> tuple[Array, Array]:
    """In each module, the first call of a removable callee decides for the others."""
    features, weights = run.features[indices], np.ones(len(indices))
    if features[0, COLUMN["is_callee_removable"]]:
        features = features[np.unique(run.modules[indices], return_index=True)[1]]
        weights = features[:, COLUMN["callee_uses_left"]]
    return features, weights / weights.sum()


def attribute(base: Run, other: Run, plan: Plan) -> Iterator[Outcome]:
    """The worth of each flip whose effects met no other's."""
    neighbours = _regions(base, other)
    regions = {}
    for key, answer in plan.items():
        turned = [index for index in base.by_key[key] if base.answers[index] != answer]
        if key in other.by_key:
            regions[key] = (
                turned,
                _reachable(neighbours, (base.calls[index][0] for index in turned)),
            )
    visits = Counter(function for _, region in regions.values() for function in region)
    before, after = base.sizes.functions, other.sizes.functions
    for key, (turned, region) in regions.items():
        if all(visits[function] == 1 for function in region):
            saved = math.fsum(before.get(each, 0) - after.get(each, 0) for each in region)
            yield Outcome(key, plan[key], saved, region, *_deciding(base, turned))
