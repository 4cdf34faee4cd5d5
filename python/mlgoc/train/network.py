"""The inlining policy, in NumPy and as TOSA.

It estimates the bytes that inlining saves: what goes with the callee, less what each copy adds.
Those are linear in the features, with weights for each target, so few measurements pin them down.
A small network corrects the estimate, and answers that were measured can be remembered by name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .decisions import INLINING, PHASES, TARGETS
from .tosa_writer import Array, Function, Value, read_parameters

# Those of LLVM's features that say something about the call, and not about the module.
LLVM_INPUTS = (
    *("sroa_savings", "sroa_losses", "load_elimination", "call_penalty", "call_argument_setup"),
    *("indirect_call_penalty", "jump_table_penalty", "case_cluster_penalty", "switch_penalty"),
    *("unsimplified_common_instructions", "num_loops", "dead_blocks", "simplified_instructions"),
    *("constant_args", "constant_offset_ptr_args", "callsite_cost", "last_call_to_static_bonus"),
    *("is_multiple_blocks", "callee_basic_block_count", "cost_estimate", "caller_users"),
    *("caller_basic_block_count", "callee_conditionally_executed_blocks", "callee_users"),
    *("is_callee_avail_external", "is_caller_avail_external"),
)
PLUGIN_INPUTS = (
    *("is_callee_local", "is_callee_link_once", "is_callee_removable", "callee_uses_left"),
    *("callee_code_size", "callee_calls", "callee_throwing_calls", "callee_landing_pads"),
    *("callee_memory_accesses", "callee_argument_accesses", "callee_global_operands"),
    *("callee_phis", "callee_stack_bytes", "has_callee_unwind_entry", "call_arguments"),
    *("call_stack_arguments", "call_forwarded_arguments", "is_call_invoke", "is_call_last"),
    *("is_call_in_cleanup", "is_result_tested", "is_caller_local", "is_caller_link_once"),
    *("caller_instructions", "caller_stack_bytes", "inlining_default"),
    *("callee_stores", "callee_constant_stores", "callee_passed_arguments", "callee_comparisons"),
    *("callee_arithmetic", "callee_real_operations", "callee_intrinsics", "callee_live_values"),
    *("callee_returned_constants", "callee_callers", "all_invokes", "all_cleanup_calls"),
    *("all_last_calls", "all_constant_arguments", "all_stack_arguments", "all_link_once_callers"),
    *("all_exported_callers", "is_result_unused", "call_live_values", "caller_calls"),
    *("caller_live_values", "is_callee_standard", "is_callee_template", "is_callee_structor"),
    *("has_callee_own_type", "callee_name_length", "callee_twins", "is_caller_standard"),
)
INPUTS = (*LLVM_INPUTS, *PLUGIN_INPUTS)
FEATURES = (
    *INPUTS,
    *("target", "lto_phase", "is_caller_for_size", "call_key", "caller_id", "callee_id"),
)
COLUMN = {name: index for index, name in enumerate(FEATURES)}
# Each of these values of a feature is an input of its own.
CASES = {"target": (1, 2, 3, 4), "lto_phase": (1, 2, 3, 4), "callee_uses_left": (1, 2)}
CASE_COLUMNS = np.array([COLUMN[name] for name, values in CASES.items() for _ in values])
CASE_VALUES = np.concatenate(list(CASES.values()))
WIDTH = len(INPUTS) + len(CASE_VALUES)
PHASE_COUNT = sum(map(len, PHASES.values()))

# The estimate's three parts count for each copy, for a removable callee, and for a link-once one.
PARTS = 3
# How much surer than not the policy must be, to differ from LLVM.
MARGIN = 0.25
# A cautious policy also wants to save this many bytes for each copy.
CAUTION = 2
# To inline a link-once callee that LLVM would not, it wants this many more for each unit of its
# size: a program with more files than training saw is more likely to keep it anyway.
RISK = 0.6
# The network sees no estimate that is further from zero.
LARGEST_ESTIMATE = 5

Layers = list[tuple[Array, Array]]  # weights[inputs, outputs] and bias; ReLU between layers


def column(features: Array, name: str) -> Array:
    return features[..., COLUMN[name]]


def plain_inputs(features: Array) -> Array:
    """From rows of FEATURES: the INPUTS, and then the CASES."""
    cases = features[..., CASE_COLUMNS] == CASE_VALUES
    return np.concatenate([features[..., : len(INPUTS)], cases], -1, dtype=np.float32)


def parts_and_scale(features: Array) -> tuple[Array, Array]:
    """How many times each part counts, and roughly how many bytes are in doubt."""
    is_removable = column(features, "is_callee_removable")
    copies = np.where(is_removable, column(features, "callee_uses_left"), 1)
    is_link_once = is_removable * column(features, "is_callee_link_once")
    copied = copies * np.maximum(column(features, "cost_estimate"), 0)
    scale = 10 + 0.2 * copied + 0.5 * column(features, "callee_code_size")
    return np.stack([copies, is_removable, is_link_once], -1), scale


def estimate_and_inputs(linear: tuple[Array, Array], features: Array) -> tuple[Array, Array]:
    """The estimate, in units of the scale; and the network's input, which ends with it."""
    values, (parts, scale) = plain_inputs(features), parts_and_scale(features)
    by_target = (values @ linear[0] + linear[1]).reshape(*values.shape[:-1], len(TARGETS), PARTS)
    is_target = column(features, "target")[..., None] == np.arange(len(TARGETS))
    saved = (by_target * is_target[..., None] * parts[..., None, :]).sum((-2, -1))
    estimate = (saved / scale).astype(np.float32)
    bounded = np.clip(estimate, -LARGEST_ESTIMATE, LARGEST_ESTIMATE)[..., None]
    return estimate, np.concatenate([np.sign(values) * np.log1p(abs(values)), bounded], -1)


def _forward(layers: Layers, values: Array) -> Array:
    for index, (weights, bias) in enumerate(layers):
        values = (np.maximum(values, 0) if index else values) @ weights + bias
    return values[..., 0]


def _zeros(inputs: int, outputs: int) -> tuple[Array, Array]:
    return np.zeros((inputs, outputs)), np.zeros(outputs)


def _write_imitation(function: Function, inputs: Mapping[str, Value]) -> Value:
    """What LLVM's heuristic does at -Oz, for a host that has none of the plugin's features."""
    is_last = function.is_positive(inputs["last_call_to_static_bonus"])
    is_free = function.unary("logical_not", function.is_positive(inputs["cost_estimate"]))
    return function.binary("logical_or", is_last, is_free)


@dataclass(frozen=True)
class InliningPolicy:
    """The default one leaves every call to LLVM."""

    linear: tuple[Array, Array] = field(default_factory=lambda: _zeros(WIDTH, len(TARGETS) * PARTS))
    layers: Layers = field(default_factory=lambda: [_zeros(WIDTH + 1, 1)])
    # The pairs of `target` and `lto_phase` where it decides, rather than LLVM.
    scope: frozenset[tuple[int, int]] = frozenset()
    remembered: Mapping[int, bool] = field(default_factory=dict)  # by `call_key`
    # A cautious policy also inlines each removable callee that LLVM would: refusing seldom pays.
    is_cautious: bool = False

    def without(self, target: int, lto: str) -> "InliningPolicy":
        scope = self.scope - {(target, each) for each in PHASES[lto]}
        return replace(self, scope=scope, remembered={})

    @cached_property
    def _scope_table(self) -> Array:
        table = np.zeros((len(TARGETS), PHASE_COUNT), np.int32)
        for pair in self.scope:
            table[pair] = 1
        return table

    def scores(self, features: Array) -> Array:
        """For rows of FEATURES, or for one, whatever is remembered. Above zero means inline.

        The sums round differently from the compiled model's.
        """
        estimate, inputs = estimate_and_inputs(self.linear, features)
        usual = 2 * column(features, "inlining_default") - 1
        ours = estimate + _forward(self.layers, inputs) + MARGIN * usual
        if self.is_cautious:
            parts, scale = parts_and_scale(features)
            risk = RISK * parts[..., 2] * column(features, "callee_code_size")
            ours = ours + usual * (CAUTION * parts[..., 0] + risk) / scale
            ours = np.where(parts[..., 1] * usual > 0, np.maximum(ours, 1), ours)
        decides = self._scope_table[column(features, "target"), column(features, "lto_phase")]
        return np.asarray(np.where(decides, ours, usual))

    @classmethod
    def from_tosa(cls, text: str) -> "InliningPolicy":
        found = read_parameters(text)
        names = ["linear", *(f"layer{i}" for i in range(len(found)) if f"layer{i}_bias" in found)]
        linear, *layers = ((found[f"{n}_weights"][:, 0, 0].T, found[f"{n}_bias"]) for n in names)
        # This raises if they are for other features.
        _forward(layers, estimate_and_inputs(linear, np.zeros(len(FEATURES)))[1])
        pairs = np.argwhere(found["scope"].reshape(len(TARGETS), PHASE_COUNT)).tolist()
        keys, answers = (found.get(name, np.zeros(0)).ravel() for name in ("keys", "answers"))
        remembered = dict(zip(keys.tolist(), (answers > 0).tolist(), strict=True))
        scope = frozenset((target, phase) for target, phase in pairs)
        return cls(linear, layers, scope, remembered, "caution" in found)

    def _write_estimate(
        self, function: Function, inputs: Mapping[str, Value], values: Value
    ) -> tuple[Value, Value]:
        """The estimate and the bytes that caution asks for, in units of the scale."""

        def real(name: str) -> Value:
            return function.cast(inputs[name], "f32")

        is_removable = real("is_callee_removable")
        copies = function.select(
            function.is_positive(is_removable), real("callee_uses_left"), function.scalar(1, values)
        )
        is_link_once = function.multiply(is_removable, real("is_callee_link_once"))
        parts = function.concat_last([copies, is_removable, is_link_once])
        by_target = function.reshape(
            function.dense(values, *self.linear, "linear"), (len(TARGETS), PARTS)
        )
        saved = function.multiply(function.look_up(by_target, inputs["target"]), parts)
        copied = function.multiply(copies, function.binary("maximum", real("cost_estimate"), 0))
        scale = function.binary(
            "add", function.multiply(copied, 0.2), function.multiply(real("callee_code_size"), 0.5)
        )
        inverse = function.unary("reciprocal", function.binary("add", scale, 10))
        risk = function.multiply(function.multiply(is_link_once, real("callee_code_size")), RISK)
        wanted = function.binary("add", function.multiply(copies, CAUTION), risk)
        return function.multiply(function.sum_last(saved), inverse), function.multiply(
            wanted, inverse
        )

    def _write_score(self, function: Function, inputs: Mapping[str, Value]) -> Value:
        columns = [function.cast(function.concat_last([inputs[name] for name in INPUTS]), "f32")]
        for name, cases in CASES.items():
            equal = function.compare("equal", inputs[name], function.constant(np.array([cases])))
            columns.append(function.cast(equal, "f32"))
        values = function.concat_last(columns)
        function.comment("the estimate")
        estimate, wanted = self._write_estimate(function, inputs, values)

        function.comment("the network")
        sizes = function.unary("log", function.binary("add", function.unary("abs", values), 1))
        signed = function.select(function.is_positive(values), sizes, function.multiply(sizes, -1))
        bounded = function.binary("maximum", estimate, -LARGEST_ESTIMATE)
        values = function.concat_last(
            [signed, function.binary("minimum", bounded, LARGEST_ESTIMATE)]
        )
        for index, (weights, bias) in enumerate(self.layers):
            values = function.relu(values) if index else values
            values = function.dense(values, weights, bias, f"layer{index}")
        upper = margin = function.scalar(MARGIN, values)
        if self.is_cautious:
            caution = function.parameter("caution", np.ones((1, 1), np.float32))
            margin = function.binary("add", margin, function.multiply(wanted, caution))
            is_removable = function.is_positive(inputs["is_callee_removable"])
            upper = function.select(is_removable, function.scalar(np.inf, margin), margin)
        is_usual = function.is_positive(inputs["inlining_default"])
        lean = function.select(is_usual, upper, function.multiply(margin, -1))
        return function.binary("add", function.binary("add", estimate, values), lean)

    def to_tosa(self, banner: str) -> str:
        function = Function()
        names = [*INPUTS, "target", "lto_phase", *(["call_key"] if self.remembered else [])]
        inputs = {
            name: function.reshape(function.input(name, (1,), "i64"), (1, 1)) for name in names
        }
        answer = function.is_positive(self._write_score(function, inputs))

        function.comment("LLVM decides for the targets and phases that are not in scope")
        phases = function.look_up(function.parameter("scope", self._scope_table), inputs["target"])
        decides = function.look_up(function.reshape(phases, (PHASE_COUNT, 1)), inputs["lto_phase"])
        usual = function.select(
            function.is_positive(inputs["target"]),
            function.is_positive(inputs["inlining_default"]),
            _write_imitation(function, inputs),
        )
        answer = function.select(function.is_positive(decides), answer, usual)

        if self.remembered:
            function.comment("calls that were measured")
            keys = sorted(self.remembered)
            answers = np.array([[self.remembered[key]] for key in keys], np.int32)
            index, is_known = function.find(
                function.parameter("keys", np.array([keys], np.int64)), inputs["call_key"]
            )
            known = function.row(function.parameter("answers", answers), index)
            answer = function.select(is_known, function.is_positive(known), answer)
        return function.text(
            INLINING.result, function.reshape(function.cast(answer, "i64"), (1,)), banner
        )
