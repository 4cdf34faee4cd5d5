// What the C++ files share. They only connect LLVM's classes to session.h.
#ifndef MLGO_LIB_ADVISORS_GLUE_H
#define MLGO_LIB_ADVISORS_GLUE_H

#include "session.h"

#include <llvm/Analysis/MLModelRunner.h>

namespace llvm {
class PassBuilder;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace mlgo {

// A session, as LLVM's advisors want it. They write their features straight into the model.
class Runner final : public llvm::MLModelRunner {
public:
  Runner(AdvisorKind kind, llvm::Module &module, std::vector<llvm::TensorSpec> specs);
  ~Runner() override;

  void switchContext(llvm::StringRef name) override;
  bool needsFeature(size_t index) const {
    return session_needs_feature(session, index);
  }

protected:
  void *evaluateUntyped() override {
    return session_advise(session);
  }

private:
  std::vector<llvm::TensorSpec> features;
  std::string moduleName;
  Session *session;
};

// Where another process answers the inliner, or empty.
extern std::string inlinerChannel;

void registerInliner(llvm::PassBuilder &builder);
void addRegAllocAdvisors(llvm::legacy::PassManagerBase &passes);

} // namespace mlgo

#endif
