// Puts Runners behind the ML advisors of LLVM's greedy register allocator.
//
// LLVM exports the providers of these advisors, but no way to give one a runner. Left alone, a
// provider makes an InteractiveModelRunner for its first function, and talks through two files. We
// fill that member first, so the same advisor asks the same questions by a plain call.
#include "range_advisors.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace {

// The members of the two providers, which no header declares. The plugin links to one release of
// LLVM, and test/advisors/channel.test compares it with that release's real channel.
static_assert(LLVM_VERSION_MAJOR == 22 && LLVM_VERSION_MINOR == 1,
              "check these against MLRegAllocEvictAdvisor.cpp and MLRegAllocPriorityAdvisor.cpp");
struct StockEvictionProvider : RegAllocEvictionAdvisorProvider {
  std::vector<TensorSpec> features;
  std::unique_ptr<MLModelRunner> runner;
};
struct StockPriorityProvider : RegAllocPriorityAdvisorProvider {
  std::unique_ptr<MLModelRunner> runner;
};

void requireKnownBuild(bool condition, StringRef advisor) {
  if (!condition)
    reportFatalUsageError("MLGOAdvisors does not know this build of LLVM's " + advisor +
                          " advisor");
}

class EvictionProvider final : public RegAllocEvictionAdvisorProvider {
public:
  explicit EvictionProvider(Module &module)
      : RegAllocEvictionAdvisorProvider(AdvisorMode::Release, module.getContext()),
        stock(createReleaseModeAdvisorProvider(Ctx)) {
    auto &members = static_cast<StockEvictionProvider &>(*stock);
    requireKnownBuild(!members.runner && !members.features.empty() &&
                          members.features[0].name() == "mask",
                      "eviction");
    const TensorSpec &mask = members.features[0];
    runner =
        new mlgo::Runner(ADVISOR_EVICTION, module, members.features, mlgo::evictionExtras(mask));
    members.runner.reset(runner);
    slots = mask.getElementCount();
  }

  std::unique_ptr<RegAllocEvictionAdvisor> getAdvisor(const MachineFunction &function,
                                                      const RAGreedy &allocator,
                                                      MachineBlockFrequencyInfo *frequencies,
                                                      MachineLoopInfo *loops) override {
    if (!mlgo::modelApplies(ADVISOR_EVICTION, function.getFunction()))
      return std::make_unique<DefaultEvictionAdvisor>(function, allocator);
    return mlgo::wrapEvictor(function, allocator,
                             stock->getAdvisor(function, allocator, frequencies, loops), *runner,
                             slots);
  }

private:
  std::unique_ptr<RegAllocEvictionAdvisorProvider> stock;
  mlgo::Runner *runner; // which `stock` owns
  size_t slots;
};

class PriorityProvider final : public RegAllocPriorityAdvisorProvider {
public:
  explicit PriorityProvider(Module &module)
      : RegAllocPriorityAdvisorProvider(AdvisorMode::Release),
        stock(createReleaseModePriorityAdvisorProvider()) {
    auto &members = static_cast<StockPriorityProvider &>(*stock);
    requireKnownBuild(stock->getAdvisorMode() == AdvisorMode::Release && !members.runner,
                      "priority");
    std::vector<TensorSpec> features = {TensorSpec::createSpec<int64_t>("li_size", {1}),
                                        TensorSpec::createSpec<int64_t>("stage", {1}),
                                        TensorSpec::createSpec<float>("weight", {1})};
    runner =
        new mlgo::Runner(ADVISOR_PRIORITY, module, std::move(features), mlgo::priorityExtras());
    members.runner.reset(runner);
  }

  // The provider has no list of features to recognise, but its advisor must come to our runner.
  std::unique_ptr<RegAllocPriorityAdvisor> getAdvisor(const MachineFunction &function,
                                                      const RAGreedy &allocator,
                                                      SlotIndexes &slots) override {
    if (!mlgo::modelApplies(ADVISOR_PRIORITY, function.getFunction()))
      return std::make_unique<DefaultPriorityAdvisor>(function, allocator, &slots);
    const size_t before = runner->contextCount();
    std::unique_ptr<RegAllocPriorityAdvisor> advisor =
        stock->getAdvisor(function, allocator, slots);
    requireKnownBuild(runner->contextCount() > before, "priority");
    return mlgo::wrapPrioritizer(function, allocator, slots, std::move(advisor), *runner);
  }

private:
  std::unique_ptr<RegAllocPriorityAdvisorProvider> stock;
  mlgo::Runner *runner; // which `stock` owns
};

// Added before the allocator asks for an Analysis, this takes the place of LLVM's own.
template <AdvisorKind kind, typename Analysis, typename Ours> struct Substitute final : Analysis {
  Substitute() : Analysis(Analysis::AdvisorMode::Release) {}
  bool doInitialization(Module &module) override {
    mlgo::checkLLVMOptions(kind, module.getContext());
    this->Provider = std::make_unique<Ours>(module);
    return false;
  }
  // Ends the session while its errors can still fail the compilation.
  bool doFinalization(Module &) override {
    this->Provider.reset();
    return false;
  }
};

} // namespace

void mlgo::addRegAllocAdvisors(legacy::PassManagerBase &passes) {
  if (advisor_is_on(ADVISOR_EVICTION))
    passes.add(
        new Substitute<ADVISOR_EVICTION, RegAllocEvictionAdvisorAnalysisLegacy, EvictionProvider>);
  if (advisor_is_on(ADVISOR_PRIORITY))
    passes.add(
        new Substitute<ADVISOR_PRIORITY, RegAllocPriorityAdvisorAnalysisLegacy, PriorityProvider>);
}
