/* The few things that MLIR's C API lacks, and what the C++ that supplies them needs in return. */
#ifndef MLGO_GLUE_GLUE_H
#define MLGO_GLUE_GLUE_H

#include "pipeline.h"

#ifdef __cplusplus
extern "C" {
#endif

MlirDialectHandle mlgo_dialect_handle(void);
/* EmitC has a C API, but its header is C23. */
MlirDialectHandle emitc_dialect_handle(void);
MlirType emitc_opaque_type(MlirContext context, MlirStringRef spelling);
MlirType emitc_pointer_type(MlirType pointee);
MlirType emitc_lvalue_type(MlirType value);
MlirAttribute emitc_opaque_attribute(MlirContext context, MlirStringRef text);
/* The bytes of a dense_resource attribute; null if they were elided. */
MlirStringRef resource_bytes(MlirAttribute attribute);

MlirPass create_stage_pass(const Stage *stage);
/* The operations of the mlgo dialect. Verifying one reports what is wrong with it. */
void for_each_operation(void (*declare)(void *context, const char *name, bool has_regions),
                        void *context);
bool verify_operation(MlirOperation op);

#ifdef __cplusplus
}
#endif

#endif
