/* Fourier transforms, and the constants that go with them. The last axis of a signal has its real
   part, and its imaginary part if there is one. */
#include "read/onnx/layers/layers.h"

#include <math.h>

enum { LARGEST_DIRECT_LENGTH = 32, LARGEST_PRIME_LENGTH = 2048 };

/* The angle of the root of unity for one frequency and one time. `sign` is -1 going forwards. */
static double angle_of(int64_t frequency, int64_t time, int64_t length, int sign) {
  return sign * 2 * M_PI * (double)(frequency * time % length) / (double)length;
}

static Value transform_directly(Value x, int sign) {
  int64_t length = dim(x, 1), parts = dim(x, 2), inputs = length * parts;
  expect(x->r, length <= LARGEST_PRIME_LENGTH, "its length has a prime factor above %d",
         LARGEST_PRIME_LENGTH);
  double *matrix = NEW(x->r->c, double, 2 * length * inputs);
  for (int64_t k = 0; k < length; k++)
    for (int64_t i = 0; i < inputs; i++) {
      double angle = angle_of(k, i / parts, length, sign);
      matrix[2 * k * inputs + i] = i % parts ? -sin(angle) : cos(angle);
      matrix[(2 * k + 1) * inputs + i] = i % parts ? cos(angle) : sin(angle);
    }
  Value weights = constant_numbers(x->r, F32, SHAPE(2 * length, inputs), matrix);
  return reshape(dense(reshape(x, SHAPE(dim(x, 0), inputs)), weights, NULL),
                 SHAPE(dim(x, 0), length, 2));
}

/* Turns each element of [rows][times][frequencies][2] by its root of unity. */
static Value twiddle(Value x, int sign) {
  int64_t frequencies = dim(x, 2), length = dim(x, 1) * frequencies;
  double *cosines = NEW(x->r->c, double, length), *sines = NEW(x->r->c, double, 2 * length);
  for (int64_t i = 0; i < length; i++) {
    double angle = angle_of(i % frequencies, i / frequencies, length, sign);
    cosines[i] = cos(angle);
    sines[2 * i] = -sin(angle);
    sines[2 * i + 1] = sin(angle);
  }
  return add(multiply(x, constant_numbers(x->r, F32, SHAPE(dim(x, 1), frequencies, 1), cosines)),
             multiply(reverse(x, 3),
                      constant_numbers(x->r, F32, SHAPE(dim(x, 1), frequencies, 2), sines)));
}

static Value transform_rows(Value x, int sign);

/* Transforms [rows][a][b][parts] along a, giving [rows][b][a][2]. */
static Value transform_columns(Value x, int sign) {
  Value columns = reshape(move_axis(x, 1, 2), SHAPE(dim(x, 0) * dim(x, 2), dim(x, 1), dim(x, 3)));
  return reshape(transform_rows(columns, sign), SHAPE(dim(x, 0), dim(x, 2), dim(x, 1), 2));
}

/* Cooley and Tukey's splitting of [rows][length][parts], down to sizes that are dense layers. */
static Value transform_rows(Value x, int sign) {
  int64_t rows = dim(x, 0), length = dim(x, 1), factor = (int64_t)sqrt((double)length);
  while (length % factor)
    factor--;
  if (length <= LARGEST_DIRECT_LENGTH || factor == 1)
    return transform_directly(x, sign);
  Value halfway =
      transform_columns(reshape(x, SHAPE(rows, length / factor, factor, dim(x, 2))), sign);
  return reshape(move_axis(transform_columns(twiddle(halfway, sign), sign), 1, 2),
                 SHAPE(rows, length, 2));
}

/* Cuts a signal to `length`, or pads it with zeros. */
static Value with_length(Value x, int64_t length) {
  return pad(x, (int64_t[]){0, 0, 0}, (int64_t[]){0, length - dim(x, 1), 0}, PAD_CONSTANT, NULL);
}

/* The whole spectrum of a real signal, from its first half. */
static Value mirrored(Value x, int64_t length) {
  Value half = with_length(x, length / 2 + 1);
  if (dim(x, 2) == 1)
    half = concat(VALUE_LIST(half, filled(x->r, F32, half->shape, 0)), 2);
  Value rest = reverse(slice(half, 1, 1, (length - 1) / 2, 1), 1);
  return concat(
      VALUE_LIST(half, multiply(rest, constant_numbers(x->r, F32, SHAPE(2), (double[]){1, -1}))),
      1);
}

/* Along the last axis but one. */
static Value fourier_transform(Value x, int64_t length, bool inverse, bool one_sided) {
  int axis = rank_of(x) - 2;
  expect(x->r, dim(x, -1) == 1 || dim(x, -1) == 2, "its input's last axis must have size 1 or 2");
  expect(x->r, length > 0 && length <= MAX_TENSOR_ELEMENTS, "its length cannot be %" PRId64,
         length);
  Value y = reshape(x, SHAPE(size_between(&x->shape, 0, axis), dim(x, axis), dim(x, -1)));
  y = transform_rows(inverse && one_sided ? mirrored(y, length) : with_length(y, length),
                     inverse ? 1 : -1);
  if (one_sided)
    y = inverse ? slice(y, 2, 0, 1, 1) : slice(y, 1, 0, length / 2 + 1, 1);
  Shape shape = x->shape;
  shape.sizes[axis] = dim(y, 1);
  shape.sizes[axis + 1] = dim(y, 2);
  return reshape(inverse ? with_scalar(DIVIDE, y, (double)length) : y, shape);
}

static void read_dft(OnnxNode *n) {
  Value x = onnx_input(n, 0), given_length = optional_input(n, 1),
        given_axis = optional_input(n, 2);
  bool inverse = flag_attribute(n, "inverse", false),
       one_sided = flag_attribute(n, "onesided", false);
  int axis = checked_axis(n->r,
                          n->opset < 20 ? int_attribute(n, "axis", 1)
                          : given_axis  ? integer_of(given_axis, "its axis")
                                        : -2,
                          rank_of(x));
  expect(n->r, axis < rank_of(x) - 1, "the last axis is for real and imaginary parts");
  int64_t length = given_length           ? integer_of(given_length, "its length")
                   : inverse && one_sided ? 2 * (dim(x, axis) - 1)
                                          : dim(x, axis);
  Value y = fourier_transform(move_axis(x, axis, -2), length, inverse, one_sided);
  onnx_output(n, 0, move_axis(y, -2, axis));
}

/* [batch][frames][length][parts]. Frames are picked in the longest pieces that they share. */
static Value frames_of(Value signal, int64_t length, int64_t step) {
  int64_t batch = dim(signal, 0), parts = dim(signal, 2), piece = length;
  int64_t frames = (dim(signal, 1) - length) / step + 1;
  while (length % piece || step % piece)
    piece--;
  int64_t per_frame = length / piece, pieces = dim(signal, 1) / piece;
  int64_t count = shape_count(signal->r->c, &SHAPE(frames, per_frame));
  int64_t *indices = NEW(signal->r->c, int64_t, count);
  for (int64_t i = 0; i < count; i++)
    indices[i] = i / per_frame * (step / piece) + i % per_frame;
  Value whole = reshape(with_length(signal, pieces * piece), SHAPE(batch, pieces, piece * parts));
  return reshape(pick(whole, 1, indices, count), SHAPE(batch, frames, length, parts));
}

static void read_stft(OnnxNode *n) {
  Value signal = onnx_input(n, 0), window = optional_input(n, 2), given = optional_input(n, 3);
  /* PyTorch's exporter leaves out the axis of parts. */
  if (rank_of(signal) == 2)
    signal = insert_axis(signal, 2);
  expect_rank(signal, "its signal", 3);
  int64_t step = integer_of(onnx_input(n, 1), "its step");
  int64_t length = given    ? integer_of(given, "its frame length")
                   : window ? size_of(window)
                            : dim(signal, 1);
  expect(n->r, step > 0 && length > 0 && length <= dim(signal, 1),
         "its frames do not fit its signal");
  Value frames = frames_of(signal, length, step);
  if (window) {
    expect_shape(window, "its window", SHAPE(length));
    frames = multiply(frames, insert_axis(window, 1));
  }
  onnx_output(n, 0, fourier_transform(frames, length, false, flag_attribute(n, "onesided", true)));
}

static void write_numbers(OnnxNode *n, Shape shape, const double *values) {
  Element type = onnx_element(n->r, int_attribute(n, "output_datatype", 1));
  onnx_output(n, 0,
              elements[type].is_float ? constant_numbers(n->r, type, shape, values)
                                      : cast(constant_numbers(n->r, F32, shape, values), type));
}

enum { HANN, HAMMING, BLACKMAN };

static void read_cosine_window(OnnxNode *n) {
  double terms[][3] = {{0.5, 0.5, 0}, {25.0 / 46, 21.0 / 46, 0}, {0.42, 0.5, 0.08}};
  double *a = terms[n->row->variant];
  if (n->row->variant == HAMMING && n->opset >= 29) {
    a[0] = float_attribute(n, "alpha", 0.54F);
    a[1] = float_attribute(n, "beta", 0.46F);
  }
  int64_t size = shape_count(n->r->c, &SHAPE(integer_of(onnx_input(n, 0), "its size")));
  double period = (double)(size - !flag_attribute(n, "periodic", true));
  double *values = NEW(n->r->c, double, size);
  for (int64_t i = 0; i < size; i++) {
    double angle = 2 * M_PI * (double)i / period;
    values[i] = a[0] - a[1] * cos(angle) + a[2] * cos(2 * angle);
  }
  write_numbers(n, SHAPE(size), values);
}

static void read_mel_weights(OnnxNode *n) {
  int64_t bands = integer_of(onnx_input(n, 0), "its number of bands");
  int64_t length = integer_of(onnx_input(n, 1), "its length");
  double rate = number_of(onnx_input(n, 2), "its sample rate");
  double low = number_of(onnx_input(n, 3), "its lower edge");
  double high = number_of(onnx_input(n, 4), "its upper edge");
  expect(n->r, length >= 0 && low >= 0 && low <= high && high <= rate / 2 && rate > 0,
         "its edges must lie, in order, between 0 and half the sample rate");
  Shape shape = SHAPE(length / 2 + 1, bands);
  double *weights = NEW(n->r->c, double, shape_count(n->r->c, &shape));
  /* The triangles' corners are evenly spaced in log(1 + f / 700), and then rounded down to bins. */
  double first = log1p(low / 700), step = (log1p(high / 700) - first) / ((double)bands + 2);
  for (int64_t band = 0; band < bands; band++) {
    int64_t corners[3];
    for (int i = 0; i < 3; i++) {
      double hertz = 700 * expm1(first + (double)(band + i) * step);
      corners[i] = smaller(length / 2, (int64_t)(((double)length + 1) * hertz / rate));
    }
    weights[corners[1] * bands + band] = 1;
    for (int64_t bin = corners[0]; bin < corners[2]; bin++) {
      int64_t foot = bin < corners[1] ? corners[0] : corners[2];
      if (bin != corners[1])
        weights[bin * bands + band] = fabs((double)(bin - foot) / (double)(corners[1] - foot));
    }
  }
  write_numbers(n, shape, weights);
}

const OnnxOperator onnx_signals[] = {
    {"BlackmanWindow", 17, read_cosine_window, BLACKMAN, 0},
    {"DFT", 17, read_dft, 0, IN_F32},
    {"HammingWindow", 17, read_cosine_window, HAMMING, 0},
    {"HannWindow", 17, read_cosine_window, HANN, 0},
    {"MelWeightMatrix", 17, read_mel_weights, 0, 0},
    {"STFT", 17, read_stft, 0, IN_F32},
    {0},
};
