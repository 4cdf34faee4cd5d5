/* The --pass-pipeline that LLVM's MLGO build hands to what it takes for mlir-opt. */
#ifndef MLGOC_LLVM_PIPELINE_H
#define MLGOC_LLVM_PIPELINE_H

/* The class that the pipeline would make, for the caller to free. Any other pipeline asks for
   something that ours does not give: then this reports why and returns NULL. */
char *llvm_pipeline_class_name(const char *pipeline);

#endif
