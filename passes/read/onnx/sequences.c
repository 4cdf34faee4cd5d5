/* Sequences and optionals. They are lists of values while the model is read, and leave no trace. */
#include "read/onnx/model.h"

/* Copying a list is far less work than reading as many operators. */
enum { ITEMS_PER_OPERAND = 16 };

static void give_collection(OnnxNode *n, int index, Collection contents) {
  Model *model = model_of(n);
  const Value handle = copy_of(integer_scalar(n->r, I1, 0));
  *(Collection *)map_entry(n->r->c, &model->collections, handle, sizeof contents) = contents;
  onnx_output(n, index, handle);
}

static void give_sequence(OnnxNode *n, ValueList items) {
  give_collection(n, 0, (Collection){.items = items});
}

static ValueList sequence_input(OnnxNode *n) {
  const Collection *sequence = collection_of(model_of(n), required_any(n, 0));
  expect(n->r, sequence && !sequence->is_optional, "its first input must be a sequence");
  return sequence->items;
}

/* A negative one counts from the end. */
static size_t position_input(OnnxNode *n, int index, size_t count, int64_t last) {
  const Value given = optional_input(n, index);
  const int64_t position = given ? integer_of(given, "its position") : last;
  expect(n->r, position >= -(int64_t)count && position <= last && last >= 0,
         "its position, %" PRId64 ", is outside a sequence of %zu", position, count);
  return (size_t)(position < 0 ? position + (int64_t)count : position);
}

static void read_empty(OnnxNode *n) {
  skip_attribute(n, "dtype");
  give_sequence(n, (ValueList){0});
}

static void read_construct(OnnxNode *n) {
  give_sequence(n, onnx_inputs_from(n, 0));
}

static void read_length(OnnxNode *n) {
  onnx_output(n, 0, integer_scalar(n->r, I64, (int64_t)sequence_input(n).count));
}

/* A position that is only known at run time chooses among tensors of one shape. */
static void read_at(OnnxNode *n) {
  const ValueList items = sequence_input(n);
  const Value position = onnx_input(n, 1);
  if (position->is_constant) {
    onnx_output(n, 0, items.items[position_input(n, 1, items.count, (int64_t)items.count - 1)]);
    return;
  }
  spend(model_of(n), items.count);
  for (size_t i = 1; i < items.count; i++)
    expect(n->r, same_shape(&items.items[i]->shape, &items.items[0]->shape),
           "its position depends on the model's inputs, so its tensors must have one shape");
  onnx_output(n, 0, gather(stack(items, 0), reshape(position, SCALAR_SHAPE), 0, 0));
}

/* With `item` before the position, or else without what is there. */
static ValueList edited(OnnxNode *n, ValueList items, size_t position, Value item) {
  spend(model_of(n), items.count / ITEMS_PER_OPERAND);
  ValueList result = {NEW(n->r->c, Value, items.count + 1), 0, items.count + 1};
  for (size_t i = 0; i <= items.count; i++) {
    if (item && i == position)
      PUSH(n->r->c, result, item);
    if (i < items.count && (item || i != position))
      PUSH(n->r->c, result, items.items[i]);
  }
  return result;
}

static void read_insert(OnnxNode *n) {
  const ValueList items = sequence_input(n);
  const size_t position = position_input(n, 2, items.count, (int64_t)items.count);
  give_sequence(n, edited(n, items, position, onnx_input(n, 1)));
}

static void read_erase(OnnxNode *n) {
  const ValueList items = sequence_input(n);
  const size_t position = position_input(n, 1, items.count, (int64_t)items.count - 1);
  give_sequence(n, edited(n, items, position, NULL));
}

static void read_split(OnnxNode *n) {
  const Value x = onnx_input(n, 0), given = optional_input(n, 1);
  const int axis = checked_axis(n->r, int_attribute(n, "axis", 0), rank_of(x));
  const bool keeps_axis = flag_attribute(n, "keepdims", true) || given;
  if (given && rank_of(given)) {
    spend(model_of(n), (size_t)size_of(given));
    give_sequence(n, split(x, axis, integers_of(given, "its split"), size_of(given)));
    return;
  }
  const int64_t size = given ? integer_of(given, "its split") : 1;
  expect(n->r, size > 0, "its split must be positive");
  const int64_t count = steps_within(dim(x, axis), size);
  spend(model_of(n), (size_t)count);
  const ValueList parts = split_evenly(x, axis, size, count);
  for (size_t i = 0; !keeps_axis && i < parts.count; i++)
    parts.items[i] = remove_axes(parts.items[i], 1U << axis);
  give_sequence(n, parts);
}

static void read_concat(OnnxNode *n) {
  const ValueList items = sequence_input(n);
  const int64_t axis = required_int(n, "axis");
  spend(model_of(n), items.count);
  onnx_output(n, 0,
              flag_attribute(n, "new_axis", false) ? stack(items, axis) : concat(items, axis));
}

static void read_map(OnnxNode *n) {
  Compilation *c = n->r->c;
  const size_t count = sequence_input(n).count, result_count = n->node.output_count;
  const ValueList inputs = any_inputs_from(n, 0);
  const Attribute *body = graph_attribute(n, "body");
  ValueList *sequences = NEW(c, ValueList, result_count);
  for (size_t i = 0; i < count; i++) {
    ValueList arguments = {0};
    for (size_t k = 0; k < inputs.count; k++) {
      const Collection *sequence = collection_of(model_of(n), inputs.items[k]);
      expect(n->r, !sequence || sequence->items.count == count, "its sequences differ in length");
      PUSH(c, arguments, sequence ? sequence->items.items[i] : inputs.items[k]);
    }
    const ValueList results = plain_tensors(n, read_subgraph(n, body, arguments));
    expect(n->r, results.count == result_count, "its body must have a result for each output");
    for (size_t k = 0; k < result_count; k++)
      PUSH(c, sequences[k], results.items[k]);
  }
  for (size_t k = 0; k < result_count; k++)
    give_collection(n, (int)k, (Collection){.items = sequences[k]});
}

static void read_optional(OnnxNode *n) {
  skip_attribute(n, "type");
  Collection optional = {.is_optional = true};
  if (any_input(n, 0))
    PUSH(n->r->c, optional.items, any_input(n, 0));
  give_collection(n, 0, optional);
}

/* What an optional holds, or NULL. Anything else holds itself. */
static Value held_by_input(OnnxNode *n) {
  const Value x = any_input(n, 0);
  const Collection *optional = x ? collection_of(model_of(n), x) : NULL;
  if (!optional || !optional->is_optional)
    return x;
  return optional->items.count ? optional->items.items[0] : NULL;
}

static void read_has_element(OnnxNode *n) {
  onnx_output(n, 0, integer_scalar(n->r, I1, held_by_input(n) != NULL));
}

static void read_get_element(OnnxNode *n) {
  expect(n->r, held_by_input(n), "its input is empty");
  onnx_output(n, 0, held_by_input(n));
}

const OnnxOperator onnx_sequences[] = {
    {"ConcatFromSequence", 11, read_concat, 0, 0},
    {"Optional", 15, read_optional, 0, 0},
    {"OptionalGetElement", 15, read_get_element, 0, 0},
    {"OptionalHasElement", 15, read_has_element, 0, 0},
    {"SequenceAt", 11, read_at, 0, 0},
    {"SequenceConstruct", 11, read_construct, 0, 0},
    {"SequenceEmpty", 11, read_empty, 0, 0},
    {"SequenceErase", 11, read_erase, 0, 0},
    {"SequenceInsert", 11, read_insert, 0, 0},
    {"SequenceLength", 11, read_length, 0, 0},
    {"SequenceMap", 17, read_map, 0, 0},
    {"SplitToSequence", 11, read_split, 0, 0},
    {0},
};
