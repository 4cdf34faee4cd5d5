#include "call_features.h"
#include "glue.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using mlgo::CallFeatures;

namespace {

// Bounds each walk over something other than the callee, so that a query's time does not grow with
// the module.
constexpr int64_t longestWalk = 64, longestCaller = 300;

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

bool isRealCall(const Instruction &instruction) {
  return isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction);
}

// Values that are set before a call and used after it, in the order of the text. They need saved
// registers, which cost bytes in the code and in the unwind table.
struct LiveValues {
  int64_t calls = 0, atSite = 0, mostElsewhere = 0;
};

void addOperands(const Instruction &instruction, SmallPtrSetImpl<const Value *> &live) {
  for (const Value *value : instruction.operands()) {
    if (value->getType()->isPointerTy())
      value = value->stripInBoundsConstantOffsets();
    if (isa<Argument, Instruction>(value) && !isa<AllocaInst>(value))
      live.insert(value);
  }
}

LiveValues liveValues(const Function &function, const Instruction *site) {
  LiveValues out;
  SmallPtrSet<const Value *, 32> live;
  for (const BasicBlock &block : reverse(function))
    for (const Instruction &instruction : reverse(block)) {
      live.erase(&instruction);
      if (isRealCall(instruction)) {
        int64_t &most = &instruction == site ? out.atSite : out.mostElsewhere;
        most = std::max<int64_t>(most, live.size());
        out.calls++;
      }
      if (!isa<PHINode>(instruction))
        addOperands(instruction, live);
    }
  return out;
}

int64_t constantsIn(const Value *value) {
  const auto *phi = dyn_cast_or_null<PHINode>(value);
  return phi ? count_if(phi->incoming_values(), IsaPred<Constant>)
             : isa_and_nonnull<Constant>(value);
}

void describeInstruction(const Instruction &instruction, CallFeatures &out) {
  out.callee_landing_pads += instruction.isEHPad();
  out.callee_phis += isa<PHINode>(instruction);
  out.callee_comparisons += isa<CmpInst>(instruction);
  out.callee_arithmetic += isa<BinaryOperator, SelectInst>(instruction);
  out.callee_real_operations += instruction.getType()->isFPOrFPVectorTy();
  out.callee_intrinsics += isa<MemIntrinsic>(instruction);
  out.callee_global_operands += count_if(instruction.operands(), IsaPred<GlobalVariable>);
  if (const Value *address = getLoadStorePointerOperand(&instruction)) {
    out.callee_memory_accesses++;
    out.callee_argument_accesses += isa<Argument>(address->stripInBoundsConstantOffsets());
  }
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    out.callee_stores++;
    out.callee_constant_stores += isa<Constant>(store->getValueOperand());
  }
  if (const auto *exit = dyn_cast<ReturnInst>(&instruction))
    out.callee_returned_constants += constantsIn(exit->getReturnValue());
  if (isRealCall(instruction)) {
    out.callee_calls++;
    out.callee_throwing_calls += instruction.mayThrow();
    out.callee_passed_arguments += cast<CallBase>(instruction).arg_size();
  }
}

void describeBody(const Function &callee, const TargetTransformInfo &costs, CallFeatures &out) {
  for (const BasicBlock &block : callee)
    for (const Instruction &instruction : block) {
      out.callee_code_size += codeSize(instruction, costs);
      describeInstruction(instruction, out);
    }
  out.callee_stack_bytes = stackBytes(callee);
  out.callee_live_values = liveValues(callee, nullptr).mostElsewhere;
  out.has_callee_unwind_entry = callee.needsUnwindTableEntry();
}

bool isOnStack(const Value *argument) {
  return isa<AllocaInst>(argument->stripInBoundsConstantOffsets());
}

bool isLast(const CallBase &call) {
  return isa_and_nonnull<ReturnInst>(call.getNextNode());
}

bool isInCleanup(const CallBase &call) {
  const BasicBlock &block = *call.getParent();
  return block.isEHPad() || isa<ResumeInst, UnreachableInst>(block.getTerminator());
}

void describeSite(const CallBase &call, CallFeatures &out) {
  out.call_arguments = call.arg_size();
  out.call_stack_arguments = count_if(call.args(), isOnStack);
  out.call_forwarded_arguments = count_if(call.args(), IsaPred<Argument>);
  out.is_call_invoke = isa<InvokeInst>(call);
  out.is_call_last = isLast(call);
  out.is_call_in_cleanup = isInCleanup(call);
  out.is_result_tested = any_of(call.users(), IsaPred<CmpInst, BranchInst, SwitchInst>);
  out.is_result_unused = call.use_empty() && !call.getType()->isVoidTy();
}

void describeCaller(const CallBase &call, int64_t instructions, CallFeatures &out) {
  const Function &caller = *call.getCaller();
  out.is_caller_local = caller.hasLocalLinkage();
  out.is_caller_link_once = caller.hasLinkOnceLinkage();
  out.is_caller_for_size = caller.hasOptSize();
  out.caller_instructions = instructions;
  out.caller_stack_bytes = stackBytes(caller);
  out.caller_calls = out.call_live_values = out.caller_live_values = -1;
  if (instructions <= longestCaller) {
    const LiveValues live = liveValues(caller, &call);
    out.caller_calls = live.calls;
    out.call_live_values = live.atSite;
    out.caller_live_values = live.mostElsewhere;
  }
}

// A function that nothing uses any more stays in the module for a while.
bool isNeverEmitted(const Function &function) {
  return function.hasAvailableExternallyLinkage() ||
         (function.isDiscardableIfUnused() && function.use_empty());
}

// Returns whether every use that was counted is a call.
bool describeUses(const CallBase &site, CallFeatures &out) {
  bool onlyCalled = true;
  int64_t walked = 0;
  SmallPtrSet<const Function *, 8> callers;
  for (const Use &use : site.getCalledFunction()->uses()) {
    if (++walked > longestWalk)
      break;
    const auto *call = dyn_cast<CallBase>(use.getUser());
    if (call && call != &site && isNeverEmitted(*call->getCaller()))
      continue;
    out.callee_uses_left++;
    if (!call || !call->isCallee(&use)) {
      onlyCalled = false;
      continue;
    }
    const Function &caller = *call->getCaller();
    out.callee_callers += callers.insert(&caller).second;
    out.all_invokes += isa<InvokeInst>(call);
    out.all_cleanup_calls += isInCleanup(*call);
    out.all_last_calls += isLast(*call);
    out.all_constant_arguments += count_if(call->args(), IsaPred<Constant>);
    out.all_stack_arguments += count_if(call->args(), isOnStack);
    out.all_link_once_callers += caller.hasLinkOnceLinkage();
    out.all_exported_callers += !caller.isDiscardableIfUnused();
  }
  if (walked > longestWalk)
    out.callee_uses_left = longestWalk;
  return onlyCalled;
}

} // namespace

bool mlgo::CallDescriber::isKeptByAnother(CallBase &call) {
  auto &refused = refusals[call.getCalledFunction()];
  const auto keeps = [&](const Value *other) {
    const BasicBlock *block = other ? cast<Instruction>(other)->getParent() : nullptr;
    return other != &call && block && block->getParent() && !isNeverEmitted(*block->getParent());
  };
  while (!refused.empty() && !keeps(refused.back()))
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
  out.is_callee_removable = describeUses(call, out) &&
                            (out.is_callee_local || out.is_callee_link_once) &&
                            !isKeptByAnother(call);
  describeCaller(call, callerProperties.TotalInstructionCount, out);
  const Name name = names.of(callee);
  out.is_callee_standard = name.isStandard;
  out.is_callee_template = name.isTemplate;
  out.is_callee_structor = name.isStructor;
  out.has_callee_own_type = name.hasOwnType;
  out.callee_name_length = name.length;
  out.callee_twins = name.twins;
  out.is_caller_standard = names.of(caller).isStandard;
  out.target = targetOf(*caller.getParent());
  out.lto_phase = static_cast<int64_t>(phase);
  out.caller_id = idOf(caller);
  out.callee_id = idOf(callee);
  // The calls of a removable callee stand or fall together, so they share a key.
  const uint64_t site = out.is_callee_removable ? 0 : static_cast<uint64_t>(out.caller_id) * 3;
  out.call_key = static_cast<int64_t>(site) ^ out.callee_id ^ (out.target * 8 + out.lto_phase);
  return out;
}
