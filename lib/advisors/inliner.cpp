// Puts a Runner behind LLVM's MLInlineAdvisor.
#include "call_features.h"
#include "glue.h"

#include <llvm/Analysis/InlineModelFeatureMaps.h>
#include <llvm/Analysis/MLInlineAdvisor.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <mutex>

using namespace llvm;
using mlgo::inlinerChannel;

namespace {

// Release builds of LLVM leave out the heuristic's decision, so that is added too, at the end.
std::vector<TensorSpec> extraFeatures() {
#define MLGO_SPEC(name) mlgo::scalarSpec(#name),
  return {MLGO_CALL_FEATURES(MLGO_SPEC) DefaultDecisionSpec};
}

// -inliner-interactive-include-default adds a feature at the end, which the plugin always has.
size_t countOfLLVMFeatures(const std::vector<TensorSpec> &features) {
  return features.size() - (features.back() == DefaultDecisionSpec);
}

std::unique_ptr<MLModelRunner> createRunner(Module &module, std::vector<TensorSpec> features) {
  if (countOfLLVMFeatures(features) < features.size())
    features.pop_back();
  if (inlinerChannel.empty())
    return std::make_unique<mlgo::Runner>(ADVISOR_INLINER, module, std::move(features),
                                          extraFeatures(), mlgo::inlinerSelector());
  append_range(features, extraFeatures());
  return mlgo::openChannel(module.getContext(), std::move(features));
}

class Inliner final : public MLInlineAdvisor {
public:
  Inliner(Module &module, ModuleAnalysisManager &analyses, std::unique_ptr<InlineAdvisor> fallback,
          ThinOrFullLTOPhase phase)
      : MLInlineAdvisor(module, analyses,
#if MLGO_IS_LLVM_19
                        createRunner(module, FeatureMap),
#else
            [&](const std::vector<TensorSpec> &features) { return createRunner(module, features); },
#endif
                        [this](CallBase &call) { return askHeuristic(call); }),
        heuristic(std::move(fallback)), describer(phase),
        firstExtra(countOfLLVMFeatures(FeatureMap)) {
  }

protected:
  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase &call) override {
    const bool applies = mlgo::modelApplies(ADVISOR_INLINER, *call.getCaller());
    // LLVM stops a model once the module has doubled, which may be the heuristic's doing.
    if (applies && !(isForcedToStop() && hasHeuristicInlined))
      return MLInlineAdvisor::getAdviceImpl(call);
    std::unique_ptr<InlineAdvice> advice = heuristic->getAdvice(call);
    hasHeuristicInlined |= advice->isInliningRecommended();
    if (!advice->isInliningRecommended() || isForcedToStop() || !isReachable(call))
      return advice;
    // This kind of advice keeps the module's features up to date.
    advice->recordUnattemptedInlining();
    return std::make_unique<MLInlineAdvice>(this, call, getCallerORE(call), true);
  }

  std::unique_ptr<MLInlineAdvice> getAdviceFromModel(CallBase &call,
                                                     OptimizationRemarkEmitter &remarks) override {
    if (inlinerChannel.empty() && !static_cast<mlgo::Runner &>(*ModelRunner).needsExtras())
      return MLInlineAdvisor::getAdviceFromModel(call, remarks);
    const mlgo::CallFeatures features =
        describer.describe(call, FAM.getResult<TargetIRAnalysis>(*call.getCalledFunction()),
                           getCachedFPI(*call.getCaller()));
    size_t index = firstExtra;
#define MLGO_WRITE(name) *ModelRunner->getTensor<int64_t>(index++) = features.name;
    MLGO_CALL_FEATURES(MLGO_WRITE)
    *ModelRunner->getTensor<int64_t>(index) = askHeuristic(call);
    std::unique_ptr<MLInlineAdvice> advice = MLInlineAdvisor::getAdviceFromModel(call, remarks);
    if (!advice->isInliningRecommended())
      describer.noteRefusal(call);
    return advice;
  }

private:
  bool isReachable(CallBase &call) {
    return FAM.getResult<DominatorTreeAnalysis>(*call.getCaller())
        .isReachableFromEntry(call.getParent());
  }

  bool askHeuristic(CallBase &call) {
    std::unique_ptr<InlineAdvice> advice = heuristic->getAdvice(call);
    advice->recordUnattemptedInlining();
    return advice->isInliningRecommended();
  }

  std::unique_ptr<InlineAdvisor> heuristic;
  mlgo::CallDescriber describer;
  size_t firstExtra;
  bool hasHeuristicInlined = false;
};

// MLInlineAdvisor needs the module's analyses, but a plugin's factory gets only the functions'.
struct ModuleAnalyses : AnalysisInfoMixin<ModuleAnalyses> {
  static inline AnalysisKey Key;
  struct Result {
    ModuleAnalysisManager *manager;
  };
  Result run(Function &, FunctionAnalysisManager &) const {
    return *shared;
  }
  std::shared_ptr<Result> shared = std::make_shared<Result>();
};

bool checkChannel(LLVMContext &context) {
  const bool conflicts = !inlinerChannel.empty() && advisor_is_on(ADVISOR_INLINER);
  if (conflicts)
    context.emitError("-mlgo-channel=" + inlinerChannel +
                      ": this takes the place of -mlgo-model and -mlgo-log; give one or the other");
  return !conflicts;
}

bool hasWork(const Module &module) {
  return any_of(module, [](const Function &function) {
    return advisors[ADVISOR_INLINER].log_pattern || mlgo::modelApplies(ADVISOR_INLINER, function);
  });
}

InlineAdvisor *createAdvisor(Module &module, FunctionAnalysisManager &analyses, InlineParams params,
                             InlineContext context) {
  auto heuristic = std::make_unique<DefaultInlineAdvisor>(module, analyses, params, context);
  // What is inlined before instrumentation shapes a profile, which would no longer match.
  if (context.Pass == InlinePass::EarlyInliner)
    return heuristic.release();
  if (!mlgo::checkLLVMOptions(ADVISOR_INLINER, module.getContext()) || !hasWork(module) ||
      !checkChannel(module.getContext()))
    return heuristic.release();
  ModuleAnalysisManager *manager = analyses.getResult<ModuleAnalyses>(*module.begin()).manager;
  return new Inliner(module, *manager, std::move(heuristic), context.LTOPhase);
}

} // namespace

void mlgo::registerInliner(PassBuilder &builder) {
  // LLVM stops a model once the module has doubled, but counts C++ inline functions that are gone,
  // so templates get there while the code shrinks. A model that knows what goes gets more room.
  static std::once_flag once;
  if (advisor_has_input(ADVISOR_INLINER, "is_callee_removable"))
    std::call_once(once, allowGrowth, 20);
  ModuleAnalyses link;
  builder.registerAnalysisRegistrationCallback(
      [link](FunctionAnalysisManager &analyses) { analyses.registerPass([&] { return link; }); });
  builder.registerAnalysisRegistrationCallback([link](ModuleAnalysisManager &analyses) {
    link.shared->manager = &analyses;
    if (advisor_is_on(ADVISOR_INLINER) || !inlinerChannel.empty())
      analyses.registerPass([] { return PluginInlineAdvisorAnalysis(createAdvisor); });
  });
}
