/* Building and reading the mlgo dialect, which schema.c defines. Every tensor in it is flat: shapes
   survive only as attributes of the operations that need them, so a reshape is nothing at all. */
#ifndef MLGO_IR_GRAPH_H
#define MLGO_IR_GRAPH_H

#include "ir/access.h"
#include "ir/functions.h"
#include "ir/schema.h"
#include "ir/shape.h"

enum { MAX_OPERATIONS = 1000000 };

MlirType flat_type(Compilation *c, Element element, int64_t count);
int64_t count_of(MlirValue tensor);
int64_t bytes_of(MlirValue tensor);

typedef struct {
  Element element;
  int64_t count;
  bool is_splat; /* `data` then holds one element */
  const void *data;
} Constant;

/* Of a tensor, of `data` or of a `literal`. */
bool get_constant(MlirValue value, Constant *constant);
bool get_splat(MlirValue value, Scalar *scalar);
Scalar constant_at(const Constant *constant, int64_t index);
MlirValue build_constant(Compilation *c, Element element, int64_t count, const void *data);
MlirValue build_splat(Compilation *c, Element element, int64_t count, Scalar value);
/* The same for constants with the same contents, and a way to make another. */
const void *constant_identity(MlirValue constant);
MlirValue rebuild_constant(Compilation *c, Element element, MlirAttribute contents);
/* Splats with as many elements as `like`. */
MlirValue int_like(Compilation *c, MlirValue like, Element element, int64_t value);
MlirValue float_like(Compilation *c, MlirValue like, float value);

/* Calls an elementwise function. Operands other than tables have equal counts. */
MlirValue build_call(Compilation *c, const char *function, Element element, Values operands);
MlirValue call_with_constant(Compilation *c, const char *function, Element element, MlirValue x,
                             int64_t constant);
/* Any function but a search can be evaluated, with the run-time arithmetic. */
bool can_evaluate(const Function *function);
Constant evaluate_calls(Compilation *c, const Function *function, const Constant *operands,
                        Element element, int64_t count);
MlirValue build_lookup(Compilation *c, MlirValue index, MlirValue table);
/* If `op` calls `function` on `value` and one other operand, in either order, finds the other. */
bool match_binary(MlirOperation op, const char *function, MlirValue value, MlirValue *other);

MlirValue build_view(Compilation *c, MlirValue source, const Access *access);
/* Looks through a view; any other value is all of itself. */
MlirValue view_source(MlirValue value, Access *access);
/* Each part is `outer` rows, and the rows are joined. */
MlirValue build_concat(Compilation *c, int64_t outer, Values parts);

#define NAMES(...) ((const char *const[]){__VA_ARGS__})

void set_type(Compilation *c, MlirOperation op, const char *name, Element element);

/* An operation that computes only some rows has the list of them as its last operand. */
MlirValue rows_of(MlirOperation op);
int data_operand_count(MlirOperation op);

/* Memory. `space` is "in", "out", "state" or "scratch". */
MlirType buffer_type(Compilation *c, Element element, int64_t count);
MlirValue build_buffer(Compilation *c, const char *space, Element element, int64_t count);
/* A constant in memory. */
MlirValue build_data(Compilation *c, MlirValue constant);
bool is_buffer_in(MlirOperation op, const char *space);

void erase_unused(Compilation *c);

#endif
