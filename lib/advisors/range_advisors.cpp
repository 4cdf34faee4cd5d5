// Wraps LLVM's two ML advisors for register allocation, to tell a model more than they do: above
// all what LLVM's heuristic would choose. See docs/clang-plugin.md.
#include "range_advisors.h"
#include "use_features.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveRegMatrix.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/RegisterClassInfo.h>
#include <llvm/CodeGen/VirtRegMap.h>

using namespace llvm;
using mlgo::Runner;
using mlgo::UseFeatures;

#define MLGO_RANGE_FEATURES(X)                                                                     \
  X(default_priority)                                                                              \
  X(default_rank)                                                                                  \
  X(is_deferred)                                                                                   \
  X(is_global)                                                                                     \
  X(has_hint)                                                                                      \
  X(class_priority)                                                                                \
  X(register_bits)                                                                                 \
  X(crosses_call)                                                                                  \
  X(segments)                                                                                      \
  X(position)

namespace {

struct RangeFeatures {
#define MLGO_MEMBER(name) int64_t name = 0;
  MLGO_RANGE_FEATURES(MLGO_MEMBER)
};

// The first two are for both advisors.
enum Extra : uint8_t {
  Target,
  FunctionId,
  SeeksCheaper,
  IsDefault,
  IsHigh,
  IsUnusedCalleeSaved,
  MovableRanges,
  StuckRanges,
  FirstUse
};

constexpr size_t extraCount = FirstUse + sizeof(UseFeatures) / sizeof(int64_t);

std::vector<TensorSpec> functionFeatures() {
  return {mlgo::scalarSpec("target"), mlgo::scalarSpec("function_id")};
}

void describeFunction(Runner &runner, const Function &function) {
  *runner.extra(Target) = mlgo::targetOf(*function.getParent());
  *runner.extra(FunctionId) = mlgo::idOf(function);
}

class Evictor final : public RegAllocEvictionAdvisor {
public:
  Evictor(const MachineFunction &function, const RAGreedy &allocator,
          std::unique_ptr<RegAllocEvictionAdvisor> advisor, Runner &modelRunner, size_t slotCount)
      : RegAllocEvictionAdvisor(function, allocator), model(std::move(advisor)),
        heuristic(std::make_unique<DefaultEvictionAdvisor>(function, allocator)),
        runner(modelRunner), slots(slotCount) {}

  MCRegister tryFindEvictionCandidate(const LiveInterval &range, const AllocationOrder &order,
                                      uint8_t cost, const SmallVirtRegSet &fixed) const override {
    // LLVM's ML advisor overruns its tensors if a class has more registers than they have slots, as
    // on PowerPC and GPUs. The last slot is for the range that is being allocated.
    if (RegClassInfo.getNumAllocatableRegs(MRI->getRegClass(range.reg())) >= slots)
      return heuristic->tryFindEvictionCandidate(range, order, cost, fixed);
    if (!runner.needsExtras())
      return model->tryFindEvictionCandidate(range, order, cost, fixed);

    const MCRegister usual = heuristic->tryFindEvictionCandidate(range, order, cost, fixed);
    const size_t usualSlot = describeSlots(range, usual);
    *runner.extra(SeeksCheaper) = cost != UINT8_MAX;
    const MCRegister chosen = model->tryFindEvictionCandidate(range, order, cost, fixed);
    // A model that follows the heuristic must be able to, even where the mask is stricter.
    const bool isOffered = runner.getTensor<int64_t>(0)[usualSlot];
    return !isOffered && runner.readsExtra(IsDefault) ? usual : chosen;
  }

  bool canEvictHintInterference(const LiveInterval &range, MCRegister hint,
                                const SmallVirtRegSet &fixed) const override {
    return model->canEvictHintInterference(range, hint, fixed);
  }

private:
  // AllocationOrder has no public header. It holds the hints, and then the rest of the class.
  SmallVector<MCPhysReg, 32> registersOfSlots(Register range) const {
    const ArrayRef<MCPhysReg> order = RegClassInfo.getOrder(MRI->getRegClass(range));
    SmallVector<MCPhysReg, 32> registers;
    if (!TRI->getRegAllocationHints(range, order, registers, MF, VRM, Matrix))
      for (const MCPhysReg each : order)
        if (!is_contained(registers, each))
          registers.push_back(each);
    return registers;
  }

  // Returns the slot of `usual`.
  size_t describeSlots(const LiveInterval &range, MCRegister usual) const {
    const SmallVector<MCPhysReg, 32> registers = registersOfSlots(range.reg());
    size_t usualSlot = slots - 1;
    for (size_t slot = 0; slot + 1 < slots; slot++) {
      const bool exists = slot < registers.size();
      runner.extra(IsHigh)[slot] = exists && TRI->getEncodingValue(registers[slot]) >= 8;
      runner.extra(IsUnusedCalleeSaved)[slot] = exists && isUnusedCalleeSavedReg(registers[slot]);
      if (exists && registers[slot] == usual)
        usualSlot = std::min(usualSlot, slot);
    }
    for (size_t slot = 0; slot < slots; slot++) {
      runner.extra(IsDefault)[slot] = slot == usualSlot;
      for (size_t index = MovableRanges; index < extraCount; index++)
        runner.extra(index)[slot] = 0;
      if (slot < registers.size())
        describeHolders(slot, range, registers[slot]);
    }
    addStuck(slots - 1, range);
    return usualSlot;
  }

  // To evict a range that has another register to go to costs next to nothing.
  void describeHolders(size_t slot, const LiveInterval &range, MCRegister wanted) const {
    if (Matrix->checkInterference(range, wanted) != LiveRegMatrix::IK_VirtReg)
      return;
    SmallSetVector<const LiveInterval *, 8> holders;
    for (const MCRegUnit unit : TRI->regunits(wanted))
      holders.insert_range(Matrix->query(range, unit).interferingVRegs(mostHolders));
    for (const LiveInterval *holder : holders)
      if (holders.size() < mostHolders && canReassign(*holder, wanted))
        runner.extra(MovableRanges)[slot]++;
      else
        addStuck(slot, *holder);
  }

  void addStuck(size_t slot, const LiveInterval &range) const {
    const auto [place, isNew] = known.try_emplace(range.reg());
    if (isNew)
      place->second = mlgo::describeUses(range, *MRI, *LIS);
    runner.extra(StuckRanges)[slot]++;
    size_t index = FirstUse;
#define MLGO_ADD(name) runner.extra(index++)[slot] += place->second.name;
    MLGO_USE_FEATURES(MLGO_ADD)
  }

  // Bounds a query's time. LLVM's heuristic gives up on a register at this many ranges too.
  static constexpr unsigned mostHolders = 10;

  // As in LLVM's own features, a range keeps its first description.
  mutable DenseMap<Register, UseFeatures> known;
  std::unique_ptr<RegAllocEvictionAdvisor> model, heuristic;
  Runner &runner;
  size_t slots;
};

class Prioritizer final : public RegAllocPriorityAdvisor {
public:
  Prioritizer(const MachineFunction &function, const RAGreedy &allocator, SlotIndexes &indexes,
              std::unique_ptr<RegAllocPriorityAdvisor> advisor, Runner &modelRunner)
      : RegAllocPriorityAdvisor(function, allocator, &indexes), model(std::move(advisor)),
        heuristic(std::make_unique<DefaultPriorityAdvisor>(function, allocator, &indexes)),
        runner(modelRunner) {}

  unsigned getPriority(const LiveInterval &range) const override {
    if (runner.needsExtras()) {
      const RangeFeatures features = describe(range);
      const UseFeatures uses = mlgo::describeUses(range, *MRI, *LIS);
      size_t index = FunctionId + 1;
#define MLGO_WRITE(name) *runner.extra(index++) = features.name;
#define MLGO_WRITE_USE(name) *runner.extra(index++) = uses.name;
      MLGO_RANGE_FEATURES(MLGO_WRITE)
      MLGO_USE_FEATURES(MLGO_WRITE_USE)
    }
    // LLVM's advisor asks the model, but would pass the answer through a float.
    model->getPriority(range);
    return runner.priority();
  }

private:
  RangeFeatures describe(const LiveInterval &range) const {
    const TargetRegisterClass &registers = *MRI->getRegClass(range.reg());
    RangeFeatures out;
    // The heuristic packs its sort keys into one word.
    const unsigned usual = heuristic->getPriority(range);
    out.default_priority = usual;
    out.default_rank = usual & 0xffffff;
    out.is_deferred = !(usual >> 31);
    out.is_global = usual >> (RegClassPriorityTrumpsGlobalness ? 24 : 29) & 1;
    out.has_hint = usual >> 30 & 1;
    out.class_priority = registers.AllocationPriority;
    out.register_bits = static_cast<int64_t>(TRI->getRegSizeInBits(registers).getKnownMinValue());
    BitVector preserved;
    out.crosses_call = LIS->checkRegMaskInterference(range, preserved);
    out.segments = static_cast<int64_t>(range.size());
    if (!range.empty()) {
      const SlotIndex first = Indexes->getZeroIndex();
      out.position = int64_t{100} * first.distance(range.beginIndex()) /
                     std::max(1, first.distance(Indexes->getLastIndex()));
    }
    return out;
  }

  std::unique_ptr<RegAllocPriorityAdvisor> model, heuristic;
  Runner &runner;
};

} // namespace

std::vector<TensorSpec> mlgo::evictionExtras(const TensorSpec &mask) {
  std::vector<TensorSpec> specs = functionFeatures();
  specs.push_back(scalarSpec("seeks_cheaper_register"));
  for (const char *name : {"is_default", "is_high_register", "is_unused_callee_saved",
                           "movable_ranges", "stuck_ranges"})
    specs.emplace_back(name, mask);
#define MLGO_SLOT_SPEC(name) specs.emplace_back("stuck_" #name, mask);
  MLGO_USE_FEATURES(MLGO_SLOT_SPEC)
  return specs;
}

std::vector<TensorSpec> mlgo::priorityExtras() {
  std::vector<TensorSpec> specs = functionFeatures();
#define MLGO_SPEC(name) specs.push_back(scalarSpec(#name));
  MLGO_RANGE_FEATURES(MLGO_SPEC)
  MLGO_USE_FEATURES(MLGO_SPEC)
  return specs;
}

std::unique_ptr<RegAllocEvictionAdvisor>
mlgo::wrapEvictor(const MachineFunction &function, const RAGreedy &allocator,
                  std::unique_ptr<RegAllocEvictionAdvisor> advisor, Runner &runner, size_t slots) {
  describeFunction(runner, function.getFunction());
  return std::make_unique<Evictor>(function, allocator, std::move(advisor), runner, slots);
}

std::unique_ptr<RegAllocPriorityAdvisor>
mlgo::wrapPrioritizer(const MachineFunction &function, const RAGreedy &allocator,
                      SlotIndexes &indexes, std::unique_ptr<RegAllocPriorityAdvisor> advisor,
                      Runner &runner) {
  describeFunction(runner, function.getFunction());
  return std::make_unique<Prioritizer>(function, allocator, indexes, std::move(advisor), runner);
}
