/* The pipeline. The driver, the mlir-opt plugin, CMake and the tests all run this table. */
#include "pipeline.h"

#include "glue/glue.h"
#include "ir/helpers.h"
#include "options.h"
#include "passes.h"

#include <stdlib.h>

const Stage pipeline_stages[] = {
    {"mlgo-select-entry", "Choose the function to compile", select_entry, NULL, false},
    {"mlgo-choose-tensors", "Drop results, feed them back as state, and pin inputs", choose_tensors,
     NULL, false},
    {"mlgo-check", "List every operator and type that cannot be compiled", check_operators, NULL,
     false},
    {"cse", "Merge repeated operators", NULL, "cse", false},
    {"mlgo-import", "Lower TOSA to operations on flat tensors", import_tosa, NULL, false},
    {"mlgo-open-rows", "Loop over the rows of an open dimension", open_rows, NULL, false},
    {"mlgo-winograd", "Give 3x3 float convolutions to Winograd's method", use_winograd, NULL,
     false},
    {"mlgo-fold", "Fold constants and merge views", fold_constants, NULL, true},
    {"mlgo-search", "Turn counting against constants into a search", find_searches, NULL, true},
    {"mlgo-tabulate", "Turn arithmetic on a search's result into a table", tabulate_chains, NULL,
     true},
    {"mlgo-decompose", "Express transposed and wide-integer convolutions through tuned ones",
     decompose_layers, NULL, true},
    {"mlgo-simplify-windows", "Absorb pads and crops into convolutions", simplify_windows, NULL,
     true},
    {"mlgo-linearize", "Replace the rescales of a quantized addition by one exact multiply-add",
     linearize_rescales, NULL, true},
    {"mlgo-tune-winograd", "Pack Winograd's weights, and fuse bias, residual and activation",
     tune_winograd, NULL, true},
    {"mlgo-tune-layers", "Pack weights, and fuse bias, rescale, residual and activation",
     tune_layers, NULL, true},
    {"mlgo-tabulate-bytes", "Turn long chains of arithmetic on a byte into a table", tabulate_bytes,
     NULL, true},
    {"mlgo-cheapen", "Use cheaper functions for rescales and bounds that are constant",
     cheapen_calls, NULL, true},
    {"mlgo-scan-trees", "Scan small decision trees, many to a vector", scan_trees, NULL, true},
    {"mlgo-skip-rows", "Leave out the rows that a select discards", skip_dead_rows, NULL, true},
    {"mlgo-bands", "Run chains of layers a band of rows at a time, to save memory", run_in_bands,
     NULL, true},
    {"mlgo-fuse", "Group elementwise operations into loops over buffers", fuse_loops, NULL, false},
    {"mlgo-skip-copies", "Update variables and what loops carry in place", skip_copies, NULL, true},
    {"mlgo-slide", "Move a streaming layer's window along its state, without copies", slide_windows,
     NULL, true},
    {"mlgo-sweep", "Run attention, softmax and normalization a few rows at a time", sweep_rows,
     NULL, true},
    {"mlgo-vectorize", "Choose how each loop goes", vectorize_steps, NULL, false},
    {"mlgo-choose-paths", "Choose the instruction sets with a path, and the steps that each has",
     choose_paths, NULL, false},
    {"mlgo-share-kernels", "Let layers of one kind share a routine, to save space", share_kernels,
     NULL, true},
    {"mlgo-plan", "Place buffers in scratch memory by liveness", plan_memory, NULL, false},
    {"mlgo-spell-weights", "Write megabytes of weights as strings, which compile faster",
     spell_large_weights, NULL, true},
    {"mlgo-emit", "Lower to EmitC, with the kernels that are used", emit_c, NULL, false},
};

const size_t pipeline_stage_count = COUNT_OF(pipeline_stages);

static bool run_unless_disabled(Compilation *c, const void *data) {
  const Stage *stage = data;
  return is_disabled(c, stage) || stage->run(c);
}

static void run_pass(MlirOperation module, MlirExternalPass pass, void *stage) {
  if (!compilation_run_with(module, run_unless_disabled, stage))
    mlirExternalPassSignalFailure(pass);
}

static void *share_stage(void *stage) {
  return stage;
}

static void keep_stage(void *stage) {
  (void)stage;
}

MlirPass create_stage_pass(const Stage *stage) {
  MlirDialectHandle dialects[] = {mlgo_dialect_handle(), emitc_dialect_handle()};
  const MlirExternalPassCallbacks callbacks = {
      .construct = keep_stage, .destruct = keep_stage, .clone = share_stage, .run = run_pass};
  return mlirCreateExternalPass(mlirTypeIDCreate(stage), ref(stage->name), ref(stage->name),
                                ref(stage->summary), ref("builtin.module"), COUNT_OF(dialects),
                                dialects, callbacks, (void *)stage);
}

static void ignore_text(MlirStringRef text, void *data) {
  (void)text, (void)data;
}

void pipeline_add_stage(MlirOpPassManager manager, const Stage *stage) {
  if (stage->run)
    mlirOpPassManagerAddOwnedPass(manager, create_stage_pass(stage));
  else
    mlirOpPassManagerAddPipeline(manager, ref(stage->stock_pipeline), ignore_text, NULL);
}

bool pipeline_run_stage(MlirOperation module, const Stage *stage) {
  const MlirPassManager manager = mlirPassManagerCreate(mlirOperationGetContext(module));
  /* Verifying after every pass would double the time, so that is for tests. */
  mlirPassManagerEnableVerifier(manager, stage == &pipeline_stages[pipeline_stage_count - 1] ||
                                             getenv("MLGO_VERIFY"));
  pipeline_add_stage(mlirPassManagerGetAsOpPassManager(manager), stage);
  const bool succeeded = mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, module));
  mlirPassManagerDestroy(manager);
  return succeeded;
}
