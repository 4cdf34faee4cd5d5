"""The register allocator's policies as TOSA: a weighted sum of terms, with a row of weights for
each target, and for each function that is remembered by name.

A row's first weight is 1 if the row decides, and 0 if LLVM does.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from .decisions import EVICTION, PRIORITY, TARGETS, Decision
from .tosa_writer import Array, Function, Value, read_parameters

SLOTS = 33
# For each term: its weight at the start, and the size of a change to it that is worth trying.
Terms = Mapping[str, tuple[float, float]]

# What the plugin counts of a range's uses, with a typical value of each.
USES = {
    **{"instructions": 3, "definitions": 1, "constant_definitions": 0, "copies": 1},
    **{"fixed_copies": 0, "fixed_sources": 0, "memory_accesses": 1, "addresses": 0},
    **{"narrow_uses": 1, "tied_uses": 0, "blocks": 1, "calls_crossed": 0, "length": 12},
}
# A range's priority sums the logarithms of these features, each divided by a typical value.
TYPICAL = {
    **USES,
    **{"default_rank": 200, "segments": 1, "position": 35, "register_bits": 45},
    **{"class_priority": 0, "has_hint": 0, "stage": 1, "is_deferred": 0},
}
# Where the search starts. LLVM takes a block's ranges in order and the others by length. For size,
# those with many uses come first: they get the registers that are shortest to name.
LOCAL = {
    **{"default_rank": 1.1, "class_priority": 0.8, "is_deferred": -20.0, "instructions": 1.3},
    **{"copies": 0.6, "narrow_uses": 0.8, "addresses": 0.6, "constant_definitions": 0.6},
    **{"tied_uses": -0.6},
}
GLOBAL = {
    **{"default_rank": 0.2, "class_priority": 1.0, "is_deferred": -16.0, "instructions": 1.9},
    **{"memory_accesses": 1.1, "narrow_uses": 0.8, "blocks": 0.5, "length": -0.7},
    **{"calls_crossed": -0.4, "segments": 0.4, "has_hint": 8.0},
}
CROSSING = {
    **{"instructions": 0.9, "copies": -1.4, "narrow_uses": 1.8, "memory_accesses": 0.5},
    **{"definitions": -0.4, "tied_uses": -0.5, "length": -0.4, "has_hint": -9.0},
}
RANGE_STEPS = dict.fromkeys(TYPICAL, 0.5) | {"default_rank": 0.25, "length": 0.25, "position": 0.25}
RANGE_STEPS |= {"has_hint": 1.5, "is_deferred": 3.0, "stage": 1.5, "register_bits": 1.2}
# A range is local to a block or global. One that crosses a call adds a third set of terms.
PRIORITY_TERMS: Terms = {
    **{
        f"{kind} {name}": (start.get(name, 0), RANGE_STEPS[name])
        for kind, start in {"local": LOCAL, "global": GLOBAL, "crossing": CROSSING}.items()
        for name in TYPICAL
    },
    "global": (1.5, 1.0),
    "crossing": (0.0, 1.0),
}

SLOT_COUNTS = (
    *("is_default", "is_high_register", "is_unused_callee_saved", "is_hint", "is_local"),
    *("is_free", "max_stage", "min_stage"),
)
# LLVM divides these by their largest value in the query.
SLOT_RATIOS = ("nr_broken_hints", "nr_rematerializable", "nr_urgent")
SLOT_WEIGHTS = ("use_def_density", "nr_defs_and_uses", "liverange_size")
HEAVIEST = 1000
SLOT_SUMS = ("movable_ranges", "stuck_ranges", *(f"stuck_{name}" for name in USES))
SLOT_TERMS = (*SLOT_COUNTS, *SLOT_RATIOS, *SLOT_WEIGHTS, *SLOT_SUMS)
# The last slot is the range that wants a register. These count once more for it.
OWN_TERMS = ("max_stage", "nr_rematerializable", *SLOT_SUMS[2:])
EVICTION_TERMS: Terms = {
    **dict.fromkeys(SLOT_TERMS, (0.0, 0.2)),
    **{f"own {name}": (0.0, 0.15) for name in OWN_TERMS},
    # LLVM evicts what is used least often. For size, it is what is used in the fewest places.
    **{"is_default": (1.0, 0.2), "min_stage": (0.3, 0.2), "use_def_density": (-0.45, 0.1)},
    **{"nr_defs_and_uses": (-1.3, 0.2), "liverange_size": (-0.3, 0.2)},
    **{"stuck_instructions": (-0.45, 0.2), "stuck_definitions": (-0.3, 0.2)},
    **{"stuck_addresses": (-0.5, 0.2), "stuck_length": (0.55, 0.1)},
    **{"own stuck_instructions": (-0.4, 0.15), "own stuck_copies": (-0.3, 0.15)},
    **{"own stuck_memory_accesses": (-0.3, 0.15), "own stuck_length": (-0.1, 0.07)},
    "evicts nothing": (0.8, 0.4),
    "evicts nothing for a cheaper register": (0.0, 0.4),
    "is_default for a cheaper register": (1.0, 0.6),
}


def _weighted(function: Function, terms: Value, row: Value) -> tuple[Value, Value]:
    """The sum of each row of `terms`, and whether the row of weights decides."""
    rows = terms.shape[0]
    padded = function.concat_last([function.constant(np.zeros((rows, 1), np.float32)), terms])
    first = function.row(
        function.reshape(row, row.shape[::-1]), function.constant(np.zeros(1, np.int32))
    )
    sums = function.sum_last(function.multiply(padded, row))
    return function.reshape(sums, (1, rows)), function.is_positive(first)


def _write_priority(function: Function, row: Value) -> Value:
    inputs = {
        name: function.reshape(function.input(name, (1,), "i64"), (1, 1))
        for name in (*TYPICAL, "is_global", "crosses_call", "default_priority")
    }
    values = function.cast(function.concat_last([inputs[name] for name in TYPICAL]), "f32")
    scales = function.constant(
        np.array([[1 / (1 + each) for each in TYPICAL.values()]], np.float32)
    )
    logarithms = function.unary("log", function.multiply(function.binary("add", values, 1), scales))
    is_global = function.is_positive(
        function.binary("add", inputs["is_global"], inputs["is_deferred"])
    )
    zero, crosses = function.scalar(0, logarithms), function.cast(inputs["crosses_call"], "f32")
    terms = [
        function.select(is_global, zero, logarithms),
        function.select(is_global, logarithms, zero),
        function.multiply(logarithms, crosses),
        function.cast(is_global, "f32"),
        crosses,
    ]
    score, decides = _weighted(function, function.concat_last(terms), row)
    steps = function.cast(function.multiply(score, 2**20), "i32")
    priority = function.binary("add", function.cast(steps, "i64"), 2**31)
    return function.reshape(function.select(decides, priority, inputs["default_priority"]), (1,))


def _write_eviction(function: Function, row: Value) -> Value:
    def column(name: str, element: str) -> Value:
        value = function.reshape(function.input(name, (1, SLOTS), element), (SLOTS, 1))
        return value if element == "f32" else function.cast(value, "f32")

    mask = function.input("mask", (1, SLOTS), "i64")

    def logarithm(name: str, element: str, least: float) -> Value:
        value = column(name, element)
        if element == "f32":
            # A range that cannot be spilled weighs infinitely much, which LLVM divides by itself.
            is_number = function.compare("equal", value, value)
            value = function.select(is_number, value, function.scalar(HEAVIEST, value))
        return function.unary("log", function.binary("add", value, least))

    named = {name: column(name, "i64") for name in SLOT_COUNTS}
    named |= {name: column(name, "f32") for name in SLOT_RATIOS}
    named |= {name: logarithm(name, "f32", 0.02) for name in SLOT_WEIGHTS}
    named |= {name: logarithm(name, "i64", 1) for name in SLOT_SUMS}
    seeks = function.input("seeks_cheaper_register", (1,), "i64")
    seeks = function.cast(function.reshape(seeks, (1, 1)), "f32")
    is_usual = named["is_default"]
    is_last = function.constant(np.eye(SLOTS, dtype=np.float32)[:, -1:])
    terms = [*named.values(), *(function.multiply(named[name], is_last) for name in OWN_TERMS)]
    terms += [is_last, function.multiply(is_last, seeks), function.multiply(is_usual, seeks)]
    scores, decides = _weighted(function, function.concat_last(terms), row)
    scores = function.select(decides, scores, function.reshape(is_usual, (1, SLOTS)))
    never = function.scalar(-np.inf, scores)
    return function.argmax_last(function.select(function.is_positive(mask), scores, never))


FORMS: Mapping[Decision, tuple[Terms, Callable[[Function, Value], Value]]] = {
    PRIORITY: (PRIORITY_TERMS, _write_priority),
    EVICTION: (EVICTION_TERMS, _write_eviction),
}


def first_row(decision: Decision) -> Array:
    return np.array([1, *(weight for weight, _ in FORMS[decision][0].values())], np.float32)


def step_sizes(decision: Decision) -> Array:
    return np.array([0, *(step for _, step in FORMS[decision][0].values())], np.float32)


@dataclass(frozen=True)
class LinearPolicy:
    decision: Decision
    by_target: Array
    remembered: Mapping[int, Array] = field(default_factory=dict)  # by `function_id ^ target`

    @classmethod
    def leaving_all_to_llvm(cls, decision: Decision) -> "LinearPolicy":
        return cls(decision, np.zeros((len(TARGETS), len(first_row(decision))), np.float32))

    def without(self, target: int, _lto: str) -> "LinearPolicy":
        rows = self.by_target.copy()
        rows[target] = 0
        return LinearPolicy(self.decision, rows)

    @classmethod
    def from_tosa(cls, decision: Decision, text: str) -> "LinearPolicy":
        found = read_parameters(text)
        keys = found.get("keys", np.zeros(0)).ravel().tolist()
        rows = found["rows"].reshape(len(TARGETS) + len(keys), len(first_row(decision)))
        return cls(
            decision, rows[: len(TARGETS)], dict(zip(keys, rows[len(TARGETS) :], strict=True))
        )

    def table(self) -> Array:
        rows = [*self.by_target, *(self.remembered[key] for key in sorted(self.remembered))]
        return np.array(rows, np.float32)

    def to_tosa(self, banner: str, *, takes_weights: bool = False) -> str:
        """With `takes_weights` the table is an input, so it can change without a rebuild."""
        function, rows = Function(), self.table()
        target = function.reshape(function.input("target", (1,), "i64"), (1, 1))
        index = function.clamped_index(target, len(TARGETS))
        if self.remembered:
            keys = function.parameter("keys", np.array([sorted(self.remembered)], np.int64))
            key = function.reshape(function.input("function_id", (1,), "i64"), (1, 1))
            place, is_known = function.find(keys, function.binary("bitwise_xor", key, target))
            index = function.select(is_known, function.binary("add", place, len(TARGETS)), index)
        if takes_weights:
            table = function.input("weights", rows.shape, "f32")
        else:
            function.comment(
                "\n".join(["Each row holds: whether it decides", *FORMS[self.decision][0]])
            )
            table = function.parameter("rows", rows)
        result = FORMS[self.decision][1](function, function.row(table, index))
        return function.text(self.decision.result, result, banner)
