/* The builders: what operators mean, said once for every format.

   They check shapes and types and refuse what does not fit, so a caller need not. They take empty
   tensors, and any element type that makes sense, unsigned ones included. Doubles are only moved
   and converted; arithmetic on them is refused. What is built and never used costs nothing in the
   header, and what is constant is computed when the model is compiled.

   An `axis` counts from the end if it is negative. A set of axes has bit d for axis d. */
#ifndef MLGO_READ_BUILD_H
#define MLGO_READ_BUILD_H

#include "read/reader.h"

/* values.c */
int rank_of(Value x);
int64_t size_of(Value x);
int64_t dim(Value x, int64_t axis);
bool is_float(Value x);
/* The axis counted from the start; refuses one that is out of range. */
int checked_axis(Reader *r, int64_t axis, int rank);
/* Also refuses an axis that is there twice. */
unsigned axis_set(Reader *r, const int64_t *axes, int64_t count, int rank);
unsigned all_axes(Value x);
/* A value that equals `x` and has its own address, by which more can be noted of it. */
struct Value *copy_of(Value x);

/* `data` is little-endian, of any alignment, and must last as long as the reading. A bool or an i4
   takes a byte. */
Value constant(Reader *r, Element element, Shape shape, const void *data);
Value constant_integers(Reader *r, Element element, Shape shape, const int64_t *values);
Value constant_numbers(Reader *r, Element element, Shape shape, const double *values);
Value filled(Reader *r, Element element, Shape shape, double value);
Value integer_scalar(Reader *r, Element element, int64_t value);
/* Of rank 0, and the type of `x`. */
Value scalar_like(Value x, double value);
/* 0, 1, ... along `axis` of a tensor of rank `rank` whose other sizes are 1. */
Value iota(Reader *r, Element element, int64_t count, int axis, int rank);

/* contents.c. These evaluate a constant, in row-major order. They refuse any other value, saying
   that `what`, such as "its shape" or "its padding", depends on the model's inputs. */
const int64_t *integers_of(Value x, const char *what);
const double *numbers_of(Value x, const char *what);
/* Of a value with exactly one element. */
int64_t integer_of(Value x, const char *what);
double number_of(Value x, const char *what);
/* A list of up to 16 integers of any size and sign. */
Shape list_of(Value x, const char *what);

/* arithmetic.c, and functions.c for what is made of several operators. Operands have one element
   type, and broadcast as in NumPy. Integers wrap. */
typedef enum {
  ABS,
  NEGATE,
  FLOOR,
  CEIL,
  ROUND,      /* ties to even */
  ROUND_AWAY, /* ties away from zero */
  TRUNCATE,
  SQRT,
  RSQRT,
  RECIPROCAL,
  EXP,
  LOG,
  SIN,
  COS,
  TANH,
  ERF,
  SIGMOID,
  NOT,           /* of each bit, or of a bool */
  LEADING_ZEROS, /* of i32 or i64 */
  SIGN,          /* NaN stays NaN */
  EXPM1,
  LOG1P,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  SINH,
  COSH,
  ASINH,
  ACOSH,
  ATANH,
  IS_NAN,
  RELU,
  SOFTPLUS,
  GELU,
  GELU_TANH,
  HARD_SWISH,
} Unary;

typedef enum {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,    /* correctly rounded; integers truncate, and x / 0 is 0 */
  REMAINDER, /* exact, with the sign of the dividend */
  POWER,     /* as C's pow; integers are exact */
  MAXIMUM,   /* NaN wins */
  MINIMUM,
  AND, /* of bits, or of bools */
  OR,
  XOR,
  SHIFT_LEFT,        /* counts are from 0 to 31, or to 63 for 64 bits */
  SHIFT_RIGHT,       /* keeps the sign, if the type has one */
  SHIFT_RIGHT_ROUND, /* to nearest, ties upwards */
  EQUAL,
  GREATER,
  GREATER_EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_EQUAL,
  FLOOR_DIVIDE,
  MODULO, /* with the sign of the divisor */
  ATAN2,
  PRELU, /* a where it is not negative, else a * b */
} Binary;

Value unary(Unary function, Value x);
Value binary(Binary function, Value a, Value b);
/* With a constant of the type of `x` as the second operand. */
Value with_scalar(Binary function, Value x, double b);
Value add(Value a, Value b), subtract(Value a, Value b), multiply(Value a, Value b),
    divide(Value a, Value b);
Value where(Value condition, Value a, Value b);
/* NaN stays NaN. A bound beyond the type's range is none. */
Value clamp(Value x, double low, double high);
/* x where it is positive, else alpha * (e^x - 1). */
Value elu(Value x, double alpha);

/* convert.c. A float becomes an integer by truncation, and saturates, with NaN giving 0. Between
   integers, values wrap. A bool is whether the value is not zero. */
Value cast(Value x, Element to);
/* To an integer type: floats round, ties to even, and every value saturates. */
Value cast_saturating(Value x, Element to);
/* The same bits, as another type of the same width. */
Value reinterpret(Value x, Element to);
/* A ui8 less 128 as an i8, and back. These cost nothing, and leave other types as they are. */
Value as_signed(Value x), as_unsigned(Value x);

/* layout.c. A transposition is only noted, and most builders work around it. So it is free to go
   to channels-last and back around each layer, or to pass a filter in another order. */
Value transpose(Value x, Shape order);
Value move_axis(Value x, int64_t from, int64_t to);
/* One size may be -1. */
Value reshape(Value x, Shape shape);
Value flatten(Value x);
Value insert_axis(Value x, int64_t axis);
/* Their sizes must be 1. */
Value remove_axes(Value x, unsigned axes);
/* `count` elements, `step` apart, from index `start` on. The step may be negative. */
Value slice(Value x, int64_t axis, int64_t start, int64_t count, int64_t step);
Value reverse(Value x, int64_t axis);
Value concat(ValueList parts, int64_t axis);
Value stack(ValueList parts, int64_t axis);
ValueList split(Value x, int64_t axis, const int64_t *sizes, int64_t count);
Value tile(Value x, Shape multiples);
Shape broadcast_shapes(Reader *r, Shape a, Shape b);
Value broadcast_to(Value x, Shape shape);

typedef enum { PAD_CONSTANT, PAD_EDGE, PAD_REFLECT, PAD_SYMMETRIC, PAD_WRAP } PadMode;
/* One amount before and one after for each axis; a negative one crops. `filler` has one element,
   and is zero if it is absent. */
Value pad(Value x, const int64_t *before, const int64_t *after, PadMode mode, Value filler);

/* indexing.c. A negative index counts from the end. A constant index out of range is refused; any
   other is clamped by a gather, and skipped by a scatter. */
typedef enum { SUM, PRODUCT, LARGEST, SMALLEST, ALL, ANY, MEAN, LAST } Combiner;

Value pick(Value x, int64_t axis, const int64_t *indices, int64_t count);
/* The first `batch_rank` axes of `x` and of `indices` go together. */
Value gather(Value x, Value indices, int64_t axis, int batch_rank);
Value gather_elements(Value x, Value indices, int64_t axis);
Value gather_nd(Value x, Value indices, int batch_rank);
/* Updates are combined with `x` in order, by SUM, PRODUCT, LARGEST, SMALLEST or LAST. */
Value scatter_elements(Value x, Value indices, Value updates, int64_t axis, Combiner combiner);
Value scatter_nd(Value x, Value indices, Value updates, Combiner combiner);
/* Elementwise table[index], where the index is clamped to the table. */
Value look_up(Value table, Value index);
/* Bools, with a new axis that is true where its index equals the element. */
Value one_hot(Value indices, int64_t depth, int64_t axis);
/* Reverses the first lengths[b] steps of each sequence b. */
Value reverse_sequences(Value x, Value lengths, int64_t time_axis, int64_t batch_axis);

/* reductions.c. Results have the type of `x`; a mean of integers truncates. */
Value reduce(Combiner combiner, Value x, unsigned axes, bool keep_axes);
/* The i32 index of the first LARGEST or SMALLEST element, or of the first NaN. The axis goes. */
Value index_of(Combiner extreme, Value x, int64_t axis);
/* The i32 indices of the `k` LARGEST or SMALLEST elements, in that order, and ties by index. */
Value top_indices(Combiner extreme, Value x, int64_t axis, int64_t k);
/* Running results of SUM or PRODUCT, in order. */
Value accumulate(Combiner combiner, Value x, int64_t axis, bool exclusive, bool backwards);

/* normalize.c */
Value softmax(Value x, int64_t axis);
Value log_softmax(Value x, int64_t axis);
/* (x - mean) / sqrt(variance + epsilon). The moments keep their axes, with size 1. */
typedef struct {
  Value normalized, mean, variance, inverse_deviation;
} Standardized;
Standardized standardize(Value x, unsigned axes, double epsilon);
/* x / (bias + alpha * sum of squares)^beta, over `before` and `after` neighbouring channels. */
Value local_response(Value x, int64_t axis, int64_t before, int64_t after, double bias,
                     double alpha, double beta);

/* products.c and pools.c. Images are channels-last: [batch][1 to 3 spatial axes][channels].

   Products of 8-bit integers are summed as i32 and run on the integer kernels, whatever their
   signs and zero points. With an i16 input they are summed as i64. A bias has the type of the sums,
   and may be absent. */
enum { MAX_WINDOW_RANK = 3 };
typedef struct {
  int rank;
  int64_t kernel[MAX_WINDOW_RANK], stride[MAX_WINDOW_RANK], dilation[MAX_WINDOW_RANK];
  int64_t before[MAX_WINDOW_RANK], after[MAX_WINDOW_RANK];
  int64_t overhang[MAX_WINDOW_RANK]; /* further padding after, which no average counts */
} Window;

/* Sizes, strides and dilations of 1, and no padding. */
Window plain_window(Reader *r, int64_t rank);
/* Pads so that each output size is the input's over the stride, rounded up. */
void pad_to_same(Window *window, Value image, bool odd_one_first);
/* How many places the window takes along spatial axis `d`. */
int64_t window_count(const Window *window, Value image, int d);

/* The same integers, less `zero` in a product. It need not be constant, and has one element, or one
   for each output channel of weights or each row of a matmul's first operand. Apply it last: a
   reshape or a transposition drops it. */
Value with_zero(Value integers, Value zero);
/* `filter` is [output channels][spatial axes][input channels / groups], and gives the kernel. */
Value convolve(Value image, Value filter, Value bias, Window window, int64_t groups);
/* The gradient of that. The filter's first axis is still the result's channels. `before` and
   `after` are cropped from the full result; a negative amount extends it. */
Value convolve_transposed(Value image, Value filter, Value bias, Window window, int64_t groups);
/* As NumPy's. */
Value matmul(Value a, Value b);
/* `weights` is [outputs][inputs], and the last axis of `x` is the inputs. */
Value dense(Value x, Value weights, Value bias);

/* Padding takes no part. */
Value max_pool(Value image, Window window);
/* Of floats, passing over NaN. NULL for a window that TOSA's pool does not take. */
Value max_number_pool(Value image, Window window);
Value sum_pool(Value image, Window window);
/* Integers round to nearest, ties away from zero. */
Value average_pool(Value image, Window window, bool counts_padding);
/* The elements under one tap of the window, at each place. Padding is `filler`. */
Value window_tap(Value image, Window window, const int64_t *tap, Value filler);

/* resize.c. For nearest neighbours, use pick. */
typedef struct {
  int64_t size; /* of the result */
  int64_t taps;
  const int64_t *indices; /* [size][taps] */
  const double *weights;
} Sampling;
Value resample(Value x, int64_t axis, const Sampling *sampling);
/* Result i lies at i * step + offset in the input, clamped to it. */
typedef struct {
  int64_t size;
  double step, offset;
} Line;
/* Of `size` results, number i lies at (i * step + offset) / unit. */
typedef struct {
  int64_t size, unit, step, offset;
} Fraction;
/* Along `axis` and the next. Int8 gives int32, times both units. NULL if TOSA cannot. */
Value interpolate(Value x, int axis, Fraction h, Fraction w);
/* Interpolates floats linearly, with a line for each axis. */
Value resize_linear(Value x, const Line *lines);

/* quantize.c. Scales and zero points broadcast against the values, and a zero may be absent. */
/* round(x / scale) + zero, saturated; `rounding` is ROUND or ROUND_AWAY. */
Value quantize(Value x, Value scale, Value zero, Element to, Unary rounding);
/* The result remembers its `integers` and `scale`, so that its users can work on those. */
Value dequantize(Value integers, Value scale, Value zero);
/* round(sums * factor) + zero in f32, ties to even, saturated. An integer kernel does this as it
   stores, and a clamp after it too, if the factor is constant. */
Value requantize(Value sums, Value factor, Value zero, Element to);

/* TOSA's rescale: (x - in_zero) * multiplier >> shift, rounded, plus out_zero, saturated. Rounding
   twice is gemmlowp's way: a doubling high multiply, and then a rounding shift by shift - 31. An
   integer kernel does this as it stores, and a clamp after it too. */
typedef struct {
  int64_t count;                       /* 1, or one for each index of the last axis */
  const int64_t *multipliers, *shifts; /* from 0 to 2^31 - 1, and from 2 to 62 */
  bool twice;
  int64_t in_zero, out_zero;
} Rescale;
Value rescale(Value x, const Rescale *by, Element to);
/* (a * b + half) >> shift for i32, with an exact product. */
Value multiply_shifted(Value a, Value b, int shift);
/* Any function of an 8-bit integer: `table` has its 256 results, from the least value up. */
Value map_bytes(Value x, Element to, const int64_t *table);

/* control.c. A body may use any value from outside it. Nothing that it builds may be used after
   it, unless it is constant. */
typedef ValueList (*Body)(void *context, ValueList arguments);

/* Of a constant condition, only the side that is taken is read. */
ValueList branch(Value condition, Body then, Body otherwise, void *context);
/* Both bodies take the carried values; `condition` gives one bool, and `body` the next values. */
ValueList repeat_while(Reader *r, ValueList carried, Body condition, Body body, void *context);
/* A loop of `steps` steps. `step` takes the carried values and then that step's element of each
   sequence, and gives the next carried values and then an element for each resulting sequence.
   Sequences run along their first axis. The result is the last carried values, then the sequences;
   going `backwards` still puts each step's result where its input was. */
ValueList scan(Reader *r, int64_t steps, bool backwards, ValueList carried, ValueList sequences,
               Body step, void *context);

/* State that lasts from run to run. `initial` is constant. */
typedef struct Variable Variable;
Variable *declare_variable(const char *name, Value initial);
Value read_variable(const Variable *variable);
void write_variable(const Variable *variable, Value value);

/* recurrent.c */
typedef enum { INPUT_GATE, FORGET_GATE, CELL_GATE, OUTPUT_GATE, CELL_OUTPUT } LstmPart;
typedef struct {
  Value peepholes[4]; /* by gate, where it has one */
  double cell_clip;   /* 0 for none */
  /* From a gate's sum to the gate, or from the new cell state to what the output gate passes. */
  Value (*activate)(const void *context, LstmPart part, Value x);
  const void *context;
} LstmCell;
/* One step in floats, from each gate's sum of products. An absent input or forget gate is one less
   the other. Gives the output, and replaces `state`. */
Value lstm_step(const LstmCell *cell, const Value sums[4], Value *state);

/* tosa.c. One of the tosa.custom operators of docs/operators.md, for what TOSA cannot say. */
Value custom(const char *name, ValueList operands, Element element, Shape shape);

#endif
