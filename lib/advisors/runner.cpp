#include "glue.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MD5.h>

using namespace llvm;

static const char *cTypeOf(const TensorSpec &spec) {
#define MLGO_C_TYPE(type, enumerator) #type,
  static const char *const names[] = {"", SUPPORTED_TENSOR_TYPES(MLGO_C_TYPE)};
  return names[static_cast<size_t>(spec.type())];
}

static void diagnose(void *context, mlgo_severity severity, const char *message) {
  static_cast<LLVMContext *>(context)->diagnose(
      DiagnosticInfoGeneric(message, severity == MLGO_ERROR ? DS_Error : DS_Warning));
}

mlgo::Runner::Runner(AdvisorKind kind, Module &module, std::vector<TensorSpec> specs,
                     StringRef selector)
    : MLModelRunner(module.getContext(), Kind::Release, specs.size()), features(std::move(specs)),
      moduleName(module.getName()) {
  SmallVector<FeatureSpec> plain;
  for (const TensorSpec &spec : features)
    plain.push_back({spec.name().c_str(), cTypeOf(spec), spec.shape().data(), spec.shape().size()});
  const MD5::MD5Result digest = MD5::hash(arrayRefFromStringRef(selector));
  session = session_open(kind, plain.data(), plain.size(),
                         selector.empty() ? nullptr : digest.data(), {diagnose, &Ctx});
  if (!session)
    reportFatalUsageError("MLGOAdvisors cannot go on without a place for LLVM's features");
  for (size_t i = 0; i < features.size(); i++)
    setUpBufferForTensor(i, features[i], session_feature_data(session, i));
}

mlgo::Runner::~Runner() {
  session_close(session);
}

// The inliner gives its one context no name.
void mlgo::Runner::switchContext(StringRef name) {
  contexts++;
  std::string context = name.empty() ? moduleName : name.str();
  session_enter(session, (json::isUTF8(context) ? context : json::fixUTF8(context)).c_str());
}

bool mlgo::modelApplies(AdvisorKind kind, const Function &function) {
  return !advisors[kind].is_for_size || function.hasOptSize();
}
