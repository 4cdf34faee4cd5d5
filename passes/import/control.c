/* Calls, branches, loops and variables. Whatever changes lives in a buffer. Reading one makes a
   copy, so every other value stays immutable and no order of writes can go wrong. */
#include "import/import.h"

void write_buffer(Compilation *c, MlirValue buffer, MlirValue value) {
  if (count_of(buffer))
    build(c, "mlgo.write", VALUES(value, buffer), NO_TYPE);
}

/* A cell is a tensor whose `flat` is a buffer. */
static Tensor read_cell(Compilation *c, Tensor cell) {
  cell.is_constant = false;
  cell.flat = result(
      build(c, "mlgo.read", VALUES(cell.flat), flat_type(c, cell.element, count_of(cell.flat))));
  return cell;
}

static void write_cell(Import *im, const Tensor *cell, const Tensor *value) {
  if (!same_shape(&cell->shape, &value->shape) || element_of(cell->flat) != element_of(value->flat))
    fail(im->c, "'%s' changes a tensor from shape %s of %s to %s of %s", name_of(im->op),
         print_shape(im->c, &cell->shape), elements[cell->element].name,
         print_shape(im->c, &value->shape), elements[value->element].name);
  write_buffer(im->c, cell->flat, value->flat);
}

static Tensors cells_like(Compilation *c, Tensors values) {
  Tensors cells = {0};
  for (size_t i = 0; i < values.count; i++) {
    Tensor cell = values.items[i];
    cell.flat = build_buffer(c, "scratch", cell.element, count_of(cell.flat));
    PUSH(c, cells, cell);
  }
  return cells;
}

static void write_cells(Import *im, Tensors cells, Tensors values) {
  require(im, cells.count == values.count, "its regions to yield one value for each result");
  for (size_t i = 0; i < cells.count; i++)
    write_cell(im, &cells.items[i], &values.items[i]);
}

static Tensors read_cells(Compilation *c, Tensors cells) {
  Tensors values = {0};
  for (size_t i = 0; i < cells.count; i++)
    PUSH(c, values, read_cell(c, cells.items[i]));
  return values;
}

static void define_all(Import *im, Tensors values) {
  require(im, (intptr_t)values.count == mlirOperationGetNumResults(im->op),
          "its regions to yield one value for each result");
  for (size_t i = 0; i < values.count; i++)
    define(im, (int)i, values.items[i]);
}

void lower_call(Import *im) {
  const char *name = mlirFlatSymbolRefAttrGetValue(get_attribute(im->op, "callee")).data;
  const MlirOperation callee = {map_get(&im->symbols, intern(im->c, name))};
  require(im, callee.ptr, "a function to call");
  define_all(im, import_block(im, region_block(callee, 0), inputs_from(im, 0)));
}

static void require_condition(Import *im, Tensors values) {
  require(im,
          values.count >= 1 && values.items[0].element == I1 && count_of(values.items[0].flat) == 1,
          "a condition of one i1");
}

void lower_cond_if(Import *im) {
  Compilation *c = im->c;
  const Cursor after = cursor(c);
  require_condition(im, inputs_from(im, 0));
  const MlirOperation branch =
      build_with_regions(c, "mlgo.if", VALUES(input(im, 0).flat), NO_TYPE, 2);
  Tensors cells = {0};
  for (int side = 0; side < 2; side++) {
    move_to_end(c, region_block(branch, side));
    const Tensors values = import_block(im, region_block(im->op, side), inputs_from(im, 1));
    if (side == 0)
      cells = cells_like(c, values);
    write_cells(im, cells, values);
  }
  move_to(c, after);
  define_all(im, read_cells(c, cells));
}

/* Converters pass weights round a loop as if they changed. */
static bool is_invariant(MlirOperation loop, size_t index) {
  const MlirBlock body = region_block(loop, 1);
  const MlirOperation yield = body.ptr ? mlirBlockGetTerminator(body) : (MlirOperation){0};
  return yield.ptr && (int)index < operand_count(yield) &&
         (intptr_t)index < mlirBlockGetNumArguments(body) &&
         operand(yield, (int)index).ptr == mlirBlockGetArgument(body, (intptr_t)index).ptr;
}

static Tensors changing(Import *im, Tensors all) {
  Tensors tensors = {0};
  for (size_t i = 0; i < all.count; i++)
    if (!is_invariant(im->op, i))
      PUSH(im->c, tensors, all.items[i]);
  return tensors;
}

static Tensors read_carried(Import *im, Tensors cells) {
  const Tensors all = inputs_from(im, 0);
  for (size_t i = 0, next = 0; next < cells.count; i++)
    if (!is_invariant(im->op, i))
      all.items[i] = read_cell(im->c, cells.items[next++]);
  return all;
}

/* `mlgo.repeat` runs its region, and then again for as long as its buffer holds true. */
void lower_while_loop(Import *im) {
  Compilation *c = im->c;
  const Cursor after = cursor(c);
  const Tensors initial = changing(im, inputs_from(im, 0)), cells = cells_like(c, initial);
  write_cells(im, cells, initial);
  const MlirValue again = build_buffer(c, "scratch", I1, 1);

  move_to_end(c, region_block(build_with_regions(c, "mlgo.repeat", VALUES(again), NO_TYPE, 1), 0));
  const Tensors condition = import_block(im, region_block(im->op, 0), read_carried(im, cells));
  require_condition(im, condition);
  write_buffer(c, again, condition.items[0].flat);
  move_to_end(c, region_block(build_with_regions(c, "mlgo.if", VALUES(again), NO_TYPE, 1), 0));
  write_cells(im, cells,
              changing(im, import_block(im, region_block(im->op, 1), read_carried(im, cells))));

  move_to(c, after);
  define_all(im, read_carried(im, cells));
}

void lower_variable(Import *im) {
  Compilation *c = im->c;
  const MlirAttribute sizes = get_attribute(im->op, "var_shape");
  Tensor *cell =
      map_entry(c, &im->variables, intern(c, get_string(im->op, "sym_name")), sizeof *cell);
  cell->element = element_of_type(mlirTypeAttrGetValue(get_attribute(im->op, "type")));
  require(im, cell->element != UNKNOWN_ELEMENT, "a supported element type");
  require(im,
          mlirAttributeIsADenseElements(sizes) && mlirElementsAttrGetNumElements(sizes) <= MAX_RANK,
          "a rank within the limit of 8");
  cell->shape.rank = (int)mlirElementsAttrGetNumElements(sizes);
  for (int d = 0; d < cell->shape.rank; d++) {
    cell->shape.sizes[d] = (int64_t)mlirDenseElementsAttrGetIndexValue(sizes, d);
    require(im, cell->shape.sizes[d] >= 0, "a static shape");
  }
  cell->flat = build_buffer(c, "state", cell->element, shape_count(c, &cell->shape));
  const MlirAttribute initial = get_attribute(im->op, "initial_value");
  if (!initial.ptr || !count_of(cell->flat))
    return;
  /* An instance starts as zeros anyway, and any other one value is filled in from a short run. */
  MlirValue pattern = import_elements(c, initial, cell->element, count_of(cell->flat));
  Scalar splat = {.i = 1};
  if (get_splat(pattern, &splat))
    pattern = build_splat(c, cell->element, smaller(count_of(pattern), 16), splat);
  if (splat.i != 0)
    build(c, "mlgo.initialize", VALUES(build_data(c, pattern), cell->flat), NO_TYPE);
}

static const Tensor *variable_of(Import *im) {
  const Tensor *cell = map_get(&im->variables, intern(im->c, get_string(im->op, "name")));
  require(im, cell, "a variable that the module declares");
  return cell;
}

void lower_variable_read(Import *im) {
  define(im, 0, read_cell(im->c, *variable_of(im)));
}

void lower_variable_write(Import *im) {
  const Tensor value = input(im, 0);
  write_cell(im, variable_of(im), &value);
}
