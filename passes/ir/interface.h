/* The names of a model's inputs and outputs, and what the user's options say about them. */
#ifndef MLGO_IR_INTERFACE_H
#define MLGO_IR_INTERFACE_H

#include "ir/elements.h"
#include "ir/shape.h"

const char *join_names(Compilation *c, Names names);
/* Where the first of that name is, or -1. */
ptrdiff_t find_name(Names names, const char *name);
/* Either dictionary may be null. A null `value` takes the entry out. */
MlirAttribute find_in(MlirAttribute dictionary, const char *key);
MlirAttribute with_entry(Compilation *c, MlirAttribute dictionary, const char *key,
                         MlirAttribute value);

/* The one that mlgo-select-entry chose. */
MlirOperation entry_function(Compilation *c);
/* An input or an output. */
typedef struct {
  const char *name;
  MlirAttribute quantization; /* or null; see quantization.h */
} Signal;
typedef LIST(Signal) Signals;

Signals input_signals(Compilation *c, MlirOperation function);
Signals output_signals(Compilation *c, MlirOperation function);
Names signal_names(Compilation *c, Signals signals);
/* Gives a function the type of its body, and these inputs and outputs. */
void set_interface(Compilation *c, MlirOperation function, Signals inputs, Signals outputs);
/* Of the buffer of an input or an output: the axis that counts rows, or -1. */
int open_axis(MlirOperation buffer);
/* Declares a variable at the start of the module. `initial` may be null, for zeros. */
void build_variable(Compilation *c, const char *symbol, MlirType type, MlirAttribute initial);

/* Whether --output-tensor, --state or --input-value is given. */
bool chooses_tensors(const Options *options);
/* Fails if --shape or --input-value names something else. */
void check_pinned_names(Compilation *c, Names inputs);
/* What --shape gives, or NULL. */
const Shape *find_pinned_shape(Compilation *c, const char *name);
/* Stands in a pinned or a declared shape for the dimension that --max-rows leaves open. */
enum { OPEN_SIZE = -2 };
/* What a dynamic leading dimension becomes: 1, or OPEN_SIZE. */
int64_t leading_size(const Compilation *c);
/* The shape that an input is compiled for. An open dimension has the size `mlgo.rows_read` if the
   module has that, or else its largest. This notes it in --shape, for `open_input_axis`; and if the
   model has it fixed, sets `mlgo.has_fixed_rows`. */
Shape input_shape(Compilation *c, const char *name, Shape declared);
int open_input_axis(Compilation *c, const char *name);
/* Leaves out of --shape what it says of an input that is gone. */
void forget_pinned_shape(Compilation *c, const char *name);
/* What --input-value gives: an f32 for any float type, else an integer. */
bool find_input_value(Compilation *c, const char *name, Element element, Scalar *value);

typedef struct {
  const char *output, *input;
} Feedback;
typedef LIST(Feedback) Feedbacks;
/* What --state gives. */
Feedbacks parse_feedbacks(Compilation *c, Names inputs);

#endif
