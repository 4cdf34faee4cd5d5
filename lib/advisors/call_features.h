// What the plugin tells an inlining model beyond LLVM's features. See docs/clang-plugin.md.
#ifndef MLGO_LIB_ADVISORS_CALL_FEATURES_H
#define MLGO_LIB_ADVISORS_CALL_FEATURES_H

#include <llvm/Analysis/FunctionPropertiesAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Pass.h>

#define MLGO_CALL_FEATURES(X)                                                                      \
  X(is_callee_local)                                                                               \
  X(is_callee_link_once)                                                                           \
  X(is_callee_removable)                                                                           \
  X(callee_uses_left)                                                                              \
  X(callee_code_size)                                                                              \
  X(callee_calls)                                                                                  \
  X(callee_throwing_calls)                                                                         \
  X(callee_landing_pads)                                                                           \
  X(callee_memory_accesses)                                                                        \
  X(callee_argument_accesses)                                                                      \
  X(callee_global_operands)                                                                        \
  X(callee_phis)                                                                                   \
  X(callee_stack_bytes)                                                                            \
  X(has_callee_unwind_entry)                                                                       \
  X(call_arguments)                                                                                \
  X(call_stack_arguments)                                                                          \
  X(call_forwarded_arguments)                                                                      \
  X(is_call_invoke)                                                                                \
  X(is_call_last)                                                                                  \
  X(is_call_in_cleanup)                                                                            \
  X(is_result_tested)                                                                              \
  X(is_caller_local)                                                                               \
  X(is_caller_link_once)                                                                           \
  X(is_caller_for_size)                                                                            \
  X(caller_instructions)                                                                           \
  X(caller_stack_bytes)                                                                            \
  X(target)                                                                                        \
  X(lto_phase)                                                                                     \
  X(caller_id)                                                                                     \
  X(callee_id)                                                                                     \
  X(call_key)

namespace mlgo {

struct CallFeatures {
#define MLGO_MEMBER(name) int64_t name = 0;
  MLGO_CALL_FEATURES(MLGO_MEMBER)
#undef MLGO_MEMBER
};

// Describes the calls of one module, in the order that the inliner comes to them.
class CallDescriber {
public:
  explicit CallDescriber(llvm::ThinOrFullLTOPhase ltoPhase) : phase(ltoPhase) {}

  CallFeatures describe(llvm::CallBase &call, const llvm::TargetTransformInfo &costs,
                        const llvm::FunctionPropertiesInfo &caller);

  // A call that stays keeps its callee in the program.
  void noteRefusal(llvm::CallBase &call);

private:
  bool isKeptByAnother(llvm::CallBase &call);

  llvm::ThinOrFullLTOPhase phase;
  llvm::ValueMap<const llvm::Value *, llvm::SmallVector<llvm::WeakVH, 2>> refusals; // by callee
};

} // namespace mlgo

#endif
