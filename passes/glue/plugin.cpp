// MLGOPasses.so: every stage as a pass of its own, and `mlgo-lower` for all of them.
#include "glue/glue.h"
#include "options.h"

#include <map>
#include <mlgo/version.h>
#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Pass.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Tools/Plugins/DialectPlugin.h>
#include <mlir/Tools/Plugins/PassPlugin.h>

namespace {
using Uses = std::vector<std::pair<const OptionInfo *, std::string>>;

class LowerOptions : public mlir::PassPipelineOptions<LowerOptions> {
public:
  LowerOptions() {
    for (const OptionInfo &info : llvm::ArrayRef(option_table, option_count)) {
      const llvm::cl::desc help(info.help);
      if (info.kind == OPTION_TEXT || info.kind == OPTION_NUMBER)
        texts.try_emplace(&info, *this, info.in_pipeline, help);
      else if (info.kind == OPTION_LIST || info.kind == OPTION_KEYED)
        lists.try_emplace(&info, *this, info.in_pipeline, help);
      else
        bools.try_emplace(&info, *this, info.in_pipeline, help);
    }
  }

  // As they would be spelled for mlgoc.
  Uses uses() const {
    Uses all;
    for (const auto &[info, text] : texts)
      if (!text.empty())
        all.emplace_back(info, text);
    for (const auto &[info, list] : lists)
      for (const std::string &item : list)
        all.emplace_back(info, item);
    for (const auto &[info, is_on] : bools) {
      const auto [no, yes] = llvm::StringRef(info->value).split('|');
      if (info->kind == OPTION_FLAG ? is_on.getValue() : is_on.hasValue())
        all.emplace_back(info, is_on ? yes : no);
    }
    return all;
  }

private:
  std::map<const OptionInfo *, Option<std::string>> texts;
  std::map<const OptionInfo *, ListOption<std::string>> lists;
  std::map<const OptionInfo *, Option<bool>> bools;
};

struct Configure : mlir::PassWrapper<Configure, mlir::OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Configure)
  Uses uses;

  explicit Configure(const LowerOptions &options) : uses(options.uses()) {}

protected:
  void runOnOperation() override {
    std::vector<Setting> settings;
    settings.reserve(uses.size());
    for (const auto &[info, value] : uses)
      settings.push_back({info, value.c_str()});
    if (!configure_module(wrap(getOperation()), settings.data(), settings.size()))
      signalPassFailure();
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
