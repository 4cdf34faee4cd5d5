/* What the builders share, below build.h: how a value is held, and how TOSA is written. */
#ifndef MLGO_READ_TOSA_H
#define MLGO_READ_TOSA_H

#include "ir/graph.h"
#include "read/build.h"
#include "read/read.h"

/* The IR holds only a value's bare form. That has its axes in whatever order they came in, and an
   unsigned type is the signed one of its width with the top bit flipped, which keeps its order. */
struct Held {
  Value bare;
  int order[MAX_RANK]; /* axis d is the bare form's axis order[d] */
  /* Of a bare form. An empty one has neither, and a literal has no `ir` until it is used. */
  MlirValue ir;
  Constant literal;
  struct Problem *problem; /* of an unreadable value */
};

typedef struct {
  const char *name;
  Value value;
  Quantization quantization;
} NamedValue;
typedef LIST(NamedValue) NamedValues;

struct ReaderState {
  const ReadRequest *request;
  MlirOperation function;        /* a draft of it */
  MlirOperation outermost_draft; /* of a branch or a loop that is being read */
  int64_t operation_count;
  MlirType shape_types[2 * MAX_RANK + 1];
  struct Evaluator *evaluator;
  LIST(struct Problem *) problems;
  struct Problems *causes; /* of the operator being read */
  const char *function_name;
  NamedValues inputs, outputs;
  Map offered;
  int variable_count;
};

/* values.c */
struct Value *new_value(Reader *r, Element element, Shape shape);
Element held_element(Element element);
Value bare(Value x);
int bare_axis(Value x, int64_t axis);
bool is_transposed(Value x);
/* A bare result, put in the order of the axes of `x`; the second also gives it the sign of `x`. */
Value ordered_like(Value x, Value result);
Value held_like(Value x, Value result);
/* The same bits, with another sign. */
Value relabel(Value x, Element element);
void expect_same_type(Value a, Value b);

/* contents.c. Of the held type, in row-major order. */
Constant held_contents(Value x, const char *what);
void drop_evaluator(Reader *r);

/* convert.c. The type that TOSA computes on for that of `x`: f32, i32 or i64. */
Value widened(Value x);

/* arithmetic.c. Refuses bools and doubles. */
void expect_numbers(Value x);
/* Transposes operands of one rank so that the largest is bare, and returns a value
   that has its order, for ordered_like. */
Value share_order(ValueList operands);

/* layout.c */
Value with_rank(Value x, int rank);
Shape with_size(Shape shape, int axis, int64_t size);
/* [what is before the axis][the axis][what is after it] */
Value around_axis(Value x, int axis);

/* functions.c */
Value composed_unary(Unary function, Value x);
Value composed_binary(Binary function, Value a, Value b);

/* windows.c */
void check_window(const Window *window, Value image);
Shape window_result(const Window *window, Value image, int64_t channels);
/* TOSA wants windows that end exactly where the padded image does. */
Value fit_window(Value image, Window *window);
Value pad_image(Value image, Window *window, Value filler);
/* A window over one axis, as one over two whose first has size 1. */
Window as_plane(Window line);
MlirAttribute padding_attribute(Reader *r, const Window *window);

/* node.c. Reports what `kept` and the variables depend on, and tells whether that is nothing. */
bool report_problems(Reader *r, NamedValues kept);

/* interface.c */
bool finish_function(Reader *r);

/* tosa.c */
typedef struct {
  const char *name;
  MlirAttribute value;
} Setting;
#define SETTINGS(...) ((const Setting[]){__VA_ARGS__, {0}})

/* Operands are put in their own order of axes, but keep their held type. An empty result needs no
   operator. `settings` may be NULL. */
Value tosa(const char *name, ValueList operands, Element element, Shape shape,
           const Setting *settings);
Value shape_operand(Reader *r, Shape shape);
MlirValue ir_of(Value x);
Value from_ir(Reader *r, MlirValue ir, Element element, Shape shape);
MlirType element_type(Reader *r, Element element);
MlirType tensor_type(Reader *r, Element element, const Shape *shape);
MlirType held_type(Value x);
MlirAttribute dense_attribute(Reader *r, const Constant *constant, const Shape *shape);
MlirAttribute i32_attribute(Reader *r, int64_t value);
MlirAttribute bool_attribute(Reader *r, bool value);
MlirAttribute sizes_attribute(Reader *r, int count, const int64_t *sizes);
MlirAttribute parsed_attribute(Reader *r, const char *text);

/* An operation's results are fixed when it is made, so its regions are first written in a draft. */
MlirOperation start_draft(Reader *r, int regions);
typedef LIST(MlirType) Types;
/* Builds the operation in the draft's place, and leaves the cursor after it. */
MlirOperation finish_draft(Reader *r, MlirOperation draft, const char *name, Values operands,
                           Types results);

#endif
