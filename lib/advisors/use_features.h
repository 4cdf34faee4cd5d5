// How a live range is used, which is what decides its cost in bytes. See docs/clang-plugin.md.
#ifndef MLGO_LIB_ADVISORS_USE_FEATURES_H
#define MLGO_LIB_ADVISORS_USE_FEATURES_H

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

// These add up, so the evictor gives them for all that it would take out of a register.
#define MLGO_USE_FEATURES(X)                                                                       \
  X(instructions)                                                                                  \
  X(definitions)                                                                                   \
  X(constant_definitions)                                                                          \
  X(copies)                                                                                        \
  X(fixed_copies)                                                                                  \
  X(fixed_sources)                                                                                 \
  X(memory_accesses)                                                                               \
  X(addresses)                                                                                     \
  X(narrow_uses)                                                                                   \
  X(tied_uses)                                                                                     \
  X(blocks)                                                                                        \
  X(calls_crossed)                                                                                 \
  X(length)

namespace mlgo {

struct UseFeatures {
#define MLGO_MEMBER(name) int64_t name = 0;
  MLGO_USE_FEATURES(MLGO_MEMBER)
#undef MLGO_MEMBER
};

UseFeatures describeUses(const llvm::LiveInterval &range,
                         const llvm::MachineRegisterInfo &registers,
                         const llvm::LiveIntervals &intervals);

} // namespace mlgo

#endif
