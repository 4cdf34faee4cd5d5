"""The three decisions that LLVM lets a policy take."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Decision:
    name: str
    entry_type: str  # in an entry `flag,path,type`
    option: str  # of the plugin, to pick a model
    result: str  # the name of a model's output
    shipped: str  # the flag of the policy that ships


INLINING = Decision("inlining", "inliner", "-mlgo-model", "inlining_decision", "size")
EVICTION = Decision("eviction", "regalloc", "-regalloc-mlgo-model", "index_to_evict", "evict")
PRIORITY = Decision("priority", "priority", "-regalloc-priority-mlgo-model", "priority", "priority")
DECISIONS = {decision.name: decision for decision in (INLINING, EVICTION, PRIORITY)}

# By the value of the feature `target`.
TARGETS = ("none", "x86-64", "AArch64", "Thumb", "RISC-V", "other")
# For each kind of LTO, the values of the feature `lto_phase`.
PHASES = {"none": (0,), "thin": (1, 2), "full": (3, 4)}
