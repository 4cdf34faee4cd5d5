/* The compiler as a library: all that the driver and the mlir-opt plugin need. */
#ifndef MLGO_PASSES_PIPELINE_H
#define MLGO_PASSES_PIPELINE_H

#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

#ifdef __cplusplus
extern "C" {
#endif

struct Compilation;

typedef struct {
  const char *name; /* the pass's name on mlir-opt's command line */
  const char *summary;
  bool (*run)(struct Compilation *); /* NULL for a stock pass */
  const char *stock_pipeline;        /* how a stock pass is spelled in a pipeline */
  bool is_rewrite;                   /* only there for speed, so it can be disabled */
} Stage;

extern const Stage pipeline_stages[];
extern const size_t pipeline_stage_count;

/* A context with the dialects that models are written in and lowered to. */
MlirContext pipeline_create_context(void);

/* Appends one stage to a pass manager that runs on builtin.module. */
void pipeline_add_stage(MlirOpPassManager manager, const Stage *stage);

/* Runs one stage. Errors go to the context's diagnostic handlers. */
bool pipeline_run_stage(MlirOperation module, const Stage *stage);

/* Writes the header for a module that has been through every stage. */
bool pipeline_translate(MlirOperation module, MlirStringCallback write, void *user_data);

/* Why `name` cannot name a model in C, or NULL if it can. */
const char *model_name_problem(const char *name);

#ifdef __cplusplus
}
#endif

#endif
