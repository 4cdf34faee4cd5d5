/* What the rows of ONNX's operators work with. */
#ifndef MLGO_READ_ONNX_ONNX_H
#define MLGO_READ_ONNX_ONNX_H

#include "read/build.h"

typedef struct OnnxNode OnnxNode;

typedef enum {
  /* f16 and bf16 inputs are widened to f32, and f32 results get the type of the first input of
     floats. */
  IN_F32 = 1,
  /* Takes the `integers` of a dequantized first input with one scale, and its first result is
     dequantized alike. For operators that only move or select elements. */
  KEEPS_QUANTIZATION = 2,
  /* Takes inputs of the narrow types, which are described below. */
  TAKES_NARROW = 4,
} OnnxTraits;

typedef struct {
  const char *name; /* behind its domain and a dot, unless that is the default one */
  int first_opset;  /* of several rows with one name, the latest that the model has is used */
  void (*read)(OnnxNode *);
  int variant; /* for a function that reads several operators */
  unsigned traits;
} OnnxOperator;

struct OnnxNode {
  Node node;
  Reader *r;
  const OnnxOperator *row;
  int opset; /* of the operator's domain */
  struct OnnxSource *source;
};

/* The lists of the neural, quantized and classical operators, ending in NULL. Each ends in a row
   without a name. */
extern const OnnxOperator *const onnx_layer_lists[];

/* node.c. An input or an attribute that the row never asks for is refused. */
Value onnx_input(OnnxNode *n, int index);
Value optional_input(OnnxNode *n, int index);
ValueList onnx_inputs_from(OnnxNode *n, int first);
/* An output that the model names and the row never sets is refused. */
bool wants_output(const OnnxNode *n, int index);
/* Of its first output, among the nodes of its own graph. */
bool has_one_user(const OnnxNode *n);
/* Does nothing for an output that the model leaves out. */
void onnx_output(OnnxNode *n, int index, Value value);

typedef LIST(int64_t) Integers;
typedef LIST(double) Numbers;
typedef LIST(const char *) Strings;

bool has_attribute(const OnnxNode *n, const char *name);
int64_t int_attribute(OnnxNode *n, const char *name, int64_t otherwise);
int64_t required_int(OnnxNode *n, const char *name);
/* Refuses anything but 0 and 1. */
bool flag_attribute(OnnxNode *n, const char *name, bool otherwise);
double float_attribute(OnnxNode *n, const char *name, double otherwise);
const char *string_attribute(OnnxNode *n, const char *name, const char *otherwise);
/* The index of its text in `choices`, which end in NULL and start with the default. */
int choice_attribute(OnnxNode *n, const char *name, const char *const *choices);
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* These are empty or NULL if the attribute is absent. */
Integers ints_attribute(OnnxNode *n, const char *name);
Numbers floats_attribute(OnnxNode *n, const char *name);
Strings strings_attribute(OnnxNode *n, const char *name);
Value tensor_attribute(OnnxNode *n, const char *name);
/* For an attribute that cannot change a result. */
void skip_attribute(OnnxNode *n, const char *name);

/* From a TensorProto.DataType; refuses one that mlgoc cannot hold. */
Element onnx_element(Reader *r, int64_t number);

/* The narrow types are integers of 2 and 4 bits, held as i8 or ui8, and floats of 4 and 8 bits,
   held as f32. Rows that keep quantization pass them on, and no input or output of the model has
   one. */
typedef struct {
  const char *name;
  Element element; /* that holds it */
  int bits;
  bool is_narrow;
  int fraction_bits, bias; /* of a narrow float */
  enum { NO_NANS, IEEE_NANS, ALL_ONES_IS_NAN, MINUS_ZERO_IS_NAN } nans;
} DataType;
/* Refuses one that is neither an Element nor narrow. */
const DataType *data_type(Reader *r, int64_t number);
/* NULL unless `x` is of a narrow type. */
const DataType *narrow_type(const OnnxNode *n, Value x);
/* `x` holds only values of that type. If the type is not narrow, or NULL, this is `x`. */
Value as_narrow(OnnxNode *n, Value x, const DataType *type);

#endif
