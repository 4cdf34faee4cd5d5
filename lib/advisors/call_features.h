// What the plugin tells an inlining model beyond LLVM's features. See docs/clang-plugin.md.
#ifndef MLGO_LIB_ADVISORS_CALL_FEATURES_H
#define MLGO_LIB_ADVISORS_CALL_FEATURES_H

#include "names.h"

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
  X(callee_stores)                                                                                 \
  X(callee_constant_stores)                                                                        \
  X(callee_passed_arguments)                                                                       \
  X(callee_comparisons)                                                                            \
  X(callee_arithmetic)                                                                             \
  X(callee_real_operations)                                                                        \
  X(callee_intrinsics)                                                                             \
  X(callee_returned_constants)                                                                     \
  X(callee_live_values)                                                                            \
  X(callee_callers)                                                                                \
  X(all_invokes)                                                                                   \
  X(all_cleanup_calls)                                                                             \
  X(all_last_calls)                                                                                \
  X(all_constant_arguments)                                                                        \
  X(all_stack_arguments)                                                                           \
  X(all_link_once_callers)                                                                         \
  X(all_exported_callers)                                                                          \
  X(is_result_unused)                                                                              \
  X(call_live_values)                                                                              \
  X(caller_calls)                                                                                  \
  X(caller_live_values)                                                                            \
  X(is_callee_standard)                                                                            \
  X(is_callee_template)                                                                            \
  X(is_callee_structor)                                                                            \
  X(has_callee_own_type)                                                                           \
  X(callee_name_length)                                                                            \
  X(callee_twins)                                                                                  \
  X(is_caller_standard)                                                                            \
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
  Names names;
  llvm::ValueMap<const llvm::Value *, llvm::SmallVector<llvm::WeakVH, 2>> refusals; // by callee
};

} // namespace mlgo

#endif
