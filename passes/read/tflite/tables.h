/* The tables and vectors of a .tflite. Damage is refused, and what is absent reads as empty. */
#ifndef MLGO_READ_TFLITE_TABLES_H
#define MLGO_READ_TFLITE_TABLES_H

#include "read/reader.h"
#include "read/tflite/flatbuffer.h"

typedef struct {
  Reader *r;
  Bytes bytes;
} File;

typedef struct {
  const File *file;
  size_t at;
} Table;

typedef struct {
  const File *file;
  const uint8_t *data;
  size_t count;
  Element element;
} Vector;

/* Field numbers, named as in TFLite's schema. test/tflite/schema.py checks them. */
enum { MODEL_VERSION, MODEL_OPERATOR_CODES, MODEL_SUBGRAPHS };
enum { MODEL_BUFFERS = 4, MODEL_SIGNATURE_DEFS = 7 };
enum {
  SUB_GRAPH_TENSORS,
  SUB_GRAPH_INPUTS,
  SUB_GRAPH_OUTPUTS,
  SUB_GRAPH_OPERATORS,
  SUB_GRAPH_NAME
};
enum { SIGNATURE_DEF_INPUTS, SIGNATURE_DEF_OUTPUTS, SIGNATURE_DEF_SIGNATURE_KEY };
enum { SIGNATURE_DEF_SUBGRAPH_INDEX = 4 };
enum { TENSOR_MAP_NAME, TENSOR_MAP_TENSOR_INDEX };
enum { BUFFER_DATA, BUFFER_OFFSET, BUFFER_SIZE };
enum { OPERATOR_CODE_DEPRECATED_BUILTIN_CODE, OPERATOR_CODE_CUSTOM_CODE };
enum { OPERATOR_CODE_BUILTIN_CODE = 3 };
enum {
  OPERATOR_OPCODE_INDEX,
  OPERATOR_INPUTS,
  OPERATOR_OUTPUTS,
  OPERATOR_BUILTIN_OPTIONS_TYPE,
  OPERATOR_BUILTIN_OPTIONS,
  OPERATOR_CUSTOM_OPTIONS,
};
enum {
  OPERATOR_INTERMEDIATES = 8,
  OPERATOR_LARGE_CUSTOM_OPTIONS_OFFSET,
  OPERATOR_LARGE_CUSTOM_OPTIONS_SIZE,
  OPERATOR_BUILTIN_OPTIONS_2_TYPE,
  OPERATOR_BUILTIN_OPTIONS_2,
};
enum {
  TENSOR_SHAPE,
  TENSOR_TYPE,
  TENSOR_BUFFER,
  TENSOR_NAME,
  TENSOR_QUANTIZATION,
  TENSOR_IS_VARIABLE,
  TENSOR_SPARSITY,
  TENSOR_SHAPE_SIGNATURE,
  TENSOR_HAS_RANK,
};
enum { TENSOR_EXTERNAL_BUFFER = 10 };
enum {
  QUANTIZATION_PARAMETERS_SCALE = 2,
  QUANTIZATION_PARAMETERS_ZERO_POINT,
  QUANTIZATION_PARAMETERS_DETAILS_TYPE,
};
enum { QUANTIZATION_PARAMETERS_QUANTIZED_DIMENSION = 6 };
enum {
  SPARSITY_PARAMETERS_TRAVERSAL_ORDER,
  SPARSITY_PARAMETERS_BLOCK_MAP,
  SPARSITY_PARAMETERS_DIM_METADATA,
};
enum {
  DIMENSION_METADATA_FORMAT,
  DIMENSION_METADATA_DENSE_SIZE,
  DIMENSION_METADATA_ARRAY_SEGMENTS_TYPE,
  DIMENSION_METADATA_ARRAY_SEGMENTS,
  DIMENSION_METADATA_ARRAY_INDICES_TYPE,
  DIMENSION_METADATA_ARRAY_INDICES,
};

Table root_table(const File *file);
int field_count(Table table);
bool has_field(Table table, int number);
int64_t integer_field(Table table, int number, Element element);
float float_field(Table table, int number);
/* NULL if it is absent. */
const char *string_field(Table table, int number);
Table table_field(Table table, int number);
Vector vector_field(Table table, int number, Element element);
Vector tables_field(Table table, int number);
/* Bytes in the vector `number`, or else after the flatbuffer, where the field `offset` says. The
   field after that one has their size. */
Bytes bytes_field(Table table, int number, int offset);

/* These refuse an index that is out of range. */
int64_t integer_at(Vector vector, int64_t index);
float float_at(Vector vector, int64_t index);
Table table_at(Vector vector, int64_t index);
Shape shape_from(Vector sizes);

#endif
