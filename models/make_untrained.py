"""Prints a policy of production shape with random weights, such as untrained-eviction.mlir.

The quantiles come from made-up distributions of about the right range, not from a compiler.
"""

import argparse
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from mlgoc.train.tosa_writer import Array
from policy import Policy, quantiles

SEED = 22
SAMPLES = 20_000

# For each of LLVM 22's features: how often it is not zero, and its median when it is not.
# A median of None marks a flag.
Profile = Mapping[str, tuple[float, float | None]]
INLINER_FEATURES: Profile = {
    "sroa_savings": (0.2, 20),
    "sroa_losses": (0.1, 10),
    "load_elimination": (0.1, 5),
    "call_penalty": (0.7, 75),
    "call_argument_setup": (0.7, 30),
    "load_relative_intrinsic": (0.01, 15),
    "lowered_call_arg_setup": (0.7, 30),
    "indirect_call_penalty": (0.1, 25),
    "jump_table_penalty": (0.02, 80),
    "case_cluster_penalty": (0.1, 20),
    "switch_default_dest_penalty": (0.1, 10),
    "switch_penalty": (0.05, 50),
    "unsimplified_common_instructions": (0.95, 80),
    "num_loops": (0.3, 25),
    "dead_blocks": (0.1, 2),
    "simplified_instructions": (0.9, 8),
    "constant_args": (0.4, 1),
    "constant_offset_ptr_args": (0.9, 1),
    "callsite_cost": (1.0, -40),
    "cold_cc_penalty": (0.01, None),
    "last_call_to_static_bonus": (0.2, None),
    "is_multiple_blocks": (0.7, None),
    "nested_inlines": (0.01, 1),
    "nested_inline_cost_estimate": (0.01, 30),
    "threshold": (1.0, 10),
    "callee_basic_block_count": (1.0, 5),
    "callsite_height": (1.0, 6),
    "node_count": (1.0, 200),
    "nr_ctant_params": (0.4, 1),
    "cost_estimate": (0.95, 120),
    "edge_count": (1.0, 600),
    "caller_users": (1.0, 2),
    "caller_conditionally_executed_blocks": (0.9, 20),
    "caller_basic_block_count": (1.0, 20),
    "callee_conditionally_executed_blocks": (0.7, 6),
    "callee_users": (1.0, 8),
    "is_callee_avail_external": (0.02, None),
    "is_caller_avail_external": (0.02, None),
}
EVICTION_COUNTS: Profile = {
    "is_free": (0.05, None),
    "is_hint": (0.1, None),
    "is_local": (0.1, 1),
    "max_stage": (0.95, 1),
    "min_stage": (0.95, 1),
}
# LLVM divides these by their largest value in the query. For each: how often it is not zero.
EVICTION_RATIOS = {
    "nr_urgent": 0.01,
    "nr_broken_hints": 0.4,
    "nr_rematerializable": 0.1,
    "nr_defs_and_uses": 0.95,
    "weighed_reads_by_max": 0.95,
    "weighed_writes_by_max": 0.95,
    "weighed_read_writes_by_max": 0.2,
    "weighed_indvars_by_max": 0.1,
    "hint_weights_by_max": 0.6,
    "start_bb_freq_by_max": 0.95,
    "end_bb_freq_by_max": 0.95,
    "hottest_bb_freq_by_max": 0.95,
    "liverange_size": 0.95,
    "use_def_density": 0.95,
    "progress": 1.0,
}


def sample_counts(rng: np.random.Generator, profile: Profile) -> dict[str, Array]:
    samples = {}
    for name, (density, median) in profile.items():
        values = np.ceil(median * rng.lognormal(size=SAMPLES)) if median else np.ones(SAMPLES)
        samples[name] = (values * (rng.random(SAMPLES) < density)).astype(np.int64)
    return samples


def sample_ratio(rng: np.random.Generator, density: float) -> Array:
    values = np.minimum(1.25 * np.square(rng.random(SAMPLES)), 1)
    return np.asarray(values * (rng.random(SAMPLES) < density), np.float32)


def random_policy(
    rng: np.random.Generator, samples: Mapping[str, Array], widths: Sequence[int]
) -> Policy:
    layers = [
        (
            rng.normal(0, np.sqrt(2 / inputs), (inputs, outputs)).astype(np.float32),
            rng.normal(0, 0.05, outputs).astype(np.float32),
        )
        for inputs, outputs in pairwise([2 * len(samples), *widths])
    ]
    return Policy({name: quantiles(values) for name, values in samples.items()}, layers)


def inliner() -> Policy:
    rng = np.random.default_rng([SEED, 0])
    samples = sample_counts(rng, INLINER_FEATURES)
    policy = random_policy(rng, samples, [40, 40, 20, 2])
    # A random network tends to give one answer; this one says yes to a third of the samples.
    # The rounding hides the differences between machines' matrix products.
    no, yes = policy.scores(samples).T
    policy.layers[-1][1][1] -= round(float(np.quantile(yes - no, 2 / 3)), 2)
    return policy


def evictor() -> Policy:
    rng = np.random.default_rng([SEED, 1])
    samples = sample_counts(rng, EVICTION_COUNTS)
    samples |= {name: sample_ratio(rng, density) for name, density in EVICTION_RATIOS.items()}
    return random_policy(rng, samples, [80, 40, 1])


def banner(kind: str) -> str:
    return (
        f"UNTRAINED: an {kind} policy of production shape, with random weights.\n"
        "It shows what such a policy costs, and does not improve code.\n"
        "Written by make_untrained.py."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="models/run make_untrained", description=__doc__)
    parser.add_argument("kind", choices=["inlining", "eviction"])
    kind = parser.parse_args().kind
    write = inliner().inliner_tosa if kind == "inlining" else evictor().eviction_tosa
    print(write(banner(kind)), end="")


if __name__ == "__main__":
    main()
