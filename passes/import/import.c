/* Needs checked TOSA. Leaves the mlgo dialect directly in the module, with calls inlined.

   Shapes are worked out here from those of the inputs, and only compared with the declared ones.
   That resolves dynamic dimensions, and it keeps generated code in bounds where MLIR's verifier
   lets a wrong shape through. */
#include "import/import.h"

#include "ir/interface.h"
#include "passes.h"

#include <string.h>

bool has_mode(Import *im, const char *attribute, const char *mode) {
  const MlirAttribute value = get_attribute(im->op, attribute);
  return value.ptr && strstr(print_attribute(im->c, value), mode);
}

int get_axis(Import *im, const Shape *shape) {
  const int64_t axis = get_int(im->op, "axis");
  require(im, axis >= 0 && (axis < shape->rank || axis == 0), "an axis that its input has");
  return (int)axis;
}

Tensor input(Import *im, int index) {
  const Tensor *tensor = map_get(&im->tensors, operand(im->op, index).ptr);
  require(im, tensor, "operands that are computed before it");
  return *tensor;
}

Tensor input_of_rank(Import *im, int index, int rank) {
  const Tensor tensor = input(im, index);
  if (tensor.shape.rank != rank)
    fail(im->c, "'%s' needs rank %d for operand %d, not %d", name_of(im->op), rank, index,
         tensor.shape.rank);
  return tensor;
}

Tensors inputs_from(Import *im, int first) {
  Tensors tensors = {0};
  for (int i = first; i < operand_count(im->op); i++)
    PUSH(im->c, tensors, input(im, i));
  return tensors;
}

Element result_element(Import *im) {
  return element_of(result(im->op));
}

static void bind(Import *im, MlirValue value, Tensor tensor) {
  Compilation *c = im->c;
  if (tensor.flat.ptr) {
    const Shape declared = declared_shape(c, mlirValueGetType(value));
    bool agrees = declared.rank < 0 || declared.rank == tensor.shape.rank;
    for (int d = 0; agrees && d < declared.rank; d++)
      agrees = declared.sizes[d] < 0 || declared.sizes[d] == tensor.shape.sizes[d];
    if (!agrees || element_of(value) == UNKNOWN_ELEMENT ||
        elements[element_of(value)].storage != element_of(tensor.flat))
      fail(c, "'%s' gives shape %s of %s where the model declares %s", name_of(im->op),
           print_shape(c, &tensor.shape), elements[element_of(tensor.flat)].name,
           print_type(c, mlirValueGetType(value)));
    require(im, count_of(tensor.flat) == shape_count(c, &tensor.shape), "consistent shapes");
    tensor.element = element_of(value);
  }
  *(Tensor *)map_entry(c, &im->tensors, value.ptr, sizeof tensor) = tensor;
}

void define(Import *im, int index, Tensor tensor) {
  require(im, index < mlirOperationGetNumResults(im->op), "a result for each value it yields");
  bind(im, mlirOperationGetResult(im->op, index), tensor);
}

void define_stored(Import *im, MlirValue flat, Shape shape) {
  Tensor tensor = {.flat = flat, .shape = shape, .is_constant = true};
  for (int i = 0; i < operand_count(im->op); i++)
    tensor.is_constant &= input(im, i).is_constant;
  /* Nothing needs to run to make an empty tensor. */
  if (!count_of(flat))
    tensor.flat = build_splat(im->c, element_of(flat), 0, (Scalar){0});
  define(im, 0, tensor);
}

void define_numeric(Import *im, MlirValue numbers, Shape shape) {
  const Element element = result_element(im);
  require(im, (element_of(numbers) == F32) == elements[element].is_float,
          "operands and a result that are all floats or all integers");
  define_stored(im, stored(im->c, numbers, element), shape);
}

static void focus(Import *im, MlirOperation op) {
  im->op = op;
  im->row = operator_of(op);
  im->c->location = mlirOperationGetLocation(op);
}

static void require_type(Import *im, MlirValue value) {
  const Element element = element_of(value);
  const Bits bits = im->row->bits;
  if ((element == F64 && bits != ANY_BITS) || (element == U64 && bits == NUMBERS))
    fail(im->c, "'%s' is not supported on %s", im->row->name, elements[element].name);
}

void import_operator(Import *im, MlirOperation op) {
  focus(im, op);
  require(im, im->row, "a lowering, and has none");
  if (im->row->operands)
    require(
        im,
        operand_count(op) == im->row->operands && mlirOperationGetNumResults(op) == 1 &&
            !*get_string(op, "implementation_attrs"),
        format(im->c, "%d operands, one result and no implementation_attrs", im->row->operands));
  for (int i = 0; i < operand_count(op); i++)
    require_type(im, operand(op, i));
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    require_type(im, mlirOperationGetResult(op, i));
  if (im->row->lower)
    im->row->lower(im);
}

Tensors import_block(Import *im, MlirBlock block, Tensors arguments) {
  const MlirOperation parent = im->op;
  require(im, block.ptr && !mlirBlockGetNextInRegion(block).ptr, "regions of exactly one block");
  require(im, mlirBlockGetNumArguments(block) == (intptr_t)arguments.count,
          "one operand for each argument of its region");
  for (size_t i = 0; i < arguments.count; i++)
    bind(im, mlirBlockGetArgument(block, (intptr_t)i), arguments.items[i]);

  Tensors yielded = {0};
  FOR_EACH_OP (op, block) {
    import_operator(im, op);
    if (is_op(op, "tosa.yield") || is_op(op, "func.return"))
      yielded = inputs_from(im, 0);
  }
  focus(im, parent);
  for (size_t i = 0; i < yielded.count; i++)
    require(im, yielded.items[i].flat.ptr, "its regions to yield tensors");
  return yielded;
}

bool import_tosa(Compilation *c) {
  Import im = {.c = c};
  const Operations originals = operations_in(c, c->block);
  for (size_t i = 0; i < originals.count; i++) {
    focus(&im, originals.items[i]);
    if (is_op(im.op, "func.func"))
      map_put(c, &im.symbols, intern(c, get_string(im.op, "sym_name")), im.op.ptr);
    else if (is_op(im.op, "tosa.variable"))
      lower_variable(&im);
    else
      require(&im, false, "to be inside a function");
  }
  const MlirOperation entry = entry_function(c);
  focus(&im, entry);
  import_outputs(c, entry, import_block(&im, region_block(entry, 0), import_inputs(c, entry)));
  erase_all(originals);
  erase_unused(c);
  return true;
}
