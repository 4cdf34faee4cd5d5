// LLVM's own options for its advisors. They are private to it, so they are found by name.
#include "glue.h"

#include <llvm/Analysis/InlineAdvisor.h>
#include <llvm/Support/CommandLine.h>
#if !MLGO_IS_LLVM_19
#include <llvm/CodeGen/RegAllocEvictionAdvisor.h>
#include <llvm/CodeGen/RegAllocPriorityAdvisor.h>
#endif

using namespace llvm;

namespace {

const cl::Option *findGiven(StringRef name) {
  const cl::Option *option = cl::getRegisteredOptions().lookup(name);
  return option && option->getNumOccurrences() ? option : nullptr;
}

StringRef textOf(const cl::Option &option) {
  return static_cast<const cl::opt<std::string> &>(option);
}

bool hasText(const cl::Option &option) {
  return !textOf(option).empty();
}

bool selectsWithoutModel(const cl::Option &option) {
  return hasText(option) && !advisors[ADVISOR_INLINER].model;
}

// `release` asks for a model that is compiled in, which is what the plugin gives.
template <typename Mode> bool asksForOtherAdvisor(const cl::Option &option) {
  const Mode mode = static_cast<const cl::opt<Mode> &>(option).getValue();
  return mode != Mode::Default && mode != Mode::Release;
}

constexpr struct {
  AdvisorKind kind;
  const char *name;
  bool (*conflicts)(const cl::Option &);
  const char *reason;
} conflicts[] = {
    {ADVISOR_INLINER, "ml-inliner-ir2vec-vocab-file", hasText, "its models get no IR2Vec features"},
    {ADVISOR_INLINER, "inliner-interactive-channel-base", hasText, "use -mlgo-channel"},
    {ADVISOR_INLINER, "cgscc-inline-replay", hasText, "LLVM replays only over its own advisor"},
    {ADVISOR_INLINER, "ml-inliner-model-selector", selectsWithoutModel, "it needs -mlgo-model"},
    {ADVISOR_INLINER, "enable-ml-inliner", asksForOtherAdvisor<InliningAdvisorMode>,
     "the plugin replaces that advisor"},
#if !MLGO_IS_LLVM_19
    {ADVISOR_EVICTION, "regalloc-evict-interactive-channel-base", hasText, "the model answers"},
    {ADVISOR_EVICTION, "regalloc-enable-advisor",
     asksForOtherAdvisor<RegAllocEvictionAdvisorAnalysisLegacy::AdvisorMode>,
     "the plugin replaces that advisor"},
    {ADVISOR_PRIORITY, "regalloc-priority-interactive-channel-base", hasText, "the model answers"},
    {ADVISOR_PRIORITY, "regalloc-enable-priority-advisor",
     asksForOtherAdvisor<RegAllocPriorityAdvisorProvider::AdvisorMode>,
     "the plugin replaces that advisor"},
#endif
};

} // namespace

bool mlgo::checkLLVMOptions(AdvisorKind kind, LLVMContext &context) {
  bool ok = true;
  for (const auto &conflict : conflicts) {
    const cl::Option *option = conflict.kind == kind ? findGiven(conflict.name) : nullptr;
    if (option && conflict.conflicts(*option)) {
      context.emitError(Twine("-") + conflict.name +
                        " would have no effect with MLGOAdvisors: " + conflict.reason);
      ok = false;
    }
  }
  return ok;
}

void mlgo::allowGrowth(float factor) {
  cl::Option *option = cl::getRegisteredOptions().lookup("ml-advisor-size-increase-threshold");
  if (option && !option->getNumOccurrences())
    static_cast<cl::opt<float> *>(option)->setValue(factor);
}

StringRef mlgo::inlinerSelector() {
  const cl::Option *option = findGiven("ml-inliner-model-selector");
  return option ? textOf(*option) : "";
}
