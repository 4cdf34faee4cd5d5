/* What the core of the ONNX reader shares: the decoded file, and the names in scope. */
#ifndef MLGO_READ_ONNX_MODEL_H
#define MLGO_READ_ONNX_MODEL_H

#include "onnx.pb-c.h"
#include "read/onnx/onnx.h"

typedef struct {
  Reader *r;
  Map rows, functions;  /* by name */
  Map constants, files; /* what has been decoded, by its message, and read, by its path */
  Map narrow_types;     /* by value */
  Map collections;      /* by the value that stands for each */
  Map unrounded;        /* by the half-precision result of an IN_F32 row */
  Map origins;          /* by value: see offsets.c */
  int unrollable_loops; /* how many are being tried as loops */
  size_t work;          /* see spend */
} Model;

/* The names of a graph, or of one call of a function. Maps are keyed by interned names. */
typedef struct Scope {
  Model *model;
  const struct Scope *outer;
  Map values;
  const Map *opsets;
  const Map *arguments; /* the attributes of the call that this is in */
  const char *caller;   /* the name of that call */
  int depth;
} Scope;

typedef struct {
  const char *name;
  const Onnx__AttributeProto *proto;
  const Scope *scope; /* where it is written, for a graph */
  bool is_asked_for;
} Attribute;
typedef LIST(Attribute) Attributes;

struct OnnxSource {
  const Onnx__NodeProto *proto;
  const Scope *scope;
  Attributes attributes;
  const Map *uses; /* by name, how often the nodes beside this one take it */
  bool *is_input_asked_for;
  Element half;    /* what IN_F32 has widened, or F32 */
  Value quantized; /* the input whose integers KEEPS_QUANTIZATION has taken */
};

static inline Model *model_of(const OnnxNode *n) {
  return n->source->scope->model;
}

/* An absent string means an empty one. */
static inline const char *or_empty(const char *text) {
  return text ? text : "";
}

/* decode.c */
const Onnx__ModelProto *decode_model(Reader *r, const void *bytes, size_t size);
const char *text_of_bytes(Reader *r, ProtobufCBinaryData bytes);
/* These read fields that are later than the schema that the decoder is made from. */
const char *node_overload(Reader *r, const Onnx__NodeProto *node);
const char *function_overload(Reader *r, const Onnx__FunctionProto *function);
Attributes default_attributes(Reader *r, const Onnx__FunctionProto *function);

/* types.c */
/* Why tensors of a TensorProto.DataType cannot be an input or a result, or NULL. */
const char *type_problem(Reader *r, int64_t number);
double narrow_value(const DataType *type, unsigned bits);
Value mark_narrow(Model *model, Value x, const DataType *type);

/* constants.c */
Shape as_shape(Reader *r, const int64_t *sizes, size_t rank);
Value dense_constant(Model *model, const Onnx__TensorProto *tensor);
Value sparse_constant(Model *model, const Onnx__SparseTensorProto *tensor);

/* external.c */
ProtobufCBinaryData external_data(Model *model, const Onnx__TensorProto *tensor, size_t size);

/* rows.c */
void index_rows(Model *model);
/* The key of a domain in a scope's opsets. */
const void *domain_key(Reader *r, const char *domain);
const Map *imported_opsets(Reader *r, Onnx__OperatorSetIdProto **imports, size_t count);
/* Sets the node's kind, row and opset. If there is no row for it, the result says why. */
const char *find_row(OnnxNode *n);

/* node.c */
void read_row(Node *node);
/* Also takes a sequence or an optional. */
Value any_input(OnnxNode *n, int index);
Value required_any(OnnxNode *n, int index);
ValueList any_inputs_from(OnnxNode *n, int first);
/* The contents of a constant input. Only an absent one has no `items`. */
Integers integers_input(OnnxNode *n, int index, const char *what);
/* A list that is an attribute before `opset`, and an input from then on. */
Integers moved_attribute(OnnxNode *n, const char *name, int opset, int index);
void onnx_outputs(OnnxNode *n, ValueList values);

/* attributes.c. NULL if it is absent. */
const Attribute *typed_attribute(OnnxNode *n, const char *name,
                                 Onnx__AttributeProto__AttributeType type);
#define ATTRIBUTE_TYPE(name) ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##name
void require_attribute(const OnnxNode *n, const char *name);

/* graph.c */
void index_functions(Model *model, const Onnx__ModelProto *file);
void define_name(Scope *scope, const char *name, Value value);
/* In this scope itself. */
bool is_defined(const Scope *scope, const char *name);
Value result_named(const Scope *scope, const char *name);
/* Counts what the file's size does not bound, and refuses too much of it. */
void spend(Model *model, size_t work);
void read_initializers(Scope *scope, const Onnx__GraphProto *graph);
void read_nodes(Scope *scope, Onnx__NodeProto **nodes, size_t count);
const Attribute *graph_attribute(OnnxNode *n, const char *name);
/* The results may be unreadable. */
ValueList read_subgraph(OnnxNode *n, const Attribute *attribute, ValueList arguments);

/* sequences.c. A sequence or an optional is a list that is known as the model is read. */
typedef struct {
  bool is_optional;
  ValueList items;
} Collection;
/* NULL for a tensor. */
static inline const Collection *collection_of(const Model *model, Value x) {
  return map_get(&model->collections, x);
}

/* control.c. Gives up on a value that is unreadable, a collection or of a narrow type. */
ValueList plain_tensors(OnnxNode *n, ValueList values);

/* offsets.c. An integer that is factor * symbol[index] + offset. */
typedef struct {
  Value symbol; /* NULL for a constant */
  int64_t index, factor, offset;
  int64_t steps; /* if the symbol counts those of a loop, from 0; else 0 */
} Term;
void note_origin(const OnnxNode *n);
void note_counter(Model *model, Value counter, int64_t steps);
Term term_of(const Model *model, Value x, int64_t index);
/* Refuses if that is not constant, saying that `what` depends on the inputs. */
int64_t distance(Reader *r, Term from, Term to, const char *what);
/* How many steps start before a distance is covered. */
int64_t steps_within(int64_t distance, int64_t step);

/* scales.c. The quantization of the main graph's tensors, once its nodes are read. */
Map find_scales(const Scope *scope, const Onnx__GraphProto *graph);
Quantization scales_named(Reader *r, const Map *scales, const char *name);

/* slices.c */
void read_onnx_slice(OnnxNode *n);

/* layout.c. These are checked, and counted from the start. If none are listed, they are all. */
Shape listed_axes(Value x, Integers listed);
/* Parts of `size` along the axis, of which the last ones may be smaller. */
ValueList split_evenly(Value x, int64_t axis, int64_t size, int64_t count);

/* Each file's rows. */
extern const OnnxOperator onnx_activations[], onnx_control[], onnx_elementwise[], onnx_indexing[],
    onnx_layout[], onnx_ngrams[], onnx_flex_attention[], onnx_packing[], onnx_reductions[],
    onnx_sequences[], onnx_tensors[];

#endif
