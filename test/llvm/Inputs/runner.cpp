// Uses the models of InlinerModels.def as LLVM does. The arguments name the features, standard
// input has their values for each query, and each query prints every model's decision.
#include "llvm/Analysis/MLModelRunner.h"
#include "llvm/IR/LLVMContext.h"
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <string>

using namespace llvm;

#include "generated/InlinerModels.h"

namespace {
template <class Generated> class Runner final : public MLModelRunner {
  Generated model = {};
  decltype(model()) decision = 0;
  static_assert(std::is_same_v<decltype(model()), int64_t>, "LLVM reads an int64_t, unchecked");

protected:
  void *evaluateUntyped() override {
    decision = model();
    return &decision;
  }

public:
  Runner(LLVMContext &context, const std::vector<TensorSpec> &features)
      : MLModelRunner(context, Kind::Release, features.size()) {
    for (size_t i = 0; i < features.size(); i++) {
      auto found = model.reflectionMap.find(features[i].name());
      void *buffer = found == model.reflectionMap.end() ? nullptr : found->second;
      if (buffer && buffer != model.getBufferForName(features[i].name()))
        std::abort();
      setUpBufferForTensor(i, features[i], buffer);
    }
  }
};
} // namespace

int main(int argc, char **argv) {
  std::vector<TensorSpec> features;
  for (int i = 1; i < argc; i++)
    features.push_back(TensorSpec::createSpec<int64_t>(argv[i], {1}));

  LLVMContext context;
  std::vector<std::unique_ptr<MLModelRunner>> runners;
// NOLINTNEXTLINE(bugprone-macro-parentheses): CLASS is a type.
#define MLGO_MODEL(CLASS, FLAG) runners.emplace_back(new Runner<CLASS>(context, features));
#include "generated/InlinerModels.def"

  int64_t value = 0;
  for (size_t count = 1; std::cin >> value; count++) {
    for (auto &runner : runners) {
      *runner->getTensor<int64_t>((count - 1) % features.size()) = value;
      if (count % features.size() == 0)
        std::cout << runner->evaluate<int64_t>() << '\n';
    }
  }
}
