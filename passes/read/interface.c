/* The model's inputs and outputs, and the function that has them. */
#include "read/tosa.h"

#include "ir/interface.h"

#include <stdio.h>

/* A held value's bits, from those of an unsigned one, and the other way. */
static Value flip_top_bit(Value x) {
  return binary(XOR, x, integer_scalar(x->r, x->element, element_min(x->element)));
}

const Shape *pinned_shape(Reader *r, const char *name) {
  return find_pinned_shape(r->c, name);
}

Value declare_input(Reader *r, const char *name, Element element, Shape declared) {
  Compilation *c = r->c;
  const Value outline = new_value(r, element, input_shape(c, name, declared));
  const Shape shape = outline->shape;
  MlirValue argument = mlirBlockAddArgument(region_block(r->state->function, 0),
                                            tensor_type(r, element, &shape), c->location);
  PUSH(c, r->state->inputs, (NamedValue){.name = name, .value = outline});

  Scalar pinned;
  if (find_input_value(c, name, element, &pinned))
    return broadcast_to(elements[element].is_float ? filled(r, element, SCALAR_SHAPE, pinned.f)
                                                   : integer_scalar(r, element, pinned.i),
                        shape);
  if (!elements[element].is_unsigned || !shape_count(c, &shape))
    return from_ir(r, argument, element, shape);
  const Element held = held_element(element);
  argument = result(build(c, "tosa.cast", VALUES(argument), tensor_type(r, held, &shape)));
  return relabel(flip_top_bit(from_ir(r, argument, held, shape)), element);
}

void quantize_input(Reader *r, const char *name, Quantization q) {
  for (size_t i = r->state->inputs.count; q.count && i-- > 0;)
    if (same_text(r->state->inputs.items[i].name, name)) {
      r->state->inputs.items[i].quantization = q;
      return;
    }
}

void declare_output(Reader *r, const char *name, Value value, Quantization q) {
  /* ONNX cannot name an output as an input, which PyTorch can: see python/mlgoc/convert.py. */
  int disguise = 0;
  sscanf(name, "mlgoc.output%*[0-9].%n", &disguise);
  name += disguise;
  PUSH(r->c, r->state->outputs, (NamedValue){name, value, q});
}

void offer_tensor(Reader *r, const char *name, Value value, Quantization q) {
  if (r->c->options.outputs.count || r->c->options.states.count)
    *(NamedValue *)map_entry(r->c, &r->state->offered, intern(r->c, name), sizeof(NamedValue)) =
        (NamedValue){name, value, q};
}

void name_function(Reader *r, const char *name) {
  r->state->function_name = name;
}

static const NamedValue *find_named(NamedValues values, const char *name) {
  for (size_t i = 0; i < values.count; i++)
    if (same_text(values.items[i].name, name))
      return &values.items[i];
  return NULL;
}

static Names names_of(Compilation *c, NamedValues values) {
  Names names = {0};
  for (size_t i = 0; i < values.count; i++)
    PUSH(c, names, values.items[i].name);
  return names;
}

static void keep(Reader *r, NamedValues *kept, const char *option, const char *name) {
  const NamedValue *value = find_named(r->state->outputs, name);
  if (!value)
    value = map_get(&r->state->offered, intern(r->c, name));
  expect(r, value, "%s names '%s', but the model has no such tensor; its outputs are: %s", option,
         name, join_names(r->c, names_of(r->c, r->state->outputs)));
  if (!find_named(*kept, name))
    PUSH(r->c, *kept, *value);
}

/* All that mlgo-choose-tensors will look for. */
static NamedValues kept_outputs(Reader *r) {
  Compilation *c = r->c;
  const Names wanted = c->options.outputs;
  NamedValues kept = wanted.count ? (NamedValues){0} : r->state->outputs;
  for (size_t i = 0; i < wanted.count; i++)
    keep(r, &kept, "--output-tensor", wanted.items[i]);
  const Feedbacks feedbacks = parse_feedbacks(c, names_of(c, r->state->inputs));
  for (size_t i = 0; i < feedbacks.count; i++)
    keep(r, &kept, "--state", feedbacks.items[i].output);
  return kept;
}

static MlirValue result_of(Value x) {
  Compilation *c = x->r->c;
  const MlirType type = tensor_type(x->r, x->element, &x->shape);
  if (!elements[x->element].is_unsigned)
    return ir_of(x);
  const MlirValue bits = ir_of(flip_top_bit(relabel(x, held_element(x->element))));
  if (size_of(x))
    return result(build(c, "tosa.cast", VALUES(bits), type));
  const MlirOperation empty = build(c, "arith.constant", NO_VALUES, type);
  set_attribute(empty, "value", mlirDenseElementsAttrRawBufferGet(type, 0, NULL));
  return result(empty);
}

static bool writes_state(MlirOperation op) {
  for (int i = 0; i < region_count(op); i++)
    FOR_EACH_OP (inner, region_block(op, i))
      if (writes_state(inner))
        return true;
  return is_op(op, "tosa.variable_write");
}

static bool is_needed(MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    if (mlirValueGetFirstUse(mlirOperationGetResult(op, i)).ptr)
      return true;
  return is_op(op, "tosa.yield") || is_op(op, "func.return") ||
         (!is_op(op, "reader.draft") && writes_state(op));
}

static void erase_unneeded(Compilation *c, MlirBlock block) {
  const Operations ops = operations_in(c, block);
  for (size_t i = ops.count; i-- > 0;)
    if (!is_needed(ops.items[i]))
      mlirOperationDestroy(ops.items[i]);
    else
      for (int side = 0; side < region_count(ops.items[i]); side++)
        erase_unneeded(c, region_block(ops.items[i], side));
}

static Signals signals_for(Compilation *c, NamedValues values) {
  Signals signals = {0};
  for (const NamedValue *x = values.items; x != values.items + values.count; x++) {
    const bool fits = quantization_fits(&x->quantization, x->value->element, &x->value->shape);
    PUSH(
        c, signals,
        (Signal){x->name, fits ? quantization_attribute(c, &x->quantization) : (MlirAttribute){0}});
  }
  return signals;
}

bool finish_function(Reader *r) {
  Compilation *c = r->c;
  check_pinned_names(c, names_of(c, r->state->inputs));
  const NamedValues kept = kept_outputs(r);
  if (!report_problems(r, kept))
    return false;

  Values results = {0};
  for (size_t i = 0; i < kept.count; i++)
    PUSH(c, results, result_of(kept.items[i].value));
  const MlirOperation last = build(c, "func.return", results, NO_TYPE);
  drop_evaluator(r);
  erase_unneeded(c, mlirOperationGetBlock(last));

  const MlirOperation function =
      finish_draft(r, r->state->function, "func.func", NO_VALUES, (Types){0});
  const char *name = r->state->function_name ? r->state->function_name : "main";
  set_string(function, "sym_name", name);
  set_interface(c, function, signals_for(c, r->state->inputs), signals_for(c, kept));
  return true;
}
