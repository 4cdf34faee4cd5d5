/* The elementwise functions. `mlgo.NAME` in the IR is `mlgo_NAME` in the kernels, and the compiler
   folds constants by calling that very code. */
#ifndef MLGO_IR_FUNCTIONS_H
#define MLGO_IR_FUNCTIONS_H

#include "ir/elements.h"

enum { MAX_ARITY = 3 };

typedef enum {
  IN_LANES,        /* has a form for every vector width */
  SCALAR,          /* has only a plain C form */
  SCALAR_IN_PATHS, /* takes and gives scalars, but has a form for every instruction set */
} Width;

typedef struct {
  const char *name;
  /* The result, then each operand: f for f32, i for up to 32 bits, l for i64, t for a table. */
  const char *signature;
  Width width;
  Scalar (*evaluate)(const Scalar *operands); /* NULL if it reads a table */
} Function;

/* Ends in one without a name. */
extern const Function elementwise_functions[];

const Function *function_named(const char *name);
/* NULL unless the operation is elementwise. */
const Function *function_of(MlirOperation op);
/* Whether it uses fused multiply-adds, which plain C may have to emulate. */
bool fuses(const Function *function);
int arity(const Function *function);
bool is_table_operand(const Function *function, int index);

#endif
