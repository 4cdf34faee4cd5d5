/* A thin layer over MLIR's C API, for any dialect. */
#ifndef MLGO_IR_HELPERS_H
#define MLGO_IR_HELPERS_H

#include "ir/compilation.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>

typedef LIST(MlirValue) Values;
typedef LIST(MlirOperation) Operations;

#define VALUES(...)                                                                                \
  ((Values){(MlirValue[]){__VA_ARGS__}, COUNT_OF(((MlirValue[]){__VA_ARGS__})), 0})
#define NO_VALUES ((Values){0})
#define NO_VALUE ((MlirValue){0})
#define NO_TYPE ((MlirType){0})

#define FOR_EACH_OP(op, block)                                                                     \
  for (MlirOperation op = mlirBlockGetFirstOperation(block); (op).ptr;                             \
       (op) = mlirOperationGetNextInBlock(op))
#define FOR_EACH_USE(use, value)                                                                   \
  for (MlirOpOperand use = mlirValueGetFirstUse(value); (use).ptr;                                 \
       (use) = mlirOpOperandGetNextUse(use))

MlirStringRef ref(const char *text);
bool starts_with(const char *text, const char *prefix);
bool same_text(const char *a, const char *b);
/* `list` ends in NULL. */
bool is_among(const char *text, const char *const *list);
const char *print_type(Compilation *c, MlirType type);
const char *print_attribute(Compilation *c, MlirAttribute attribute);

/* Reading. A null operation is of no kind. */
const char *name_of(MlirOperation op);
bool is_op(MlirOperation op, const char *name);
int operand_count(MlirOperation op);
MlirValue operand(MlirOperation op, int index);
Values operands_of(Compilation *c, MlirOperation op);
MlirValue result(MlirOperation op);
/* Null for a block argument. */
MlirOperation producer(MlirValue value);
/* Null unless the value has exactly one use. */
MlirOperation only_user(MlirValue value);
bool same_block(MlirOperation a, MlirOperation b);
int region_count(MlirOperation op);
MlirBlock region_block(MlirOperation op, int index);
/* Snapshots, which stay valid while the IR changes. The second goes into regions, parents first. */
Operations operations_in(Compilation *c, MlirBlock block);
Operations operations_under(Compilation *c, MlirOperation root);

/* Attributes. One that is absent reads as null or zero. */
MlirAttribute get_attribute(MlirOperation op, const char *name);
int64_t get_int(MlirOperation op, const char *name);
int64_t get_element(MlirOperation op, const char *name, int index);
const char *get_string(MlirOperation op, const char *name);
const char *string_value(MlirAttribute attribute);
void set_attribute(MlirOperation op, const char *name, MlirAttribute value);
void set_int(MlirOperation op, const char *name, int64_t value);
void set_float(MlirOperation op, const char *name, float value);
void set_ints(MlirOperation op, const char *name, int count, const int64_t *values);
void set_string(MlirOperation op, const char *name, const char *value);
void set_strings(Compilation *c, MlirOperation op, const char *name, size_t count,
                 const char *const *values);

void copy_attributes(MlirOperation from, MlirOperation to);

/* Building. */
typedef struct {
  MlirBlock block;
  MlirOperation before;
} Cursor;
Cursor cursor(const Compilation *c);
void move_to(Compilation *c, Cursor place);
void move_to_end(Compilation *c, MlirBlock block);
/* Also takes on the operation's location. */
void move_before(Compilation *c, MlirOperation op);
MlirOperation build(Compilation *c, const char *name, Values operands, MlirType result_type);
/* Each region starts with one empty block. */
MlirOperation build_with_regions(Compilation *c, const char *name, Values operands,
                                 MlirType result_type, int regions);
/* Replaces the uses of the operation's result, and erases it. */
void replace(MlirOperation op, MlirValue value);
/* Last first, so that users go before what they use. */
void erase_all(Operations ops);

#endif
