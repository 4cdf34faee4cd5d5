/* What each operation of the mlgo dialect takes, does and has. Passes ask this table, and MLIR's
   verifier holds every operation to it. */
#ifndef MLGO_IR_SCHEMA_H
#define MLGO_IR_SCHEMA_H

#include "ir/helpers.h"

/* Until mlgo-fuse, operations take tensors and give one. After it they are steps, which take
   buffers and give nothing, or they stand in a loop and work on scalars. */
typedef enum { ON_TENSORS = 1, ON_BUFFERS = 2, IN_LOOP = 4 } Form;

/* Only a step has the operands that a kernel writes or works in. */
typedef enum { READS, WRITES, WORKS_IN } Effect;

typedef enum {
  BUFFER = 1,    /* in every form */
  EITHER = 2,    /* a tensor, or a buffer */
  SEVERAL = 4,   /* stands for all the operands that no other does */
  BY_ROW = 8,    /* each row of the result needs only the same row of it */
  IN_PLACE = 16, /* the output may lie exactly over it */
} OperandTraits;

typedef struct {
  const char *name; /* of a kernel's operand, the field that it goes in */
  Effect effect;
  unsigned traits;
  const char *when; /* the attribute that says whether it is there, unless it always is */
} OperandInfo;

typedef enum { INTEGER, INTEGERS, FLOAT, TEXT, TEXTS, CONTENTS, RECORD } AttributeKind;

typedef struct {
  const char *name;
  AttributeKind kind;
  bool is_optional; /* and then zero, or empty, if it is absent */
  /* A kernel gets it in the field of its name, behind this prefix; not at all if this is NULL. Text
     stands for the enumerator mlgo_TEXT. */
  const char *group;
} AttributeInfo;

typedef enum { NO_RESULT, TENSOR_RESULT, BUFFER_RESULT, SCALAR_RESULT } ResultKind;

typedef struct {
  const char *name;
  unsigned forms;
  ResultKind result; /* in its first form; a step has none, and a tensor in a loop is a scalar */
  const OperandInfo *operands; /* both lists end in a row without a name */
  const AttributeInfo *attributes;
  const char *arguments; /* of a kernel: it takes one struct, of type mlgo_`arguments` */
  bool has_paths;        /* a kernel that is written over lanes, for every instruction set */
  int regions;           /* at most */
} Schema;

/* All the elementwise functions share one row. NULL for an operation of another dialect. */
const Schema *schema_of(MlirOperation op);
Form form_of(MlirOperation op);
bool is_kernel(MlirOperation op);

/* How many operands it has when none stands for several. */
int fixed_operand_count(MlirOperation op);
const OperandInfo *operand_info(MlirOperation op, int index);
/* The first operand with that effect and all of those traits, or -1. */
int find_operand(MlirOperation op, Effect effect, unsigned traits);
/* NULL for one that the operation cannot have. */
const AttributeInfo *attribute_info(MlirOperation op, const char *name);

#endif
