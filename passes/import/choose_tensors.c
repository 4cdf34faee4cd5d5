/* Needs a chosen function. Does what --state, --input-value and --output-tensor ask for, and leaves
   TOSA whose function has only the inputs and the outputs that remain. */
#include "ir/interface.h"
#include "passes.h"

typedef struct {
  Compilation *c;
  MlirBlock body;
  MlirOperation exit;
  Names inputs, outputs;
  bool *is_gone, *is_fed_back; /* by input; by output */
} Interface;

static size_t find_output(const Interface *in, const char *option, const char *name) {
  const ptrdiff_t index = find_name(in->outputs, name);
  if (index < 0)
    fail(in->c, "%s names '%s', but the outputs are: %s", option, name,
         join_names(in->c, in->outputs));
  return (size_t)index;
}

static MlirValue argument(const Interface *in, size_t index) {
  return mlirBlockGetArgument(in->body, (intptr_t)index);
}

static MlirType static_type(const Interface *in, size_t index) {
  Compilation *c = in->c;
  const MlirType type = mlirValueGetType(argument(in, index));
  if (!mlirTypeIsATensor(type) || element_of_type(type) == UNKNOWN_ELEMENT)
    fail(c, "input '%s' has a type that is not supported", in->inputs.items[index]);
  const Shape shape = input_shape(c, in->inputs.items[index], declared_shape(c, type));
  shape_count(c, &shape);
  return mlirRankedTensorTypeGet(shape.rank, shape.sizes, mlirShapedTypeGetElementType(type),
                                 mlirAttributeGetNull());
}

static MlirOperation stand_in(Interface *in, size_t index, const char *name, MlirType type) {
  move_to(in->c, (Cursor){in->body, mlirBlockGetFirstOperation(in->body)});
  const MlirOperation op = build(in->c, name, NO_VALUES, type);
  mlirValueReplaceAllUsesOfWith(argument(in, index), result(op));
  in->is_gone[index] = true;
  return op;
}

static bool can_hold(Compilation *c, MlirType variable, MlirType value) {
  const Shape own = declared_shape(c, variable), other = declared_shape(c, value);
  bool fits = element_of_type(variable) == element_of_type(value) &&
              (other.rank < 0 || other.rank == own.rank);
  for (int d = 0; fits && d < other.rank; d++)
    fits = other.sizes[d] < 0 || other.sizes[d] == own.sizes[d];
  return fits;
}

static void feed_back(Interface *in, Feedback feedback) {
  Compilation *c = in->c;
  const size_t from = find_output(in, "--state", feedback.output);
  const size_t to = (size_t)find_name(in->inputs, feedback.input);
  const MlirType type = static_type(in, to), given = mlirValueGetType(operand(in->exit, (int)from));
  if (!can_hold(c, type, given))
    fail(c, "--state cannot feed '%s', a %s, to '%s', a %s", feedback.output, print_type(c, given),
         feedback.input, print_type(c, type));
  const char *symbol = format(c, "--state %s", feedback.input);
  build_variable(c, symbol, type, mlirAttributeGetNull());
  set_string(stand_in(in, to, "tosa.variable_read", type), "name", symbol);
  move_to(c, (Cursor){in->body, in->exit});
  set_string(build(c, "tosa.variable_write", VALUES(operand(in->exit, (int)from)), NO_TYPE), "name",
             symbol);
  in->is_fed_back[from] = true;
}

static void pin_value(Interface *in, size_t index) {
  Compilation *c = in->c;
  const Element element = element_of(argument(in, index));
  Scalar value = {0};
  if (element == UNKNOWN_ELEMENT || !find_input_value(c, in->inputs.items[index], element, &value))
    return;
  const MlirType type = static_type(in, index), scalar = mlirShapedTypeGetElementType(type);
  if (!elements[element].is_float && !mlirTypeIsAInteger(scalar))
    fail(c, "--input-value cannot pin '%s', whose type is quantized", in->inputs.items[index]);
  const MlirAttribute number = elements[element].is_float
                                   ? mlirFloatAttrDoubleGet(c->context, scalar, value.f)
                                   : mlirIntegerAttrGet(scalar, value.i);
  set_attribute(stand_in(in, index, "tosa.const", type), "values",
                mlirDenseElementsAttrSplatGet(type, number));
}

static Signals drop_inputs(Interface *in, Signals all) {
  Signals kept = {0};
  for (size_t i = 0; i < in->inputs.count; i++)
    if (in->is_gone[i]) {
      mlirBlockEraseArgument(in->body, (unsigned)kept.count);
      forget_pinned_shape(in->c, in->inputs.items[i]);
    } else {
      PUSH(in->c, kept, all.items[i]);
    }
  return kept;
}

/* A result that is fed back stays only if it is asked for. */
static Signals drop_outputs(Interface *in, Signals all) {
  Compilation *c = in->c;
  const Names asked = c->options.outputs;
  Signals kept = {0};
  Values results = {0};
  for (size_t i = 0; i < (asked.count ? asked.count : in->outputs.count); i++) {
    const size_t index = asked.count ? find_output(in, "--output-tensor", asked.items[i]) : i;
    if (asked.count ? find_name(asked, asked.items[i]) < (ptrdiff_t)i : in->is_fed_back[i])
      continue;
    PUSH(c, kept, all.items[index]);
    PUSH(c, results, operand(in->exit, (int)index));
  }
  mlirOperationSetOperands(in->exit, (intptr_t)results.count, results.items);
  return kept;
}

/* So that an operator which only a dropped result needs is no obstacle. */
static void erase_dead_operators(Compilation *c, MlirBlock body) {
  const Operations ops = operations_in(c, body);
  for (size_t i = ops.count; i-- > 0;) {
    const MlirOperation op = ops.items[i];
    bool is_dead = mlirOperationGetNumResults(op) && !region_count(op) && !is_op(op, "func.call");
    for (intptr_t n = 0; n < mlirOperationGetNumResults(op); n++)
      is_dead &= !mlirValueGetFirstUse(mlirOperationGetResult(op, n)).ptr;
    if (is_dead)
      mlirOperationDestroy(op);
  }
}

bool choose_tensors(Compilation *c) {
  if (!chooses_tensors(&c->options))
    return true;
  const MlirOperation function = entry_function(c);
  const Signals inputs = input_signals(c, function), outputs = output_signals(c, function);
  Interface in = {.c = c,
                  .body = region_block(function, 0),
                  .exit = mlirBlockGetTerminator(region_block(function, 0)),
                  .inputs = signal_names(c, inputs),
                  .outputs = signal_names(c, outputs)};
  if (!is_op(in.exit, "func.return"))
    fail(c, "the function must be one block that ends in 'func.return'");
  in.is_gone = NEW(c, bool, in.inputs.count);
  in.is_fed_back = NEW(c, bool, in.outputs.count);
  check_pinned_names(c, in.inputs);
  const Feedbacks feedbacks = parse_feedbacks(c, in.inputs);
  for (size_t i = 0; i < feedbacks.count; i++)
    feed_back(&in, feedbacks.items[i]);
  for (size_t i = 0; i < in.inputs.count; i++)
    pin_value(&in, i);
  const Signals kept = drop_outputs(&in, outputs);
  set_interface(c, function, drop_inputs(&in, inputs), kept);
  erase_dead_operators(c, in.body);
  mlirOperationRemoveAttributeByName(c->module, ref("mlgo.input_values"));
  return true;
}
