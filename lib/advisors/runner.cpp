#include "glue.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

std::string mlgo::weightsFile;

static const char *cTypeOf(const TensorSpec &spec) {
#define MLGO_C_TYPE(type, enumerator) #type,
  static const char *const names[] = {"", SUPPORTED_TENSOR_TYPES(MLGO_C_TYPE)};
  return names[static_cast<size_t>(spec.type())];
}

static void diagnose(void *context, mlgo_severity severity, const char *message) {
#if MLGO_IS_LLVM_19
  using DiagnosticInfoGeneric = DiagnosticInfoInlineAsm;
#endif
  static_cast<LLVMContext *>(context)->diagnose(
      DiagnosticInfoGeneric(message, severity == MLGO_ERROR ? DS_Error : DS_Warning));
}

// The contents of -mlgo-weights, if the advisor's model takes them.
static std::unique_ptr<MemoryBuffer> readWeights(AdvisorKind kind, LLVMContext &context) {
  if (mlgo::weightsFile.empty() || !advisor_has_input(kind, "weights"))
    return nullptr;
  auto file = MemoryBuffer::getFile(mlgo::weightsFile);
  if (file && (*file)->getBufferSize() && (*file)->getBufferSize() % sizeof(float) == 0)
    return std::move(*file);
  context.emitError("-mlgo-weights=" + mlgo::weightsFile + ": " +
                    (file ? "this is not an array of floats" : file.getError().message()));
  return nullptr;
}

mlgo::Runner::Runner(AdvisorKind kind, Module &module, std::vector<TensorSpec> specs,
                     const std::vector<TensorSpec> &extras, StringRef selector)
    : MLModelRunner(module.getContext(), Kind::Release, specs.size() + extras.size()),
      features(std::move(specs)), moduleName(module.getName()), firstExtra(features.size()) {
  append_range(features, extras);
  const size_t count = features.size();
  const std::unique_ptr<MemoryBuffer> weights = readWeights(kind, Ctx);
  if (weights)
    features.push_back(TensorSpec::createSpec<float>(
        "weights", {static_cast<int64_t>(weights->getBufferSize() / sizeof(float))}));

  SmallVector<FeatureSpec> plain;
  for (const TensorSpec &spec : features)
    plain.push_back({spec.name().c_str(), cTypeOf(spec), spec.shape().data(), spec.shape().size()});
  const MD5::MD5Result digest = MD5::hash(arrayRefFromStringRef(selector));
  session = session_open(kind, plain.data(), plain.size(),
                         selector.empty() ? nullptr : digest.data(), {diagnose, &Ctx});
  if (!session)
    report_fatal_error("MLGOAdvisors cannot go on without a place for LLVM's features", false);
  for (size_t i = 0; i < count; i++)
    setUpBufferForTensor(i, features[i], session_feature_data(session, i));
  if (weights)
    copy(weights->getBuffer(), static_cast<char *>(session_feature_data(session, count)));
  areExtrasNeeded = advisors[kind].log_pattern ||
                    any_of(seq(extras.size()), [&](size_t index) { return readsExtra(index); });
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

// Zero is for hosts that do not have the feature.
int64_t mlgo::targetOf(const Module &module) {
  const Triple &triple = Triple(module.getTargetTriple());
  const bool matches[] = {triple.getArch() == Triple::x86_64, triple.isAArch64(), triple.isThumb(),
                          triple.isRISCV(), true};
  return 1 + (find(matches, true) - matches);
}

int64_t mlgo::idOf(const Function &function) {
  return static_cast<int64_t>(MD5Hash(function.getName().ltrim('\1').split('.').first));
}

bool mlgo::modelApplies(AdvisorKind kind, const Function &function) {
  return !advisors[kind].is_for_size || function.hasOptSize();
}
