#include "call_features.h"
#include "glue.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using mlgo::CallFeatures;

namespace {

// Bounds each walk over something other than the callee, so that a query's time does not grow with
// the module.
constexpr int64_t longestWalk = 64;

int64_t stackBytes(const Function &function) {
  int64_t bytes = 0, walked = 0;
  for (const Instruction &instruction : function.getEntryBlock()) {
    const auto *slot = dyn_cast<AllocaInst>(&instruction);
    if (!slot || ++walked > longestWalk)
      break;
    if (const auto size = slot->getAllocationSize(function.getDataLayout()))
      bytes += static_cast<int64_t>(std::min<uint64_t>(size->getKnownMinValue(), INT32_MAX));
  }
  return bytes;
}

int64_t codeSize(const Instruction &instruction, const TargetTransformInfo &costs) {
  const InstructionCost cost =
      costs.getInstructionCost(&instruction, TargetTransformInfo::TCK_CodeSize);
  return cost.isValid() ? std::optional<int64_t>(cost.getValue()).value_or(1) : 1;
}

void describeBody(const Function &callee, const TargetTransformInfo &costs, CallFeatures &out) {
  for (const BasicBlock &block : callee)
    for (const Instruction &instruction : block) {
      out.callee_code_size += codeSize(instruction, costs);
      out.callee_landing_pads += instruction.isEHPad();
      out.callee_phis += isa<PHINode>(instruction);
      out.callee_global_operands += count_if(
          instruction.operands(), [](const Use &operand) { return isa<GlobalVariable>(operand); });
      if (const Value *address = getLoadStorePointerOperand(&instruction)) {
        out.callee_memory_accesses++;
        out.callee_argument_accesses += isa<Argument>(address->stripInBoundsConstantOffsets());
      }
      if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction)) {
        out.callee_calls++;
        out.callee_throwing_calls += instruction.mayThrow();
      }
    }
  out.callee_stack_bytes = stackBytes(callee);
  out.has_callee_unwind_entry = callee.needsUnwindTableEntry();
}

void describeSite(const CallBase &call, CallFeatures &out) {
  for (const Value *argument : call.args()) {
    out.call_arguments++;
    out.call_stack_arguments += isa<AllocaInst>(argument->stripInBoundsConstantOffsets());
    out.call_forwarded_arguments += isa<Argument>(argument);
  }
  const BasicBlock &block = *call.getParent();
  out.is_call_invoke = isa<InvokeInst>(call);
  out.is_call_last = isa_and_nonnull<ReturnInst>(call.getNextNode());
  out.is_call_in_cleanup =
      block.isEHPad() || isa<ResumeInst, UnreachableInst>(block.getTerminator());
  out.is_result_tested = any_of(
      call.users(), [](const User *user) { return isa<CmpInst, BranchInst, SwitchInst>(user); });
}

// Returns whether every use that was counted is a call.
bool countUses(const Function &callee, CallFeatures &out) {
  bool onlyCalled = true;
  for (const Use &use : callee.uses()) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    onlyCalled &= call && call->isCallee(&use);
    if (++out.callee_uses_left == longestWalk)
      break;
  }
  return onlyCalled;
}

} // namespace

bool mlgo::CallDescriber::isKeptByAnother(CallBase &call) {
  auto &refused = refusals[call.getCalledFunction()];
  while (!refused.empty() && (!refused.back() || refused.back() == &call))
    refused.pop_back();
  return !refused.empty();
}

void mlgo::CallDescriber::noteRefusal(CallBase &call) {
  refusals[call.getCalledFunction()].emplace_back(&call);
}

CallFeatures mlgo::CallDescriber::describe(CallBase &call, const TargetTransformInfo &costs,
                                           const FunctionPropertiesInfo &callerProperties) {
  const Function &caller = *call.getCaller(), &callee = *call.getCalledFunction();
  CallFeatures out;
  describeBody(callee, costs, out);
  describeSite(call, out);
  out.is_callee_local = callee.hasLocalLinkage();
  out.is_callee_link_once = callee.hasLinkOnceLinkage();
  out.is_callee_removable = countUses(callee, out) &&
                            (out.is_callee_local || out.is_callee_link_once) &&
                            !isKeptByAnother(call);
  out.is_caller_local = caller.hasLocalLinkage();
  out.is_caller_link_once = caller.hasLinkOnceLinkage();
  out.is_caller_for_size = caller.hasOptSize();
  out.caller_instructions = callerProperties.TotalInstructionCount;
  out.caller_stack_bytes = stackBytes(caller);
  out.target = targetOf(*caller.getParent());
  out.lto_phase = static_cast<int64_t>(phase);
  out.caller_id = idOf(caller);
  out.callee_id = idOf(callee);
  // The calls of a removable callee stand or fall together, so they share a key.
  const uint64_t site = out.is_callee_removable ? 0 : static_cast<uint64_t>(out.caller_id) * 3;
  out.call_key = static_cast<int64_t>(site) ^ out.callee_id ^ (out.target * 8 + out.lto_phase);
  return out;
}
