// MLGOPasses.so: every stage as a pass of its own, and `mlgo-lower` for all of them.
#include "glue/glue.h"

#include <llvm/ADT/StringExtras.h>
#include <mlgo/version.h>
#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Pass.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Tools/Plugins/DialectPlugin.h>
#include <mlir/Tools/Plugins/PassPlugin.h>

namespace {
struct LowerOptions : mlir::PassPipelineOptions<LowerOptions> {
  Option<std::string> name{*this, "name", llvm::cl::desc("The model's name in C")};
  Option<std::string> entry{*this, "entry", llvm::cl::desc("The function to compile")};
  ListOption<std::string> shapes{*this, "shapes", llvm::cl::desc("NAME=1x49x10 for each input")};
  ListOption<std::string> disable{*this, "disable", llvm::cl::desc("Rewrites to skip, or all")};
  ListOption<std::string> outputs{*this, "output-tensors", llvm::cl::desc("The results to keep")};
  ListOption<std::string> states{*this, "state", llvm::cl::desc("OUTPUT=INPUT for each state")};
  ListOption<std::string> values{*this, "input-values", llvm::cl::desc("INPUT=NUMBER for each")};
  Option<bool> no_guard{*this, "no-guard", llvm::cl::desc("Write no include guard")};
  Option<bool> unfused{*this, "unfused", llvm::cl::desc("Round products before adding them")};
  Option<bool> small{*this, "small", llvm::cl::desc("Optimise for size")};
};

struct Configure : mlir::PassWrapper<Configure, mlir::OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Configure)
  std::string name, entry, shapes, disabled, outputs, states, values;
  bool no_guard, small, unfused;

  explicit Configure(const LowerOptions &o)
      : name(o.name), entry(o.entry), shapes(llvm::join(o.shapes, "\n")),
        disabled(llvm::join(o.disable, "\n")), outputs(llvm::join(o.outputs, "\n")),
        states(llvm::join(o.states, "\n")), values(llvm::join(o.values, "\n")),
        no_guard(o.no_guard), small(o.small), unfused(o.unfused) {}

protected:
  void runOnOperation() override {
    const Options options = {name.c_str(),   entry.c_str(), shapes.c_str(), disabled.c_str(),
                             no_guard,       small,         unfused,        outputs.c_str(),
                             states.c_str(), values.c_str()};
    pipeline_configure(wrap(getOperation()), &options);
  }
};

void registerPasses() {
  const llvm::ArrayRef<Stage> stages(pipeline_stages, pipeline_stage_count);
  for (const Stage &stage : stages)
    if (stage.run)
      mlir::registerPass(
          [&stage] { return std::unique_ptr<mlir::Pass>(unwrap(create_stage_pass(&stage))); });
  mlir::PassPipelineRegistration<LowerOptions>(
      "mlgo-lower", "Lower a TOSA model to the EmitC of its C header",
      [stages](mlir::OpPassManager &manager, const LowerOptions &options) {
        manager.addPass(std::make_unique<Configure>(options));
        for (const Stage &stage : stages)
          pipeline_add_stage(wrap(&manager), &stage);
      });
}
} // namespace

extern "C" [[gnu::visibility("default")]] mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "MLGOPasses", MLGO_VERSION, registerPasses};
}

// With --load-dialect-plugin, mlir-opt also reads IR from the middle of the pipeline.
extern "C" [[gnu::visibility("default")]] mlir::DialectPluginLibraryInfo
mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "MLGOPasses", MLGO_VERSION, [](mlir::DialectRegistry *registry) {
            mlirDialectHandleInsertDialect(mlgo_dialect_handle(), wrap(registry));
          }};
}
