/* Where in each operation rows can lie. One that is not here is refused. */
#include "rows/rows.h"

#include <stdlib.h>

typedef LIST(Axis) Axes;

/* Its first operand and its result have the axis, and no other operand does yet. */
static Axis *add_axis(Compilation *c, Axes *axes, MlirOperation op, const char *attribute,
                      int64_t unit, int64_t result_unit) {
  PUSH(c, *axes,
       (Axis){attribute ? get_int(op, attribute) : count_of(result(op)),
              {attribute},
              NEW(c, int64_t, operand_count(op)),
              result_unit});
  Axis *axis = &axes->items[axes->count - 1];
  axis->units[0] = unit;
  return axis;
}

/* The outermost axis of the result, and of the first `operands` operands. */
static void add_outermost(Compilation *c, Axes *axes, MlirOperation op, const char *attribute,
                          int operands) {
  const int64_t size = larger(1, get_int(op, attribute));
  const Axis *axis = add_axis(c, axes, op, attribute, 0, count_of(result(op)) / size);
  for (int i = 0; i < operands; i++)
    axis->units[i] = count_of(operand(op, i)) / size;
}

static int64_t common_divisor(int64_t a, int64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

static void add_concat(Compilation *c, Axes *axes, MlirOperation op) {
  add_outermost(c, axes, op, "outer", operand_count(op));
  Axis *within = add_axis(c, axes, op, NULL, 1, 1);
  for (int i = 0; i < operand_count(op); i++) {
    within->units[i] = 1;
    within->size = common_divisor(within->size, count_of(operand(op, i)) / get_int(op, "outer"));
  }
}

/* `side` is "h" or "w". */
static void add_side(Compilation *c, Axes *axes, MlirOperation op, const char *side,
                     const char *padding, int64_t unit, int64_t result_unit) {
  const char *in = format(c, "in_%s", side), *out = format(c, "out_%s", side);
  bool is_apart = !get_int(op, padding) && get_int(op, in) == get_int(op, out);
  for (const char *const *name = NAMES("kernel", "stride", "upsample", NULL); *name; name++)
    is_apart &= get_int(op, format(c, "%s_%s", *name, side)) == 1;
  if (is_apart)
    add_axis(c, axes, op, in, unit, result_unit)->attributes[1] = out;
}

static void add_layer(Compilation *c, Axes *axes, MlirOperation op) {
  const int64_t in_c = get_int(op, "in_c"), out_c = get_int(op, "out_c");
  const bool has_many_weights = get_int(op, "weight_batch_stride");
  add_outermost(c, axes, op, "batch", has_many_weights ? 2 : 1);
  add_side(c, axes, op, "h", "pad_top", get_int(op, "in_w") * in_c, get_int(op, "out_w") * out_c);
  add_side(c, axes, op, "w", "pad_left", in_c, out_c);
  if (is_op(op, "mlgo.conv") && !has_many_weights && !get_int(op, "depthwise")) {
    Axis *columns = add_axis(c, axes, op, "out_c", 0, 1);
    columns->attributes[1] = "out_stride";
    columns->units[1] = 1;
  }
}

static void add_indexing(Compilation *c, Axes *axes, MlirOperation op) {
  add_outermost(c, axes, op, "batch", operand_count(op));
  Axis *width = add_axis(c, axes, op, "width", 1, 1);
  if (is_op(op, "mlgo.scatter")) {
    width->units[2] = 1;
    return;
  }
  width->attributes[1] = "out_stride";
  add_axis(c, axes, op, "count", 0, get_int(op, "width"))->units[1] = 1;
}

static Axes axes_of(Compilation *c, MlirOperation op) {
  Axes axes = {0};
  const Function *function = function_of(op);
  const char *arguments = is_kernel(op) ? schema_of(op)->arguments : "";
  if (function) {
    const Axis *axis = add_axis(c, &axes, op, NULL, 1, 1);
    for (int i = 0; i < operand_count(op); i++)
      axis->units[i] = !is_table_operand(function, i);
  } else if (is_op(op, "mlgo.concat")) {
    add_concat(c, &axes, op);
  } else if (is_op(op, "mlgo.conv") || is_op(op, "mlgo.pool")) {
    add_layer(c, &axes, op);
  } else if (same_text(arguments, "reduction")) {
    add_outermost(c, &axes, op, "outer", 1);
    add_axis(c, &axes, op, "inner", 1, 1);
  } else if (same_text(arguments, "indexing")) {
    add_indexing(c, &axes, op);
  } else if (is_among(name_of(op), NAMES("mlgo.resize", "mlgo.tree_keys", "mlgo.trees", NULL))) {
    add_outermost(c, &axes, op, "batch", 1);
  } else if (is_op(op, "mlgo.fft")) {
    const int64_t plane = get_int(op, "height") * get_int(op, "width");
    add_axis(c, &axes, op, "batch", plane, plane);
  }
  return axes;
}

bool find_axis(const Rows *r, MlirOperation op, int index, int64_t inner, Along *along) {
  const Axes axes = axes_of(r->c, op);
  for (size_t i = 0; i < axes.count; i++) {
    const Axis *axis = &axes.items[i];
    const int64_t unit = index < 0 ? axis->result_unit : axis->units[index];
    if (unit && inner % unit == 0 && axis->size % (inner / unit * r->rows) == 0) {
      *along = (Along){*axis, inner / unit};
      return true;
    }
  }
  return false;
}

/* The source is seen with gaps between its three axes, so that no dimension of the view can span
   two of them, and each stride tells which it is in. */
bool match_row_view(const Rows *r, MlirOperation view, int64_t inner, RowView *match) {
  const int64_t outer = count_of(operand(view, 0)) / (r->rows * inner);
  const int64_t outer_stride = 2 * inner, row_stride = 2 * outer * outer_stride;
  const Access own = get_access(view);
  Access spread = {0}, seen;
  add_dimension(&spread, outer, outer_stride);
  add_dimension(&spread, r->rows, row_stride);
  add_dimension(&spread, inner, 1);
  if (!compose_access(&spread, &own, &seen))
    return false;
  *match = (RowView){.offset = seen.offset % row_stride / outer_stride * r->chunk * inner +
                               seen.offset % outer_stride,
                     .is_last_row = true};
  for (int d = 0; d < seen.rank; d++) {
    const int64_t stride = seen.strides[d];
    if (llabs(stride) < row_stride)
      add_dimension(match->is_last_row ? &match->before : &match->after, seen.shape[d],
                    llabs(stride) < outer_stride ? stride
                                                 : stride / outer_stride * r->chunk * inner);
    else if (stride == row_stride && seen.shape[d] == r->rows)
      match->is_last_row = false;
    else
      return false;
  }
  return !match->is_last_row || seen.offset / row_stride == r->rows - 1;
}

Access join_around_rows(const Access *before, int64_t rows, int64_t stride, const Access *after) {
  Access access = *before;
  add_dimension(&access, rows, stride);
  for (int d = 0; d < after->rank; d++)
    add_dimension(&access, after->shape[d], after->strides[d]);
  return access;
}
