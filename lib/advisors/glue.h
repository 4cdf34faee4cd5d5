// What the C++ files share. They only connect LLVM's classes to session.h.
#ifndef MLGO_LIB_ADVISORS_GLUE_H
#define MLGO_LIB_ADVISORS_GLUE_H

#include "session.h"

#include <llvm/Analysis/MLModelRunner.h>

namespace llvm {
class Function;
class PassBuilder;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace mlgo {

// A session, as LLVM's advisors want it. They write their features straight into the model.
class Runner final : public llvm::MLModelRunner {
public:
  Runner(AdvisorKind kind, llvm::Module &module, std::vector<llvm::TensorSpec> specs,
         llvm::StringRef selector = "");
  ~Runner() override;

  void switchContext(llvm::StringRef name) override;
  bool needsFeature(size_t index) const {
    return session_needs_feature(session, index);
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
  size_t contexts = 0;
};

// Whether a function is one that the advisor's model decides in.
bool modelApplies(AdvisorKind kind, const llvm::Function &function);

// Reports each of LLVM's own options that is given, and that the advisor would leave without
// effect.
bool checkLLVMOptions(AdvisorKind kind, llvm::LLVMContext &context);

// The value of LLVM's -ml-inliner-model-selector.
llvm::StringRef inlinerSelector();

// Where another process answers the inliner, or empty.
extern std::string inlinerChannel;

void registerInliner(llvm::PassBuilder &builder);
void addRegAllocAdvisors(llvm::legacy::PassManagerBase &passes);

} // namespace mlgo

#endif
