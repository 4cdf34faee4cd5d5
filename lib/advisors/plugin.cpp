// The plugin's entry points and options.
#include "glue.h"
#include "mlgo/version.h"

#include <llvm/Support/CommandLine.h>
#if MLGO_IS_LLVM_19
#include <llvm/Passes/PassPlugin.h>
#else
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#endif

using namespace llvm;

namespace {

// Hands an option's value to `set`, whose complaints become the option's.
template <AdvisorKind kind, auto set> struct Parser : cl::parser<std::string> {
  using cl::parser<std::string>::parser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): cl::opt binds it statically.
  bool parse(cl::Option &option, StringRef, StringRef value, std::string &) {
    mlgo_reporter reporter = {[](void *context, mlgo_severity, const char *message) {
                                static_cast<cl::Option *>(context)->error(message);
                              },
                              &option};
    return !set(kind, value.str().c_str(), &reporter);
  }
};

cl::OptionCategory category("MLGO advisors");

template <AdvisorKind kind> struct Options {
  Options(StringRef modelHelp, StringRef logHelp)
      : model(StringRef(advisors[kind].model_option), cl::value_desc("name"), cl::desc(modelHelp),
              cl::cat(category)),
        log(StringRef(advisors[kind].log_option), cl::value_desc("file"), cl::desc(logHelp),
            cl::cat(category)) {}
  cl::opt<std::string, false, Parser<kind, advisor_set_model>> model;
  cl::opt<std::string, false, Parser<kind, advisor_set_log>> log;
};

Options<ADVISOR_INLINER> inliner("The model that decides what to inline",
                                 "Record inlining decisions as a training log");
cl::opt<std::string, true> channel("mlgo-channel", cl::location(mlgo::inlinerChannel),
                                   cl::value_desc("base"), cl::cat(category),
                                   cl::desc("Ask another process what to inline, through files"));
cl::opt<std::string, true> weights("mlgo-weights", cl::location(mlgo::weightsFile),
                                   cl::value_desc("file"), cl::cat(category),
                                   cl::desc("Fill a model's input 'weights' from a file"));
cl::opt<bool, true> stats("mlgo-stats", cl::location(advisors_print_stats), cl::cat(category),
                          cl::desc("Print the number of queries and the time spent on them"));

#if !MLGO_IS_LLVM_19
Options<ADVISOR_EVICTION> eviction("The model that picks live ranges to evict",
                                   "Record evictions as a training log");
Options<ADVISOR_PRIORITY> priority("The model that orders live ranges for allocation",
                                   "Record priorities as a training log");
RegisterTargetPassConfigCallback codegen([](TargetMachine &, legacy::PassManagerBase &passes,
                                            TargetPassConfig *) {
  mlgo::addRegAllocAdvisors(passes);
});
#endif

} // namespace

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MLGOAdvisors", MLGO_VERSION, mlgo::registerInliner};
}
