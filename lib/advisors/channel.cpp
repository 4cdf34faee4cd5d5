// -mlgo-channel: LLVM's interactive protocol. LLVM's own runner would spin for ever once the other
// process had gone.
#include "glue.h"

#include <llvm/Analysis/InlineModelFeatureMaps.h>
#include <llvm/Analysis/Utils/TrainingLogger.h>

#include <fstream>

using namespace llvm;

std::string mlgo::inlinerChannel;

namespace {

class Channel final : public MLModelRunner {
public:
  Channel(LLVMContext &context, std::vector<TensorSpec> specs)
      : MLModelRunner(context, Kind::Interactive, specs.size()), features(std::move(specs)),
        answers(mlgo::inlinerChannel + ".in", std::ios::binary) {
    for (size_t i = 0; i < features.size(); i++)
      setUpBufferForTensor(i, features[i], nullptr);
    if (!answers) {
      failToOpen(".in", errnoAsErrorCode());
      return;
    }
    std::error_code error;
    auto file = std::make_unique<raw_fd_ostream>(mlgo::inlinerChannel + ".out", error);
    if (error) {
      failToOpen(".out", error);
      return;
    }
    queries = std::make_unique<Logger>(std::move(file), features, InlineDecisionSpec, false,
                                       InlineDecisionSpec);
    queries->flush();
  }

  void switchContext(StringRef name) override {
    if (queries)
      queries->switchContext(name);
  }

protected:
  void *evaluateUntyped() override {
    answer = 0;
    if (!queries)
      return &answer;
    queries->startObservation();
    for (size_t i = 0; i < features.size(); i++)
      queries->logTensorValue(i, getTensor<char>(i));
    queries->endObservation();
    queries->flush();
    if (!answers.read(reinterpret_cast<char *>(&answer), sizeof answer))
      fail("the answers ended before the queries");
    return &answer;
  }

private:
  void fail(const Twine &cause) {
    Ctx.emitError("-mlgo-channel=" + mlgo::inlinerChannel + ": " + cause);
    queries.reset();
  }

  void failToOpen(const char *suffix, std::error_code error) {
    fail("cannot open '" + mlgo::inlinerChannel + suffix + "': " + error.message());
  }

  std::vector<TensorSpec> features;
  std::ifstream answers;
  std::unique_ptr<Logger> queries;
  int64_t answer = 0;
};

} // namespace

std::unique_ptr<MLModelRunner> mlgo::openChannel(LLVMContext &context,
                                                 std::vector<TensorSpec> features) {
  return std::make_unique<Channel>(context, std::move(features));
}
