#include "ir/interface.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_LENGTH = 1000 };

static const char INDEX_PATH[] = "tf_saved_model.index_path";
static const char QUANTIZATION[] = "mlgo.quantization";

const char *join_names(Compilation *c, Names names) {
  Text text = {0};
  for (size_t i = 0; i < names.count; i++)
    append(c, &text, "%s%s", i ? ", " : "", names.items[i]);
  return text_of(&text);
}

ptrdiff_t find_name(Names names, const char *name) {
  for (size_t i = 0; i < names.count; i++)
    if (same_text(names.items[i], name))
      return (ptrdiff_t)i;
  return -1;
}

static intptr_t entry_count(MlirAttribute dictionary) {
  return dictionary.ptr ? mlirDictionaryAttrGetNumElements(dictionary) : 0;
}

MlirAttribute find_in(MlirAttribute dictionary, const char *key) {
  return dictionary.ptr ? mlirDictionaryAttrGetElementByName(dictionary, ref(key)) : dictionary;
}

MlirAttribute with_entry(Compilation *c, MlirAttribute dictionary, const char *key,
                         MlirAttribute value) {
  const MlirIdentifier name = mlirIdentifierGet(c->context, ref(key));
  LIST(MlirNamedAttribute) entries = {0};
  for (intptr_t i = 0; i < entry_count(dictionary); i++)
    if (!mlirIdentifierEqual(mlirDictionaryAttrGetElement(dictionary, i).name, name))
      PUSH(c, entries, mlirDictionaryAttrGetElement(dictionary, i));
  if (value.ptr)
    PUSH(c, entries, (MlirNamedAttribute){name, value});
  return mlirDictionaryAttrGet(c->context, (intptr_t)entries.count, entries.items);
}

static const char *tensor_name(Compilation *c, MlirAttribute path, bool is_input, intptr_t index) {
  if (path.ptr && mlirAttributeIsAArray(path) && mlirArrayAttrGetNumElements(path) > 0) {
    const MlirAttribute first = mlirArrayAttrGetElement(path, 0);
    const char *name = string_value(first);
    if (name && strlen(name) != mlirStringAttrGetValue(first).length)
      fail(c, "the name of %s %td holds a zero byte", is_input ? "input" : "output", index);
    if (name && strlen(name) > MAX_NAME_LENGTH)
      fail(c, "the name of %s %td is past the limit of %d bytes", is_input ? "input" : "output",
           index, MAX_NAME_LENGTH);
    if (name)
      return name;
  }
  return format(c, "%s%td", is_input ? "arg" : "result", index);
}

static Signals signals_of(Compilation *c, MlirOperation function, bool of_inputs) {
  const MlirType type = mlirTypeAttrGetValue(get_attribute(function, "function_type"));
  const intptr_t count =
      (of_inputs ? mlirFunctionTypeGetNumInputs : mlirFunctionTypeGetNumResults)(type);
  const MlirAttribute all = get_attribute(function, of_inputs ? "arg_attrs" : "res_attrs");
  Signals signals = {0};
  for (intptr_t i = 0; i < count; i++) {
    const MlirAttribute own = all.ptr ? mlirArrayAttrGetElement(all, i) : all;
    PUSH(c, signals,
         (Signal){tensor_name(c, find_in(own, INDEX_PATH), of_inputs, i),
                  find_in(own, QUANTIZATION)});
  }
  return signals;
}

MlirOperation entry_function(Compilation *c) {
  FOR_EACH_OP (op, region_block(c->module, 0))
    if (is_op(op, "func.func") && same_text(get_string(op, "sym_name"), c->options.entry))
      return op;
  fail(c, "no function is chosen; run mlgo-select-entry first");
}

Signals input_signals(Compilation *c, MlirOperation function) {
  return signals_of(c, function, true);
}

Signals output_signals(Compilation *c, MlirOperation function) {
  return signals_of(c, function, false);
}

Names signal_names(Compilation *c, Signals signals) {
  Names names = {0};
  for (size_t i = 0; i < signals.count; i++)
    PUSH(c, names, signals.items[i].name);
  return names;
}

static MlirAttribute signal_attributes(Compilation *c, Signals signals) {
  MlirAttribute *all = NEW(c, MlirAttribute, signals.count);
  for (size_t i = 0; i < signals.count; i++) {
    const MlirAttribute name = mlirStringAttrGet(c->context, ref(signals.items[i].name));
    all[i] = with_entry(c, all[i], INDEX_PATH, mlirArrayAttrGet(c->context, 1, &name));
    all[i] = with_entry(c, all[i], QUANTIZATION, signals.items[i].quantization);
  }
  return mlirArrayAttrGet(c->context, (intptr_t)signals.count, all);
}

void set_interface(Compilation *c, MlirOperation function, Signals inputs, Signals outputs) {
  const MlirBlock body = region_block(function, 0);
  MlirType *types = NEW(c, MlirType, inputs.count + outputs.count);
  for (size_t i = 0; i < inputs.count; i++)
    types[i] = mlirValueGetType(mlirBlockGetArgument(body, (intptr_t)i));
  for (size_t i = 0; i < outputs.count; i++)
    types[inputs.count + i] = mlirValueGetType(operand(mlirBlockGetTerminator(body), (int)i));
  set_attribute(
      function, "function_type",
      mlirTypeAttrGet(mlirFunctionTypeGet(c->context, (intptr_t)inputs.count, types,
                                          (intptr_t)outputs.count, types + inputs.count)));
  set_attribute(function, "arg_attrs", signal_attributes(c, inputs));
  set_attribute(function, "res_attrs", signal_attributes(c, outputs));
}

int open_axis(MlirOperation buffer) {
  return get_attribute(buffer, "open_axis").ptr ? (int)get_int(buffer, "open_axis") : -1;
}

void build_variable(Compilation *c, const char *symbol, MlirType type, MlirAttribute initial) {
  const Cursor place = cursor(c);
  const MlirBlock module = region_block(c->module, 0);
  const Shape shape = declared_shape(c, type);
  const MlirType list = mlirRankedTensorTypeGet(
      1, SHAPE(shape.rank).sizes, mlirIndexTypeGet(c->context), mlirAttributeGetNull());
  move_to(c, (Cursor){module, mlirBlockGetFirstOperation(module)});
  const MlirOperation op = build(c, "tosa.variable", NO_VALUES, NO_TYPE);
  set_string(op, "sym_name", symbol);
  set_attribute(op, "type", mlirTypeAttrGet(mlirShapedTypeGetElementType(type)));
  set_attribute(op, "var_shape",
                mlirDenseElementsAttrRawBufferGet(list, sizeof *shape.sizes * (size_t)shape.rank,
                                                  shape.sizes));
  if (initial.ptr)
    set_attribute(op, "initial_value", initial);
  move_to(c, place);
}

bool chooses_tensors(const Options *options) {
  return options->outputs.count || options->states.count || options->input_values.ptr;
}

static void check_names(Compilation *c, const char *flag, MlirAttribute pins, Names inputs) {
  for (intptr_t i = 0; i < entry_count(pins); i++) {
    const char *name = mlirIdentifierStr(mlirDictionaryAttrGetElement(pins, i).name).data;
    if (find_name(inputs, name) < 0)
      fail(c, "%s names '%s', but the inputs are: %s", flag, name, join_names(c, inputs));
  }
}

void check_pinned_names(Compilation *c, Names inputs) {
  check_names(c, "--shape", c->options.shapes, inputs);
  check_names(c, "--input-value", c->options.input_values, inputs);
}

const Shape *find_pinned_shape(Compilation *c, const char *name) {
  const MlirAttribute sizes = find_in(c->options.shapes, name);
  if (!sizes.ptr)
    return NULL;
  if (!mlirAttributeIsADenseI64Array(sizes) || mlirDenseArrayGetNumElements(sizes) > MAX_RANK)
    fail(c, "--shape must give '%s' at most %d dimensions", name, MAX_RANK);
  Shape *shape = NEW(c, Shape, 1);
  for (; shape->rank < mlirDenseArrayGetNumElements(sizes); shape->rank++)
    shape->sizes[shape->rank] = mlirDenseI64ArrayGetElement(sizes, shape->rank);
  return shape;
}

int64_t leading_size(const Compilation *c) {
  return c->options.max_rows ? OPEN_SIZE : 1;
}

static void pin_shape(Compilation *c, const char *name, MlirAttribute sizes) {
  c->options.shapes = with_entry(c, c->options.shapes, name, sizes);
  set_attribute(c->module, "mlgo.shapes", c->options.shapes);
}

int open_input_axis(Compilation *c, const char *name) {
  const Shape *pinned = find_pinned_shape(c, name);
  for (int d = 0; pinned && d < pinned->rank; d++)
    if (pinned->sizes[d] == OPEN_SIZE)
      return d;
  return -1;
}

static Shape with_rows(Compilation *c, const char *name, Shape shape, const Shape *declared) {
  const int64_t asked = get_int(c->module, "mlgo.rows_read");
  const int64_t rows = asked ? asked : c->options.max_rows;
  for (int d = 0, count = 0; d < shape.rank; d++) {
    if (shape.sizes[d] != OPEN_SIZE)
      continue;
    if (!rows)
      fail(c, "--shape leaves a dimension of '%s' open; give its largest size with --max-rows",
           name);
    if (count++)
      fail(c, "input '%s' would have two open dimensions; pin one with --shape", name);
    const bool is_fixed = declared->rank >= 0 && declared->sizes[d] >= 0;
    if (is_fixed && declared->sizes[d] != rows)
      fail(c,
           "input '%s' has the fixed shape %s, so it cannot take %" PRId64
           " rows; export the model with that dimension dynamic",
           name, print_shape(c, declared), rows);
    if (is_fixed)
      set_int(c->module, "mlgo.has_fixed_rows", 1);
    pin_shape(c, name, mlirDenseI64ArrayGet(c->context, shape.rank, shape.sizes));
    shape.sizes[d] = rows;
  }
  return shape;
}

Shape input_shape(Compilation *c, const char *name, Shape declared) {
  const Shape *pinned = find_pinned_shape(c, name);
  if (pinned) {
    bool fits = declared.rank < 0 || declared.rank == pinned->rank;
    for (int d = 0; fits && d < declared.rank; d++)
      fits = declared.sizes[d] < 0 || pinned->sizes[d] == OPEN_SIZE ||
             declared.sizes[d] == pinned->sizes[d];
    if (!fits)
      fail(c, "--shape gives '%s' the shape %s, which does not fit its shape %s", name,
           print_shape(c, pinned), print_shape(c, &declared));
    return with_rows(c, name, *pinned, &declared);
  }
  if (declared.rank < 0)
    fail(c, "input '%s' has no rank; pass its shape, as in --shape %s=1x49x10", name, name);
  if (declared.rank > 0 && declared.sizes[0] < 0)
    declared.sizes[0] = leading_size(c);
  for (int d = 0; d < declared.rank; d++)
    if (declared.sizes[d] < 0 && !(c->options.max_rows && declared.sizes[d] == OPEN_SIZE))
      fail(c, "input '%s' has a dynamic dimension; pass --shape %s=%s with a number%s for each '?'",
           name, name, print_shape(c, &declared), c->options.max_rows ? " or N" : "");
  return with_rows(c, name, declared, &declared);
}

void forget_pinned_shape(Compilation *c, const char *name) {
  pin_shape(c, name, mlirAttributeGetNull());
}

bool find_input_value(Compilation *c, const char *name, Element element, Scalar *value) {
  const char *text = string_value(find_in(c->options.input_values, name));
  if (!text)
    return false;
  char *end = NULL;
  bool fits = true;
  errno = 0;
  if (elements[element].is_float) {
    const double number = strtod(text, &end);
    value->f = (float)number;
    fits = element == F64 ? value->f == number : isinf(value->f) == isinf(number);
  } else if (element == U64) {
    value->i = (int64_t)strtoull(text, &end, 10);
    fits = !strchr(text, '-');
  } else {
    value->i = strtoll(text, &end, 10);
    fits = element == I1 ? value->i == 0 || value->i == 1
                         : value->i >= element_min(element) && value->i <= element_max(element);
  }
  if (!fits || errno || *end || end == text)
    fail(c, "--input-value gives '%s' the value '%s', which is not a number that fits %s", name,
         text, elements[element == F64 ? F32 : element].name);
  return true;
}

Feedbacks parse_feedbacks(Compilation *c, Names inputs) {
  const Names pairs = c->options.states;
  Feedbacks feedbacks = {0};
  Names fed = {0};
  for (size_t i = 0; i < pairs.count; i++) {
    const char *pair = pairs.items[i], *equals = strchr(pair, '=');
    while (equals && find_name(inputs, equals + 1) < 0)
      equals = strchr(equals + 1, '=');
    if (!equals)
      fail(c, "--state '%s' is not of the form OUTPUT=INPUT, where the inputs are: %s", pair,
           join_names(c, inputs));
    if (find_name(fed, equals + 1) >= 0 || find_in(c->options.input_values, equals + 1).ptr)
      fail(c, "the options give input '%s' two values", equals + 1);
    PUSH(c, fed, equals + 1);
    PUSH(c, feedbacks, (Feedback){format(c, "%.*s", (int)(equals - pair), pair), equals + 1});
  }
  return feedbacks;
}
