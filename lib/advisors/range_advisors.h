#ifndef MLGO_LIB_ADVISORS_RANGE_ADVISORS_H
#define MLGO_LIB_ADVISORS_RANGE_ADVISORS_H

#include "glue.h"

#include <llvm/CodeGen/RegAllocEvictionAdvisor.h>
#include <llvm/CodeGen/RegAllocPriorityAdvisor.h>

namespace mlgo {

// The features that the plugin adds to LLVM's.
std::vector<llvm::TensorSpec> evictionExtras(const llvm::TensorSpec &mask);
std::vector<llvm::TensorSpec> priorityExtras();

// Advisors that fill in those features, and then ask `advisor`, which is LLVM's and uses `runner`.
std::unique_ptr<llvm::RegAllocEvictionAdvisor>
wrapEvictor(const llvm::MachineFunction &function, const llvm::RAGreedy &allocator,
            std::unique_ptr<llvm::RegAllocEvictionAdvisor> advisor, Runner &runner, size_t slots);
std::unique_ptr<llvm::RegAllocPriorityAdvisor>
wrapPrioritizer(const llvm::MachineFunction &function, const llvm::RAGreedy &allocator,
                llvm::SlotIndexes &indexes, std::unique_ptr<llvm::RegAllocPriorityAdvisor> advisor,
                Runner &runner);

} // namespace mlgo

#endif
