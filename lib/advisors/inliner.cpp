// Puts a Runner behind LLVM's MLInlineAdvisor.
#include "glue.h"

#include <llvm/Analysis/InlineModelFeatureMaps.h>
#include <llvm/Analysis/MLInlineAdvisor.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace {

// Adds the feature `inlining_default`, which release builds of LLVM leave out.
class Inliner final : public MLInlineAdvisor {
public:
  Inliner(Module &module, ModuleAnalysisManager &analyses, std::unique_ptr<InlineAdvisor> fallback)
      : MLInlineAdvisor(
            module, analyses,
            [&](std::vector<TensorSpec> features) {
              features.push_back(DefaultDecisionSpec);
              return std::make_unique<mlgo::Runner>(ADVISOR_INLINER, module, std::move(features));
            },
            [this](CallBase &call) { return askHeuristic(call); }),
        heuristic(std::move(fallback)) {}

protected:
  std::unique_ptr<MLInlineAdvice> getAdviceFromModel(CallBase &call,
                                                     OptimizationRemarkEmitter &remarks) override {
    auto &runner = static_cast<mlgo::Runner &>(*ModelRunner);
    if (runner.needsFeature(FeatureMap.size()))
      *runner.getTensor<int64_t>(FeatureMap.size()) = askHeuristic(call);
    return MLInlineAdvisor::getAdviceFromModel(call, remarks);
  }

private:
  bool askHeuristic(CallBase &call) {
    std::unique_ptr<InlineAdvice> advice = heuristic->getAdvice(call);
    advice->recordUnattemptedInlining();
    return advice->isInliningRecommended();
  }

  std::unique_ptr<InlineAdvisor> heuristic;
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

InlineAdvisor *createAdvisor(Module &module, FunctionAnalysisManager &analyses, InlineParams params,
                             InlineContext context) {
  auto heuristic = std::make_unique<DefaultInlineAdvisor>(module, analyses, params, context);
  if (module.empty())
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
    if (advisor_is_on(ADVISOR_INLINER))
      analyses.registerPass([] { return PluginInlineAdvisorAnalysis(createAdvisor); });
  });
}
