#include "ir/schema.h"

#include "glue/glue.h"
#include "ir/layers.h"

#include <stdio.h>

#define OPERANDS(...)                                                                              \
  (const OperandInfo[]) {                                                                          \
    __VA_ARGS__, {0}                                                                               \
  }
#define ATTRIBUTES(...)                                                                            \
  (const AttributeInfo[]) {                                                                        \
    __VA_ARGS__, {0}                                                                               \
  }
#define NO_OPERANDS                                                                                \
  (const OperandInfo[]) {{0}}
#define NO_ATTRIBUTES                                                                              \
  (const AttributeInfo[]) {{0}}

#define READ(operand, ...) {operand, READS, .traits = __VA_ARGS__}
#define ROWS {"rows", READS, 0, "has_rows"}
#define OUTPUT {"output", WRITES, 0, NULL}
#define NEEDS(name, kind) {name, kind, false, NULL}
#define MAY_HAVE(name, kind) {name, kind, true, NULL}
#define FIELD(name) {name, INTEGER, false, ""}
#define FLAG(name) {name, INTEGER, true, ""}
#define CHOICE(name) {name, TEXT, false, ""}
#define ACCESS NEEDS("shape", INTEGERS), NEEDS("strides", INTEGERS), MAY_HAVE("offset", INTEGER)
/* Of a step: how many elements into each buffer its operand starts, and whether it does little. */
#define OF_STEP MAY_HAVE("offsets", INTEGERS), MAY_HAVE("light", INTEGER)

#define SIZE_FIELD(group, name) FIELD(#name),
#define OTHER_FIELD(group, name) {#name, INTEGER, true, #group},
static const AttributeInfo layer[] = {LAYER_SIZES(SIZE_FIELD) LAYER_OPTIONS(OTHER_FIELD)
                                          CHOICE("type"),
                                      CHOICE("out_type"),
                                      {"weight_type", TEXT, true, ""},
                                      {"combiner", TEXT, true, ""},
                                      {"rescale", TEXT, true, "epilogue."},
                                      {"low", FLOAT, true, "epilogue."},
                                      {"high", FLOAT, true, "epilogue."},
                                      FLAG("has_rows"),
                                      MAY_HAVE("workspace_bytes", INTEGER),
                                      MAY_HAVE("untuned", TEXT),
                                      MAY_HAVE("transformable", INTEGER),
                                      MAY_HAVE("varying", TEXTS),
                                      MAY_HAVE("overwrites_input", INTEGER),
                                      OF_STEP,
                                      {0}};

static const OperandInfo tuned_operands[] = {READ("input", BY_ROW),
                                             READ("weights", 0),
                                             {"bias", READS, 0, "has_bias"},
                                             {"scales", READS, 0, "rescale"},
                                             {"residual", READS, BY_ROW | IN_PLACE, "has_residual"},
                                             {"surplus", READS, BY_ROW, "has_surplus"},
                                             ROWS,
                                             OUTPUT,
                                             {"workspace", WORKS_IN, 0, "workspace_bytes"},
                                             {0}};

static const OperandInfo one_input[] = {READ("input", 0), OUTPUT, {0}};

static const AttributeInfo reduction[] = {
    CHOICE("type"), CHOICE("combiner"), FIELD("outer"), FIELD("length"),
    FIELD("inner"), FLAG("count"),      OF_STEP,        {0}};

static const AttributeInfo indexing[] = {CHOICE("type"),
                                         CHOICE("index_type"),
                                         FIELD("batch"),
                                         FIELD("length"),
                                         FIELD("count"),
                                         FIELD("width"),
                                         FLAG("out_stride"),
                                         FLAG("has_rows"),
                                         FLAG("combines"),
                                         {"combiner", TEXT, true, ""},
                                         OF_STEP,
                                         {0}};

#define KERNEL(name, ...) {"mlgo." name, ON_TENSORS | ON_BUFFERS, TENSOR_RESULT, __VA_ARGS__}

static const Schema schemas[] = {
    /* Tensors. `input` is what an input's buffer holds, and `read` a copy of any other's. */
    {"mlgo.const", ON_TENSORS, TENSOR_RESULT, NO_OPERANDS,
     .attributes = ATTRIBUTES(NEEDS("value", CONTENTS))},
    {"mlgo.input", ON_TENSORS, TENSOR_RESULT, OPERANDS(READ("buffer", BUFFER)),
     .attributes = NO_ATTRIBUTES},
    {"mlgo.read", ON_TENSORS, TENSOR_RESULT, OPERANDS(READ("buffer", BUFFER)),
     .attributes = NO_ATTRIBUTES},
    {"mlgo.write", ON_TENSORS, NO_RESULT,
     OPERANDS(READ("value", 0), {"buffer", WRITES, BUFFER, NULL}), .attributes = NO_ATTRIBUTES},
    {"mlgo.view", ON_TENSORS, TENSOR_RESULT, OPERANDS(READ("source", BY_ROW), ROWS),
     .attributes = ATTRIBUTES(ACCESS, MAY_HAVE("has_rows", INTEGER))},
    {"mlgo.concat", ON_TENSORS, TENSOR_RESULT, OPERANDS(READ("parts", SEVERAL | BY_ROW), ROWS),
     .attributes = ATTRIBUTES(NEEDS("outer", INTEGER), MAY_HAVE("has_rows", INTEGER))},

    /* Memory and control. `data` is a constant in memory. */
    {"mlgo.buffer", ON_BUFFERS, BUFFER_RESULT, NO_OPERANDS,
     .attributes = ATTRIBUTES(NEEDS("space", TEXT), MAY_HAVE("name", TEXT), MAY_HAVE("type", TEXT),
                              MAY_HAVE("shape", INTEGERS), MAY_HAVE("offset", INTEGER),
                              MAY_HAVE("quantization", RECORD), MAY_HAVE("open_axis", INTEGER),
                              MAY_HAVE("lives", INTEGERS))},
    {"mlgo.data", ON_BUFFERS, BUFFER_RESULT, NO_OPERANDS,
     .attributes = ATTRIBUTES(NEEDS("value", CONTENTS), MAY_HAVE("as_string", INTEGER))},
    {"mlgo.initialize", ON_BUFFERS, NO_RESULT,
     OPERANDS(READ("pattern", 0), {"variable", WRITES, BUFFER, NULL}), .attributes = NO_ATTRIBUTES},
    {"mlgo.if", ON_BUFFERS, NO_RESULT, OPERANDS(READ("condition", EITHER)), ATTRIBUTES(OF_STEP),
     .regions = 2},
    {"mlgo.repeat", ON_BUFFERS, NO_RESULT, OPERANDS(READ("again", 0)), NO_ATTRIBUTES, .regions = 1},
    /* Runs its steps `parts` times, and each time its buffers start so many elements further on.
       `in_place` names two of them, of which the second may lie over the first. */
    {"mlgo.sweep", ON_BUFFERS, NO_RESULT, OPERANDS(READ("buffers", SEVERAL)),
     ATTRIBUTES(NEEDS("parts", INTEGER), NEEDS("advances", INTEGERS),
                MAY_HAVE("in_place", INTEGERS)),
     .regions = 1},

    /* Loops. mlgo-vectorize says how one goes: `by` scalars or vectors, or as a move. */
    {"mlgo.loop", ON_BUFFERS, NO_RESULT, OPERANDS(ROWS),
     ATTRIBUTES(NEEDS("shape", INTEGERS), MAY_HAVE("has_rows", INTEGER), MAY_HAVE("by", TEXT),
                MAY_HAVE("transposed", INTEGER), MAY_HAVE("has_paths", INTEGER),
                MAY_HAVE("light", INTEGER)),
     .regions = 1},
    {"mlgo.literal", IN_LOOP, SCALAR_RESULT, NO_OPERANDS,
     .attributes = ATTRIBUTES(NEEDS("value", CONTENTS))},
    {"mlgo.load", IN_LOOP, SCALAR_RESULT, OPERANDS(READ("buffer", BUFFER)),
     .attributes = ATTRIBUTES(ACCESS)},
    {"mlgo.table", IN_LOOP, BUFFER_RESULT, OPERANDS(READ("buffer", BUFFER)),
     .attributes = ATTRIBUTES(ACCESS)},
    {"mlgo.store", IN_LOOP, NO_RESULT, OPERANDS(READ("value", 0), {"buffer", WRITES, BUFFER, NULL}),
     .attributes = ATTRIBUTES(ACCESS)},

    KERNEL("conv", OPERANDS(READ("input", 0), READ("weights", 0), OUTPUT), layer,
           .arguments = "layer"),
    KERNEL("tiled_conv", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("winograd_by_2", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("winograd_by_4", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("winograd_by_6", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("depthwise_f32", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("depthwise_i8", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("compact_conv", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("compact_depthwise", tuned_operands, layer, "layer", .has_paths = true),
    KERNEL("pool", one_input, layer, "layer", .has_paths = true),
    KERNEL("reduce", one_input, reduction, "reduction", .has_paths = true),
    KERNEL("reduce_i64", one_input, reduction, .arguments = "reduction"),
    KERNEL("argmax", one_input, reduction, .arguments = "reduction"),
    KERNEL("argmax_i64", one_input, reduction, .arguments = "reduction"),
    KERNEL("running", one_input, reduction, .arguments = "reduction"),
    KERNEL("top_k", one_input, reduction, .arguments = "reduction"),
    KERNEL("gather", OPERANDS(READ("values", 0), READ("indices", BY_ROW), ROWS, OUTPUT), indexing,
           .arguments = "indexing"),
    KERNEL("scatter",
           OPERANDS(READ("values", IN_PLACE), READ("indices", 0), READ("updates", 0), OUTPUT),
           indexing, .arguments = "indexing"),
    KERNEL("resize", one_input,
           ATTRIBUTES(CHOICE("type"), FIELD("bilinear"), FIELD("batch"), FIELD("in_h"),
                      FIELD("in_w"), FIELD("channels"), FIELD("out_h"), FIELD("out_w"),
                      FIELD("unit_h"), FIELD("advance_h"), FIELD("offset_h"), FIELD("unit_w"),
                      FIELD("advance_w"), FIELD("offset_w"), {"inverse_area", FLOAT, false, ""},
                      OF_STEP),
           "resizing", .has_paths = true),
    KERNEL("fft", one_input,
           ATTRIBUTES(FIELD("batch"), FIELD("height"), FIELD("width"), FIELD("inverse"), OF_STEP),
           .arguments = "transform"),
    /* Every use of `track` starts `position` bytes into it. */
    {"mlgo.slide", ON_BUFFERS, NO_RESULT,
     OPERANDS({"track", WRITES, BUFFER, NULL}, {"position", WORKS_IN, BUFFER, NULL}),
     ATTRIBUTES(FIELD("kept"), FIELD("advance"), FIELD("room"), OF_STEP), .arguments = "sliding"},
    KERNEL("list_rows", OPERANDS(READ("mask", 0), OUTPUT),
           ATTRIBUTES(FIELD("count"), FIELD("live_when"), OF_STEP), .arguments = "row_mask"),
    KERNEL("tree_keys", one_input,
           ATTRIBUTES(FIELD("key_bits"), FIELD("batch"), FIELD("features"), OF_STEP),
           .arguments = "tree_features"),
    KERNEL("trees",
           OPERANDS(READ("keys", 0), READ("nodes", 0), READ("roots", 0), READ("depths", 0),
                    READ("columns", 0), READ("leaves", 0), OUTPUT),
           ATTRIBUTES(FIELD("key_bits"), FIELD("stops_early"), FIELD("batch"), FIELD("features"),
                      FIELD("trees"), FIELD("width"), FIELD("outputs"), OF_STEP),
           .arguments = "forest"),
    KERNEL("scan_trees",
           OPERANDS(READ("input", 0), READ("sources", 0), READ("keys", 0), READ("sizes", 0),
                    READ("splits", 0), READ("leaves", 0), READ("columns", 0), OUTPUT),
           ATTRIBUTES(FIELD("batch"), FIELD("features"), FIELD("rankings"), FIELD("ranked"),
                      FIELD("trees"), FIELD("outputs"), OF_STEP),
           "small_trees", .has_paths = true),
};

static const Schema elementwise = {
    "mlgo.FUNCTION", ON_TENSORS | IN_LOOP, TENSOR_RESULT,
    OPERANDS(READ("operands", SEVERAL | BY_ROW), ROWS),
    .attributes = ATTRIBUTES(MAY_HAVE("has_rows", INTEGER), MAY_HAVE("ranked", INTEGER))};

static const OperandInfo table = READ("table", 0);

void for_each_operation(void (*declare)(void *context, const char *name, bool has_regions),
                        void *context) {
  for (size_t i = 0; i < COUNT_OF(schemas); i++)
    declare(context, schemas[i].name, schemas[i].regions);
  char name[64];
  for (const Function *function = elementwise_functions; function->name; function++) {
    snprintf(name, sizeof name, "mlgo.%s", function->name);
    declare(context, name, false);
  }
}

const Schema *schema_of(MlirOperation op) {
  const char *name = name_of(op);
  if (!starts_with(name, "mlgo."))
    return NULL;
  const size_t first = sizeof "mlgo";
  for (size_t i = 0; i < COUNT_OF(schemas); i++)
    if (schemas[i].name[first] == name[first] && same_text(schemas[i].name, name))
      return &schemas[i];
  return function_of(op) ? &elementwise : NULL;
}

Form form_of(MlirOperation op) {
  if (is_op(mlirOperationGetParentOperation(op), "mlgo.loop"))
    return IN_LOOP;
  const Schema *schema = schema_of(op);
  const bool is_step = schema->arguments && !mlirOperationGetNumResults(op);
  return schema->forms & ON_TENSORS && !is_step ? ON_TENSORS : ON_BUFFERS;
}

bool is_kernel(MlirOperation op) {
  const Schema *schema = schema_of(op);
  return schema && schema->arguments;
}

static bool is_there(MlirOperation op, const OperandInfo *info) {
  if (info->effect != READS && !(info->traits & BUFFER) && mlirOperationGetNumResults(op))
    return false;
  return !info->when || get_int(op, info->when) || get_string(op, info->when);
}

int fixed_operand_count(MlirOperation op) {
  int count = 0;
  for (const OperandInfo *info = schema_of(op)->operands; info->name; info++)
    count += !(info->traits & SEVERAL) && is_there(op, info);
  return count;
}

const OperandInfo *operand_info(MlirOperation op, int index) {
  const Schema *schema = schema_of(op);
  if (schema == &elementwise && index < arity(function_of(op)) &&
      is_table_operand(function_of(op), index))
    return &table;
  const OperandInfo *info = schema->operands;
  for (; info->name; info++) {
    index -=
        info->traits & SEVERAL ? operand_count(op) - fixed_operand_count(op) : is_there(op, info);
    if (index < 0)
      break;
  }
  return info;
}

int find_operand(MlirOperation op, Effect effect, unsigned traits) {
  for (int i = 0; i < operand_count(op); i++) {
    const OperandInfo *info = operand_info(op, i);
    if (info->effect == effect && (info->traits & traits) == traits)
      return i;
  }
  return -1;
}

const AttributeInfo *attribute_info(MlirOperation op, const char *name) {
  for (const AttributeInfo *info = schema_of(op)->attributes; info->name; info++)
    if (same_text(info->name, name))
      return info;
  return NULL;
}
