// Puts a Runner behind LLVM's MLInlineAdvisor.
#include "glue.h"

#include <llvm/Analysis/InlineModelFeatureMaps.h>
#include <llvm/Analysis/InteractiveModelRunner.h>
#include <llvm/Analysis/MLInlineAdvisor.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <unistd.h>

using namespace llvm;
using mlgo::inlinerChannel;

std::string mlgo::inlinerChannel;

namespace {

// What the plugin adds to LLVM's features. Those do not say whether a callee goes away with its
// last call, and release builds leave out the heuristic's decision.
enum Extra : uint8_t { IsCalleeLocal, IsCalleeLinkOnce, InliningDefault };

// -inliner-interactive-include-default adds a feature at the end, which the plugin always has.
size_t countOfLLVMFeatures(const std::vector<TensorSpec> &features) {
  return features.size() - (features.back() == DefaultDecisionSpec);
}

std::unique_ptr<MLModelRunner> createRunner(Module &module, std::vector<TensorSpec> features) {
  if (countOfLLVMFeatures(features) < features.size())
    features.pop_back();
  features.push_back(TensorSpec::createSpec<int64_t>("is_callee_local", {1}));
  features.push_back(TensorSpec::createSpec<int64_t>("is_callee_link_once", {1}));
  features.push_back(DefaultDecisionSpec);
  if (inlinerChannel.empty())
    return std::make_unique<mlgo::Runner>(ADVISOR_INLINER, module, std::move(features),
                                          mlgo::inlinerSelector());
  return std::make_unique<InteractiveModelRunner>(module.getContext(), features, InlineDecisionSpec,
                                                  inlinerChannel + ".out", inlinerChannel + ".in");
}

class Inliner final : public MLInlineAdvisor {
public:
  Inliner(Module &module, ModuleAnalysisManager &analyses, std::unique_ptr<InlineAdvisor> fallback)
      : MLInlineAdvisor(
            module, analyses,
            [&](const std::vector<TensorSpec> &features) { return createRunner(module, features); },
            [this](CallBase &call) { return askHeuristic(call); }),
        heuristic(std::move(fallback)), firstExtra(countOfLLVMFeatures(FeatureMap)) {}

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
    const Function &callee = *call.getCalledFunction();
    set(IsCalleeLocal, callee.hasLocalLinkage());
    set(IsCalleeLinkOnce, callee.hasLinkOnceLinkage());
    if (!inlinerChannel.empty() ||
        static_cast<mlgo::Runner &>(*ModelRunner).needsFeature(firstExtra + InliningDefault))
      set(InliningDefault, askHeuristic(call));
    return MLInlineAdvisor::getAdviceFromModel(call, remarks);
  }

private:
  void set(Extra feature, bool value) {
    *ModelRunner->getTensor<int64_t>(firstExtra + feature) = value;
  }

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

// LLVM's runner crashes after it has reported a file that it cannot open.
bool checkChannel(LLVMContext &context) {
  auto fail = [&](const Twine &cause) {
    context.emitError("-mlgo-channel=" + inlinerChannel + ": " + cause);
    return false;
  };
  if (advisor_is_on(ADVISOR_INLINER))
    return fail("this takes the place of -mlgo-model and -mlgo-log; give one or the other");
  for (auto [suffix, mode] : {std::pair{".in", R_OK}, std::pair{".out", W_OK}})
    if (access((inlinerChannel + suffix).c_str(), mode) != 0)
      return fail("cannot open '" + inlinerChannel + suffix + "': " + errnoAsErrorCode().message());
  return true;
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
      (!inlinerChannel.empty() && !checkChannel(module.getContext())))
    return heuristic.release();
  ModuleAnalysisManager *manager = analyses.getResult<ModuleAnalyses>(*module.begin()).manager;
  return new Inliner(module, *manager, std::move(heuristic));
}

} // namespace

void mlgo::registerInliner(PassBuilder &builder) {
  ModuleAnalyses link;
  builder.registerAnalysisRegistrationCallback(
      [link](FunctionAnalysisManager &analyses) { analyses.registerPass([&] { return link; }); });
  builder.registerAnalysisRegistrationCallback([link](ModuleAnalysisManager &analyses) {
    link.shared->manager = &analyses;
    if (advisor_is_on(ADVISOR_INLINER) || !inlinerChannel.empty())
      analyses.registerPass([] { return PluginInlineAdvisorAnalysis(createAdvisor); });
  });
}
