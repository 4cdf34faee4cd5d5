/* What the reader of a format works with. It walks the file's operators, and says what each means
   with the builders of build.h, which write TOSA. */
#ifndef MLGO_READ_READER_H
#define MLGO_READ_READER_H

#include "ir/quantization.h"

typedef struct Reader {
  Compilation *c;   /* memory, and the user's options */
  const char *path; /* of the model; NULL for standard input */
  struct ReaderState *state;
} Reader;

/* A tensor of the model. It never changes, and NULL stands for one that is absent. */
typedef const struct Value {
  Reader *r;
  Element element;
  Shape shape;
  bool is_constant; /* depends on no input, so its contents can be asked for */
  /* For integers that go into convolve or matmul: see with_zero. */
  const struct Value *zero;
  /* For the floats of `dequantize`, which are (integers - integers->zero) * scale. */
  const struct Value *integers, *scale;
  /* For a `clamp` of such floats, so that they can be quantized first. */
  const struct Value *unclamped;
  double low, high;
  struct Held *held; /* how the IR has it, which only the builders know */
} *Value;

typedef LIST(Value) ValueList;
#define VALUE_LIST(...) ((ValueList){(Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__})), 0})

/* Gives up on the operator being read; outside of one, on the file. The user sees
   "Conv 'conv1': MESSAGE", so say what is wrong in plain words, and what to do about it. */
#define refuse(r, ...) fail((r)->c, __VA_ARGS__)
#define expect(r, condition, ...) ((condition) ? (void)0 : refuse(r, __VA_ARGS__))

/* node.c. An operator that cannot be read does not end the reading. Its results are unreadable,
   and so are those of their users; at the end, one error lists each such operator that a kept
   output or a variable depends on. */
typedef struct {
  Reader *r;
  const char *kind, *name; /* as the model has them; `name` may be NULL */
  ValueList inputs;
  Value *outputs; /* read_node makes room */
  size_t output_count;
} Node;

/* Calls `read`, which sets the outputs. With a `refusal`, it only records that. */
void read_node(Node *node, const char *refusal, void (*read)(Node *));
/* For a tensor that nothing computes and that cannot be held, such as an input of strings. */
Value unreadable(Reader *r, const char *kind, const char *name, const char *problem);
/* Nothing but read_node, declare_output and the results of a Body may take an unreadable value. */
bool is_readable(Value value);
/* Gives up on the operator being read, without blaming it, if a value is unreadable. */
void need_readable(ValueList values);
/* Calls `read`. If that gives up, nothing is reported and the result is false. */
bool try_reading(Reader *r, void (*read)(void *context), void *context);

/* interface.c. Negative sizes and a negative rank are dynamic, and --shape settles them. An input
   that --input-value pins comes back as a constant. */
Value declare_input(Reader *r, const char *name, Element element, Shape declared);
/* What --shape says of an input, or NULL. */
const Shape *pinned_shape(Reader *r, const char *name);
/* For the input that was declared with that name. Scales that do not fit a tensor are left out. */
void quantize_input(Reader *r, const char *name, Quantization q);
void declare_output(Reader *r, const char *name, Value value, Quantization q);
/* A tensor inside the model, which --output-tensor may ask for. */
void offer_tensor(Reader *r, const char *name, Value value, Quantization q);
/* The function's name in the TOSA, which is `main` by default. */
void name_function(Reader *r, const char *name);
/* Another file that the model is read from. */
void note_dependency(Reader *r, const char *path);

/* The formats. `bytes` are aligned, and outlast the reading. */
void read_tflite(Reader *r, const void *bytes, size_t size);
void read_onnx(Reader *r, const void *bytes, size_t size);

#endif
