// What the C++ files share. They only connect LLVM's classes to session.h.
#ifndef MLGO_LIB_ADVISORS_GLUE_H
#define MLGO_LIB_ADVISORS_GLUE_H

#include "session.h"

#include <llvm/Analysis/MLModelRunner.h>
#include <llvm/Config/llvm-config.h>

// The plugin also builds for LLVM 19, which keeps its register allocator's advisors private.
#define MLGO_IS_LLVM_19 (LLVM_VERSION_MAJOR == 19)

namespace llvm {
class Function;
class Module;
class PassBuilder;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace mlgo {

// A session, as LLVM's advisors want it. They write their features straight into the model.
// `extras` are the features that the plugin adds, all of them i64.
class Runner final : public llvm::MLModelRunner {
public:
  Runner(AdvisorKind kind, llvm::Module &module, std::vector<llvm::TensorSpec> specs,
         const std::vector<llvm::TensorSpec> &extras, llvm::StringRef selector = "");
  ~Runner() override;

  void switchContext(llvm::StringRef name) override;
  int64_t *extra(size_t index) {
    return getTensor<int64_t>(firstExtra + index);
  }
  bool readsExtra(size_t index) const {
    return session_reads_feature(session, firstExtra + index);
  }
  // Whether the model or the log looks at any.
  bool needsExtras() const {
    return areExtrasNeeded;
  }
  uint32_t priority() const {
    return session_priority(session);
  }
  size_t contextCount() const {
    return contexts;
  }

protected:
  void *evaluateUntyped() override {
    return session_advise(session);
  }

private:
  std::vector<llvm::TensorSpec> features;
  std::string moduleName;
  Session *session;
  size_t firstExtra, contexts = 0;
  bool areExtrasNeeded;
};

inline llvm::TensorSpec scalarSpec(const char *name) {
  return llvm::TensorSpec::createSpec<int64_t>(name, {1});
}

// The feature `target`.
int64_t targetOf(const llvm::Module &module);

// A hash of the name, without the suffix that LLVM gives to copies and to renamed locals.
int64_t idOf(const llvm::Function &function);

// Whether a function is one that the advisor's model decides in.
bool modelApplies(AdvisorKind kind, const llvm::Function &function);

// Reports each of LLVM's own options that is given, and that the advisor would leave without
// effect.
bool checkLLVMOptions(AdvisorKind kind, llvm::LLVMContext &context);

// Sets -ml-advisor-size-increase-threshold, unless the user has.
void allowGrowth(float factor);

// The value of LLVM's -ml-inliner-model-selector.
llvm::StringRef inlinerSelector();

// Where another process answers the inliner, or empty.
extern std::string inlinerChannel;
std::unique_ptr<llvm::MLModelRunner> openChannel(llvm::LLVMContext &context,
                                                 std::vector<llvm::TensorSpec> features);

// The file that fills a model's input `weights`, or empty.
extern std::string weightsFile;

void registerInliner(llvm::PassBuilder &builder);
void addRegAllocAdvisors(llvm::legacy::PassManagerBase &passes);

} // namespace mlgo

#endif
