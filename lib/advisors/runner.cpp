#include "glue.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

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

mlgo::Runner::Runner(AdvisorKind kind, Module &module, std::vector<TensorSpec> specs)
    : MLModelRunner(module.getContext(), Kind::Release, specs.size()), features(std::move(specs)),
      moduleName(module.getName()) {
  SmallVector<FeatureSpec> plain;
  for (const TensorSpec &spec : features)
    plain.push_back({spec.name().c_str(), cTypeOf(spec), spec.shape().data(), spec.shape().size()});
  session = session_open(kind, plain.data(), plain.size(), {diagnose, &Ctx});
  if (!session)
    report_bad_alloc_error("cannot bind an MLGO model");
  for (size_t i = 0; i < features.size(); i++)
    setUpBufferForTensor(i, features[i], session_feature_data(session, i));
}

mlgo::Runner::~Runner() {
  session_close(session);
}

// The inliner gives its one context no name.
void mlgo::Runner::switchContext(StringRef name) {
  std::string context = name.empty() ? moduleName : name.str();
  session_enter(session, (json::isUTF8(context) ? context : json::fixUTF8(context)).c_str());
}
